load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

cc_library(
    name = "partition",
    srcs = ["partition.cc"],
    hdrs = ["partition.h"],
    implementation_deps = ["//base:error"],
    deps = ["//operators:univariate"],
)

cc_library(
    name = "categories",
    srcs = ["categories.cc"],
    hdrs = ["categories.h"],
    implementation_deps = ["//base:error"],
    deps = ["//estimator:samples"],
)

cc_library(
    name = "given_values",
    srcs = ["given_values.cc"],
    hdrs = ["given_values.h"],
    implementation_deps = ["//densities:sample_statistics"],
    deps = [
        "//estimator:samples",
        "//operators:univariate",
    ],
)
