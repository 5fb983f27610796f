load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//:programs"])

# The programs are declared in //experiments, so that they keep their paths.
exports_files([
    "evaluate.cc",
    "exact_joint.cc",
    "in_context.cc",
    "kde.cc",
    "resolution.cc",
    "samples.cc",
    "universality.cc",
    "whole_space.cc",
])

condop_library(
    name = "holder_ball",
    srcs = ["holder_ball.cc"],
    hdrs = ["holder_ball.h"],
    implementation_deps = [
        "//base:error",
        "//densities:holder",
        "//densities:marginals",
        "//experiments/harness:fields",
        "//experiments/harness:presets",
    ],
    deps = [
        "//base:random",
        "//densities:field",
        "//io:json",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "mixture_scores",
    srcs = ["mixture_scores.cc"],
    hdrs = ["mixture_scores.h"],
    implementation_deps = [
        "//base:error",
        "//base:parallel",
        "//densities:marginals",
        "//densities:mixture_fit",
        "//experiments/harness:fields",
        "//operators:condition",
    ],
    deps = [
        ":mixture_cases",
        "//experiments/harness:experiment",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "mixture_cases",
    srcs = ["mixture_cases.cc"],
    hdrs = ["mixture_cases.h"],
    implementation_deps = [
        "//base:error",
        "//densities:kde",
        "//densities:scattered",
        "//experiments/harness:fields",
        "//experiments/harness:presets",
        "//operators:condition",
    ],
    deps = [
        "//densities:gaussian_mixture",
        "//experiments/harness:learning",
        "@deps//:eigen",
    ],
)
