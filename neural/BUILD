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
        ":fused",
        ":layers",
        "//neural/kernels:initial",
        "@deps//:fmt",
        "@libtorch",
    ],
    deps = [
        ":compute",
        ":parameters",
        "//neural/kernels:pass",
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
        ":adam",
        ":checkpoint",
        ":compute",
        ":ranks",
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
        "//io:file",
        "//neural/kernels:model_file",
        "@libtorch",
    ],
)

cc_library(
    name = "compute",
    srcs = ["compute.cc"],
    hdrs = ["compute.h"],
    copts = ["-fopenmp"],
    implementation_deps = [
        ":ranks",
        "//base:error",
        "//base:parallel",
        "//io:option_values",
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

cc_library(
    name = "adam",
    srcs = ["adam.cc"],
    hdrs = ["adam.h"],
    implementation_deps = [
        ":ranks",
        "@deps//:fmt",
        "@libtorch",
    ],
    deps = [
        ":parameters",
        ":train_options",
    ],
)

cc_library(
    name = "fused",
    srcs = ["fused.cc"],
    hdrs = ["fused.h"],
    implementation_deps = [
        "//base:error",
        "//base:memory",
        "//base:parallel",
        "//neural/kernels:attention",
        "@libtorch",
    ],
    deps = [
        ":parameters",
        "//neural/kernels:pass",
    ],
)

cc_library(
    name = "compositions",
    srcs = ["compositions.cc"],
    hdrs = ["compositions.h"],
    implementation_deps = [
        ":layers",
        "//base:error",
        "//neural/kernels:geometry",
        "@libtorch",
    ],
    deps = [
        ":compute",
        ":model",
    ],
)

cc_library(
    name = "families",
    srcs = ["families.cc"],
    hdrs = ["families.h"],
    implementation_deps = [
        ":compositions",
        ":graph_transformer",
        ":learned_basis",
        ":mixture_operator",
        ":neural_operator",
        ":transformer",
        "//base:error",
    ],
    deps = [
        ":compute",
        ":model",
    ],
)

cc_library(
    name = "layers",
    srcs = ["layers.cc"],
    hdrs = ["layers.h"],
    implementation_deps = [
        ":fused",
        "//base:error",
        "//neural/kernels:basis",
        "@libtorch",
    ],
    deps = [
        ":compute",
        ":parameters",
        "//base:random",
    ],
)

cc_library(
    name = "learned_basis",
    srcs = ["learned_basis.cc"],
    hdrs = ["learned_basis.h"],
    implementation_deps = [
        ":layers",
        "//base:error",
        "//neural/kernels:geometry",
        "@libtorch",
    ],
    deps = [
        ":compute",
        ":model",
    ],
)

cc_library(
    name = "mixture_operator",
    srcs = ["mixture_operator.cc"],
    hdrs = ["mixture_operator.h"],
    implementation_deps = [
        ":layers",
        "//base:error",
        "//neural/kernels:geometry",
        "@libtorch",
    ],
    deps = [
        ":compute",
        ":model",
    ],
)

cc_library(
    name = "model",
    hdrs = ["model.h"],
    deps = [
        ":parameters",
        "//io:json",
    ],
)

cc_library(
    name = "transformer",
    srcs = ["transformer.cc"],
    hdrs = ["transformer.h"],
    implementation_deps = [
        ":layers",
        "//base:error",
        "//densities:grid",
        "//neural/kernels:geometry",
        "@libtorch",
    ],
    deps = [
        ":compute",
        ":model",
    ],
)

condop_test(
    name = "models_test",
    size = "medium",
    deps = [
        ":families",
        ":fused",
        ":layers",
        ":mixture_operator",
        ":product_attention",
        ":transformer",
        "//densities:gaussian_mixture",
        "//neural/kernels:architecture",
        "@libtorch",
    ],
)

cc_library(
    name = "graph_transformer",
    srcs = ["graph_transformer.cc"],
    hdrs = ["graph_transformer.h"],
    implementation_deps = [
        ":layers",
        "//base:error",
        "//neural/kernels:geometry",
        "@libtorch",
    ],
    deps = [
        ":compute",
        ":model",
        ":product_attention",
    ],
)

cc_library(
    name = "product_attention",
    srcs = ["product_attention.cc"],
    hdrs = ["product_attention.h"],
    implementation_deps = [
        ":layers",
        "//base:error",
    ],
    deps = [
        "//io:json",
        "@libtorch",
    ],
)

cc_library(
    name = "ranks",
    srcs = ["ranks.cc"],
    hdrs = ["ranks.h"],
    implementation_deps = ["@libtorch//:mpi"],
)
