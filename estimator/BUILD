load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "condop_test", "embed_file")

package(default_visibility = ["//:above_estimator"])

exports_files(["pretrained.safetensors"])

cc_library(
    name = "warp",
    srcs = ["warp.cc"],
    hdrs = ["warp.h"],
    deps = ["//operators:univariate"],
)

cc_library(
    name = "binning",
    srcs = ["binning.cc"],
    hdrs = ["binning.h"],
    implementation_deps = [
        "//base:parallel",
        "@deps//:boost",
    ],
    deps = [
        ":warp",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "plug_in",
    srcs = ["plug_in.cc"],
    hdrs = ["plug_in.h"],
    deps = ["@deps//:eigen"],
)

cc_library(
    name = "recipe",
    srcs = ["recipe.cc"],
    hdrs = ["recipe.h"],
    implementation_deps = [
        ":plug_in",
        "//base:error",
    ],
    deps = [
        ":binning",
        "//io:json",
        "//io:safetensors",
        "//neural/kernels:model_file",
    ],
)

embed_file(
    name = "model_bytes",
    src = "pretrained.safetensors",
    function = "ShippedModel",
)

cc_library(
    name = "pretrained",
    srcs = ["pretrained.cc"],
    hdrs = ["pretrained.h"],
    implementation_deps = [
        ":model_bytes",
        ":recipe",
        "//base:error",
        "//io:file",
        "//neural/kernels:runtime",
        "@deps//:boost",
    ],
    deps = [
        ":binning",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "conditional_density",
    srcs = ["conditional_density.cc"],
    hdrs = ["conditional_density.h"],
    implementation_deps = ["//base:error"],
    deps = [
        ":given_values",
        ":pretrained",
        ":spline",
        "//operators:univariate",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "given_values",
    srcs = ["given_values.cc"],
    hdrs = ["given_values.h"],
    implementation_deps = ["//densities:sample_statistics"],
    deps = ["//operators:univariate"],
)

cc_library(
    name = "spline",
    srcs = ["spline.cc"],
    hdrs = ["spline.h"],
)

condop_test(
    name = "estimator_test",
    deps = [
        ":conditional_density",
        "//base:random",
        "@deps//:boost",
    ],
)
