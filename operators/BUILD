load("//tools:rules.bzl", "condop_library", "condop_test")

package(default_visibility = ["//:above_operators"])

condop_library(
    name = "univariate",
    srcs = ["univariate.cc"],
    hdrs = ["univariate.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "condition",
    srcs = ["condition.cc"],
    hdrs = ["condition.h"],
    copts = ["-fopenmp-simd"],
    implementation_deps = [
        "//base:error",
        "//base:memory",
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
        ":mixture",
        ":univariate",
        "//base:random",
        "@deps//:boost",
    ],
)

condop_library(
    name = "bounds",
    srcs = ["bounds.cc"],
    hdrs = ["bounds.h"],
    implementation_deps = [
        ":condition",
        ":truncation",
        "//base:error",
        "//densities:holder",
        "//densities:norms",
    ],
    deps = [
        "//densities:field",
        "//densities:marginals",
    ],
)

condop_library(
    name = "mollify",
    srcs = ["mollify.cc"],
    hdrs = ["mollify.h"],
    implementation_deps = [
        "//base:error",
        "//densities:convolve",
        "//densities:marginals",
    ],
    deps = ["//densities:field"],
)

condop_library(
    name = "truncation",
    srcs = ["truncation.cc"],
    hdrs = ["truncation.h"],
    implementation_deps = ["//base:error"],
    deps = [
        "//densities:field",
        "//densities:marginals",
    ],
)

condop_library(
    name = "truncation_bounds",
    srcs = ["truncation_bounds.cc"],
    hdrs = ["truncation_bounds.h"],
    implementation_deps = ["//densities:norms"],
    deps = [
        ":bounds",
        ":truncation",
    ],
)

condop_test(
    name = "bounds_test",
    deps = [
        ":bounds",
        ":condition",
        ":mollify",
        ":truncation_bounds",
        "//densities:norms",
        "@deps//:boost",
    ],
)

condop_library(
    name = "graph_measure",
    srcs = ["graph_measure.cc"],
    hdrs = ["graph_measure.h"],
    implementation_deps = ["//base:error"],
    deps = [
        "//densities:measure",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "patches",
    srcs = ["patches.cc"],
    hdrs = ["patches.h"],
    implementation_deps = ["//base:error"],
    deps = [
        ":graph_measure",
        "//densities:grid",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "tikhonov",
    srcs = ["tikhonov.cc"],
    hdrs = ["tikhonov.h"],
    implementation_deps = ["//base:error"],
    deps = [
        ":graph_measure",
        "//densities:sobolev",
        "@deps//:eigen",
    ],
)

condop_test(
    name = "graph_measure_test",
    deps = [
        ":graph_measure",
        ":patches",
        ":tikhonov",
        "//base:random",
    ],
)

condop_library(
    name = "mixture",
    srcs = ["mixture.cc"],
    hdrs = ["mixture.h"],
    implementation_deps = ["@deps//:eigen"],
    deps = [":univariate"],
)

condop_library(
    name = "pair_bounds",
    srcs = ["pair_bounds.cc"],
    hdrs = ["pair_bounds.h"],
    implementation_deps = [
        ":truncation",
        "//base:error",
        "//densities:norms",
    ],
    deps = [":bounds"],
)
