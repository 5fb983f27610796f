load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//:programs"])

# The programs are declared in //experiments, so that they keep their paths.
exports_files(["pretrain.cc"])

cc_library(
    name = "simulations",
    srcs = ["simulations.cc"],
    hdrs = ["simulations.h"],
    implementation_deps = [
        "//base:error",
        "//estimator:conditional_density",
        "//estimator/tables:rows",
        "//io:file",
        "//io:table",
        "@deps//:boost",
    ],
    deps = [":joints"],
)

cc_library(
    name = "joints",
    srcs = ["joints.cc"],
    hdrs = ["joints.h"],
    implementation_deps = [":shapes"],
    deps = ["//base:random"],
)

cc_library(
    name = "episode_loss",
    srcs = ["episode_loss.cc"],
    hdrs = ["episode_loss.h"],
    implementation_deps = [
        "//base:parallel",
        "//estimator/features:spline",
        "//neural:parameters",
    ],
    deps = [
        ":episodes",
        "@libtorch",
    ],
)

cc_library(
    name = "pretraining",
    srcs = ["pretraining.cc"],
    hdrs = ["pretraining.h"],
    implementation_deps = [
        ":episode_loss",
        "//base:error",
        "//experiments/harness:ahead",
        "//io:file",
        "//neural:neural_operator",
        "//neural:ranks",
        "//neural:trainer",
        "@libtorch",
    ],
    deps = [
        ":simulations",
        "//estimator:pretrained",
        "//estimator/features:feature_spec",
        "//io:json",
        "//neural:compute",
        "//neural:train_options",
        "//neural/kernels:architecture",
    ],
)

cc_library(
    name = "episodes",
    srcs = ["episodes.cc"],
    hdrs = ["episodes.h"],
    implementation_deps = [
        ":processes",
        "//base:error",
        "//estimator/operator:tasks",
    ],
    deps = [
        ":simulations",
        "//base:random",
        "//estimator/features:feature_spec",
        "//io/arrays:safetensors",
    ],
)

cc_library(
    name = "processes",
    srcs = ["processes.cc"],
    hdrs = ["processes.h"],
    implementation_deps = [":shapes"],
    deps = [
        ":joints",
        "//base:random",
    ],
)

cc_library(
    name = "shapes",
    srcs = ["shapes.cc"],
    hdrs = ["shapes.h"],
    deps = ["//base:random"],
)
