load("//tools:rules.bzl", "condop_library", "condop_test")

package(default_visibility = [
    "//:programs",
    "//neural:__subpackages__",
])

condop_library(
    name = "graph_transformer",
    srcs = ["graph_transformer.cc"],
    hdrs = ["graph_transformer.h"],
    implementation_deps = [
        "//base:error",
        "//neural/kernels:geometry",
        "//neural/layers",
        "@libtorch",
    ],
    deps = [
        "//neural:compute",
        "//neural:model",
        "//neural/layers:product_attention",
    ],
)

condop_test(
    name = "models_test",
    size = "medium",
    deps = [
        ":mixture_operator",
        ":transformer",
        "//densities:gaussian_mixture",
        "//neural:families",
        "//neural/kernels:architecture",
        "//neural/layers",
        "//neural/layers:fused",
        "//neural/layers:product_attention",
        "@libtorch",
    ],
)

condop_library(
    name = "transformer",
    srcs = ["transformer.cc"],
    hdrs = ["transformer.h"],
    implementation_deps = [
        "//base:error",
        "//densities:grid",
        "//neural/kernels:geometry",
        "//neural/layers",
        "@libtorch",
    ],
    deps = [
        "//neural:compute",
        "//neural:model",
    ],
)

condop_library(
    name = "mixture_operator",
    srcs = ["mixture_operator.cc"],
    hdrs = ["mixture_operator.h"],
    implementation_deps = [
        "//base:error",
        "//neural/kernels:geometry",
        "//neural/layers",
        "@libtorch",
    ],
    deps = [
        "//neural:compute",
        "//neural:model",
    ],
)

condop_library(
    name = "learned_basis",
    srcs = ["learned_basis.cc"],
    hdrs = ["learned_basis.h"],
    implementation_deps = [
        "//base:error",
        "//neural/kernels:geometry",
        "//neural/layers",
        "@libtorch",
    ],
    deps = [
        "//neural:compute",
        "//neural:model",
    ],
)

condop_library(
    name = "compositions",
    srcs = ["compositions.cc"],
    hdrs = ["compositions.h"],
    implementation_deps = [
        "//base:error",
        "//neural/kernels:geometry",
        "//neural/layers",
        "@libtorch",
    ],
    deps = [
        "//neural:compute",
        "//neural:model",
    ],
)
