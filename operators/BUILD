load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "condop_test")

package(default_visibility = ["//:above_operators"])

cc_library(
    name = "univariate",
    srcs = ["univariate.cc"],
    hdrs = ["univariate.h"],
    implementation_deps = ["//base:error"],
)

cc_library(
    name = "condition",
    srcs = ["condition.cc"],
    hdrs = ["condition.h"],
    implementation_deps = [
        "//base:error",
        "//base:parallel",
        "@deps//:fmt",
    ],
    deps = [
        ":univariate",
        "//densities:field",
        "@deps//:eigen",
    ],
)

condop_test(
    name = "condition_test",
    deps = [
        ":condition",
        "//densities:gaussian_mixture",
        "//densities:norms",
    ],
)

condop_test(
    name = "univariate_test",
    deps = [
        ":univariate",
        "//base:random",
        "@deps//:boost",
    ],
)
