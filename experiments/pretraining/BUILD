load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//:programs"])

# The programs are declared in //experiments, so that they keep their paths.
exports_files(["pretrain.cc"])

condop_library(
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

condop_library(
    name = "joints",
    srcs = ["joints.cc"],
    hdrs = ["joints.h"],
    implementation_deps = [":shapes"],
    deps = ["//base:random"],
)

condop_library(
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

condop_library(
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

condop_library(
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

condop_library(
    name = "processes",
    srcs = ["processes.cc"],
    hdrs = ["processes.h"],
    implementation_deps = [":shapes"],
    deps = [
        ":joints",
        "//base:random",
    ],
)

condop_library(
    name = "shapes",
    srcs = ["shapes.cc"],
    hdrs = ["shapes.h"],
    deps = ["//base:random"],
)
