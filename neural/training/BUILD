load("//tools:rules.bzl", "condop_library")

package(default_visibility = [
    "//:programs",
    "//neural:__subpackages__",
])

condop_library(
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

condop_library(
    name = "checkpoint",
    srcs = ["checkpoint.cc"],
    hdrs = ["checkpoint.h"],
    implementation_deps = ["//base:error"],
    deps = [
        "//io:json",
        "//io/arrays:safetensors",
    ],
)

condop_library(
    name = "folder_lock",
    srcs = ["folder_lock.cc"],
    hdrs = ["folder_lock.h"],
    implementation_deps = ["//base:error"],
)
