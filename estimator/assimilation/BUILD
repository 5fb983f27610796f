load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//estimator:__subpackages__"])

condop_library(
    name = "ensemble_conditional",
    srcs = ["ensemble_conditional.cc"],
    hdrs = ["ensemble_conditional.h"],
    implementation_deps = [
        "//estimator/operator:row_scorer",
        "//estimator/operator:tasks",
    ],
    deps = [
        "//estimator/operator:log_density_spline",
        "//operators:univariate",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "likelihood_table",
    srcs = ["likelihood_table.cc"],
    hdrs = ["likelihood_table.h"],
    implementation_deps = [
        "//base:error",
        "//neural/kernels:simd",
    ],
    deps = [
        ":observation",
        "//operators:univariate",
    ],
)

condop_library(
    name = "observation",
    srcs = ["observation.cc"],
    hdrs = ["observation.h"],
    implementation_deps = ["//base:error"],
    deps = ["@deps//:eigen"],
)
