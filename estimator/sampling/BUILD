load("//tools:rules.bzl", "condop_library", "condop_test")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

condop_library(
    name = "row_keys",
    srcs = ["row_keys.cc"],
    hdrs = ["row_keys.h"],
    implementation_deps = ["//base:parallel"],
    deps = ["//estimator:samples"],
)

condop_library(
    name = "repeats",
    srcs = ["repeats.cc"],
    hdrs = ["repeats.h"],
    implementation_deps = [
        ":row_keys",
        "//base:interrupt",
        "//base:sort",
        "@deps//:boost",
    ],
    deps = ["//estimator:samples"],
)

condop_library(
    name = "local_weights",
    srcs = ["local_weights.cc"],
    hdrs = ["local_weights.h"],
    implementation_deps = ["//base:parallel"],
    deps = ["//estimator:samples"],
)

condop_library(
    name = "units",
    srcs = ["units.cc"],
    hdrs = ["units.h"],
    implementation_deps = [
        ":row_keys",
        "//base:error",
        "//base:interrupt",
        "//base:sort",
        "@deps//:boost",
    ],
    deps = ["//estimator:samples"],
)

condop_test(
    name = "sampling_test",
    deps = [
        ":local_weights",
        ":repeats",
        ":units",
        "//base:random",
    ],
)
