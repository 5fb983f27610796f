load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "condop_test")

package(default_visibility = ["//:programs"])

cc_library(
    name = "parameters",
    srcs = ["parameters.cc"],
    hdrs = ["parameters.h"],
    implementation_deps = ["//base:error"],
    deps = [
        "//io:safetensors",
        "@libtorch",
    ],
)

cc_library(
    name = "neural_operator",
    srcs = ["neural_operator.cc"],
    hdrs = ["neural_operator.h"],
    implementation_deps = [
        "//base:error",
        "//base:random",
        "@deps//:fmt",
        "@libtorch",
    ],
    deps = [
        ":parameters",
        "//neural/kernels:architecture",
    ],
)

cc_library(
    name = "train_options",
    srcs = ["train_options.cc"],
    hdrs = ["train_options.h"],
    implementation_deps = ["//base:error"],
    deps = ["//io:json"],
)

cc_library(
    name = "checkpoint",
    srcs = ["checkpoint.cc"],
    hdrs = ["checkpoint.h"],
    implementation_deps = ["//base:error"],
    deps = [
        "//io:json",
        "//io:safetensors",
    ],
)

cc_library(
    name = "trainer",
    srcs = ["trainer.cc"],
    hdrs = ["trainer.h"],
    implementation_deps = [
        ":checkpoint",
        "//base:error",
        "//base:random",
        "//io:file",
        "//io:progress",
        "@libtorch",
    ],
    deps = [
        ":parameters",
        ":train_options",
        "//io:json",
    ],
)

condop_test(
    name = "neural_test",
    deps = [
        ":neural_operator",
        ":trainer",
        "//base:random",
        "//io:file",
        "//neural/kernels:model_file",
        "//neural/kernels:runtime",
        "@libtorch",
    ],
)
