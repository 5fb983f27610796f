load("//tools:rules.bzl", "condop_library")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

condop_library(
    name = "partition",
    srcs = ["partition.cc"],
    hdrs = ["partition.h"],
    implementation_deps = ["//base:error"],
    deps = ["//operators:univariate"],
)

condop_library(
    name = "categories",
    srcs = ["categories.cc"],
    hdrs = ["categories.h"],
    implementation_deps = ["//base:error"],
    deps = ["//estimator:samples"],
)

condop_library(
    name = "column_summary",
    srcs = ["column_summary.cc"],
    hdrs = ["column_summary.h"],
    implementation_deps = [
        "//base:error",
        "//base:interrupt",
        "//densities:sample_statistics",
    ],
    deps = ["//operators:univariate"],
)

condop_library(
    name = "support",
    srcs = ["support.cc"],
    hdrs = ["support.h"],
    implementation_deps = [
        "//base:error",
        "//base:interrupt",
        "//base:sort",
        "@deps//:boost",
    ],
    deps = [
        ":column_summary",
        "//estimator:samples",
    ],
)

condop_library(
    name = "copula",
    srcs = ["copula.cc"],
    hdrs = ["copula.h"],
    implementation_deps = [
        "//base:error",
        "//densities:sample_statistics",
        "@deps//:eigen",
    ],
    deps = ["//estimator:samples"],
)
