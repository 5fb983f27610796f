load("//tools:rules.bzl", "condop_library", "condop_test")

package(default_visibility = [
    "//:programs",
    "//neural:__subpackages__",
])

condop_library(
    name = "parameters",
    srcs = ["parameters.cc"],
    hdrs = ["parameters.h"],
    implementation_deps = ["//base:error"],
    deps = [
        "//io/arrays:safetensors",
        "@libtorch",
    ],
)

condop_library(
    name = "neural_operator",
    srcs = ["neural_operator.cc"],
    hdrs = ["neural_operator.h"],
    implementation_deps = [
        "//neural/kernels:initial",
        "//neural/layers",
        "//neural/layers:fused",
        "@deps//:fmt",
        "@libtorch",
    ],
    deps = [
        ":compute",
        ":parameters",
        "//neural/kernels:pass",
    ],
)

condop_library(
    name = "train_options",
    srcs = ["train_options.cc"],
    hdrs = ["train_options.h"],
    implementation_deps = ["//base:error"],
    deps = ["//io:json"],
)

condop_library(
    name = "trainer",
    srcs = ["trainer.cc"],
    hdrs = ["trainer.h"],
    implementation_deps = [
        ":compute",
        ":ranks",
        "//base:error",
        "//base:random",
        "//io:file",
        "//io/terminal:progress",
        "//neural/training:checkpoint",
        "//neural/training:folder_lock",
        "//neural/training:optimizer",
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
        ":decades",
        ":neural_operator",
        ":trainer",
        "//io:file",
        "//neural/kernels:model_file",
        "//neural/training:checkpoint",
        "@libtorch",
    ],
)

condop_library(
    name = "compute",
    srcs = ["compute.cc"],
    hdrs = ["compute.h"],
    copts = ["-fopenmp"],
    implementation_deps = [
        ":ranks",
        "//base:error",
        "//base:parallel",
        "//io/terminal:option_values",
    ],
    linkopts = ["-fopenmp"],
    deps = ["@libtorch"],
)

condop_test(
    name = "kernels_test",
    data = glob(["testdata/*"]),
    deps = [
        ":neural_operator",
        "//base:random",
        "//io:file",
        "//neural/kernels:model_file",
        "//neural/kernels:runtime",
        "@deps//:fmt",
        "@libtorch",
    ],
)

condop_library(
    name = "decades",
    srcs = ["decades.cc"],
    hdrs = ["decades.h"],
    implementation_deps = [
        "//base:error",
        "@libtorch",
    ],
    deps = [":parameters"],
)

condop_library(
    name = "families",
    srcs = ["families.cc"],
    hdrs = ["families.h"],
    implementation_deps = [
        ":neural_operator",
        "//base:error",
        "//neural/models:compositions",
        "//neural/models:graph_transformer",
        "//neural/models:learned_basis",
        "//neural/models:mixture_operator",
        "//neural/models:transformer",
    ],
    deps = [
        ":compute",
        ":model",
    ],
)

condop_library(
    name = "model",
    hdrs = ["model.h"],
    deps = [
        ":parameters",
        "//io:json",
    ],
)

condop_library(
    name = "ranks",
    srcs = ["ranks.cc"],
    hdrs = ["ranks.h"],
    implementation_deps = [
        "//base:error",
        "@libtorch//:mpi",
    ],
)
