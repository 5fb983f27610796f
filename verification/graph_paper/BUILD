load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//verification:__subpackages__"])

condop_library(
    name = "graph_statements",
    srcs = [
        "attention_claims.cc",
        "regulariser_claims.cc",
        "transport_claims.cc",
    ],
    hdrs = ["graph_statements.h"],
    implementation_deps = [
        "//densities:kde",
        "//densities:normals",
        "//densities:wasserstein",
        "//neural/layers",
        "//neural/models:graph_transformer",
        "//operators:condition",
        "//operators:graph_measure",
        "//operators:patches",
        "//operators:tikhonov",
        "@deps//:eigen",
        "@libtorch",
    ],
    deps = [
        "//verification/harness:claim",
        "//verification/harness:limit",
    ],
)
