load("//tools:rules.bzl", "condop_library")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

condop_library(
    name = "spline",
    srcs = ["spline.cc"],
    hdrs = ["spline.h"],
)

condop_library(
    name = "feature_spec",
    srcs = ["feature_spec.cc"],
    hdrs = ["feature_spec.h"],
    implementation_deps = [
        ":plug_in",
        "//base:error",
        "//base:parallel",
        "//neural/kernels:simd",
    ],
    deps = [
        ":binning",
        "//io:json",
        "//io/arrays:safetensors",
        "//neural/kernels:model_file",
    ],
)

condop_library(
    name = "plug_in",
    srcs = ["plug_in.cc"],
    hdrs = ["plug_in.h"],
    implementation_deps = ["//neural/kernels:simd"],
    deps = ["@deps//:eigen"],
)

condop_library(
    name = "binning",
    srcs = ["binning.cc"],
    hdrs = ["binning.h"],
    implementation_deps = [
        "//base:error",
        "//base:interrupt",
        "//base:parallel",
    ],
    deps = [
        ":warp",
        "//estimator:samples",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "warp",
    srcs = ["warp.cc"],
    hdrs = ["warp.h"],
    deps = ["//operators:univariate"],
)

condop_library(
    name = "histograms",
    srcs = ["histograms.cc"],
    hdrs = ["histograms.h"],
    deps = [
        ":binning",
        ":feature_spec",
    ],
)
