load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = [
    "//:programs",
    "//neural:__subpackages__",
])

cc_library(
    name = "optimizer",
    srcs = ["optimizer.cc"],
    hdrs = ["optimizer.h"],
    implementation_deps = [
        "//neural:ranks",
        "@deps//:fmt",
        "@libtorch",
    ],
    deps = [
        "//neural:parameters",
        "//neural:train_options",
    ],
)

cc_library(
    name = "checkpoint",
    srcs = ["checkpoint.cc"],
    hdrs = ["checkpoint.h"],
    implementation_deps = ["//base:error"],
    deps = [
        "//io:json",
        "//io/arrays:safetensors",
    ],
)
