load("//tools:rules.bzl", "condop_library")

package(default_visibility = [
    "//:programs",
    "//neural:__subpackages__",
])

condop_library(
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

condop_library(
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
        "//base:random",
        "//neural:compute",
        "//neural:parameters",
    ],
)

condop_library(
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
        "//neural:parameters",
        "//neural/kernels:pass",
    ],
)
