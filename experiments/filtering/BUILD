load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//:programs"])

exports_files(["filter.cc"])

condop_library(
    name = "lorenz",
    srcs = ["lorenz.cc"],
    hdrs = ["lorenz.h"],
    deps = [
        "//base:random",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "methods",
    srcs = ["methods.cc"],
    hdrs = ["methods.h"],
    implementation_deps = [
        "//base:parallel",
        "//densities:normals",
        "//estimator:filter",
        "@deps//:fmt",
    ],
    deps = [":lorenz"],
)

condop_library(
    name = "two_modes",
    srcs = ["two_modes.cc"],
    hdrs = ["two_modes.h"],
    implementation_deps = [
        ":methods",
        "//estimator:filter",
        "//operators:univariate",
    ],
    deps = ["@deps//:eigen"],
)
