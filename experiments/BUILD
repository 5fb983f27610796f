load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "condop_binary", "condop_test")

cc_library(
    name = "presets",
    srcs = ["presets.cc"],
    hdrs = ["presets.h"],
    data = glob(["presets/*.json"]),
    implementation_deps = [
        "//base:error",
        "//io:file",
    ],
    deps = ["//io:json"],
)

cc_library(
    name = "shapes",
    srcs = ["shapes.cc"],
    hdrs = ["shapes.h"],
    deps = ["//base:random"],
)

cc_library(
    name = "worlds",
    srcs = ["worlds.cc"],
    hdrs = ["worlds.h"],
    implementation_deps = [":shapes"],
    deps = [
        "//base:random",
        "//estimator:binning",
    ],
)

cc_library(
    name = "episodes",
    srcs = ["episodes.cc"],
    hdrs = ["episodes.h"],
    implementation_deps = [
        ":worlds",
        "//base:parallel",
    ],
    deps = [
        "//estimator:recipe",
        "//io:safetensors",
    ],
)

cc_library(
    name = "pretraining",
    srcs = ["pretraining.cc"],
    hdrs = ["pretraining.h"],
    implementation_deps = [
        ":episodes",
        "//base:error",
        "//estimator:spline",
        "//io:file",
        "//neural:neural_operator",
        "//neural:trainer",
        "@libtorch",
    ],
    deps = [
        "//estimator:recipe",
        "//io:json",
        "//neural:compute",
        "//neural:train_options",
        "//neural/kernels:architecture",
    ],
)

condop_binary(
    name = "pretrain",
    srcs = ["pretrain.cc"],
    deps = [
        ":presets",
        ":pretraining",
        "//base:error",
        "//io:program",
        "@deps//:fmt",
    ],
)

condop_test(
    name = "pretrain_test",
    data = [
        ":pretrain",
        "//cli:condop",
        "//estimator:pretrained.safetensors",
        "//examples:simulated_commutes.csv",
    ] + glob(["testdata/**"]),
    deps = [
        ":episodes",
        "//io:file",
        "//io:json",
        "//neural/kernels:model_file",
    ],
)
