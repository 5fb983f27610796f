load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "condop_test", "embed_file")

package(default_visibility = ["//:above_estimator"])

exports_files(glob(["*.safetensors"]))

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
    implementation_deps = ["//base:parallel"],
    deps = [
        ":samples",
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

embed_file(
    name = "model_of_two_bytes",
    src = "pretrained_two.safetensors",
    function = "ShippedModelOfTwo",
)

cc_library(
    name = "pretrained",
    srcs = ["pretrained.cc"],
    hdrs = ["pretrained.h"],
    implementation_deps = [
        ":model_bytes",
        ":model_of_two_bytes",
        "//base:error",
        "//io:file",
        "//neural/kernels:runtime",
        "@deps//:boost",
    ],
    deps = [
        ":recipe",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "conditional_density",
    srcs = ["conditional_density.cc"],
    hdrs = ["conditional_density.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:boost",
    ],
    deps = [
        ":given_values",
        ":law",
    ],
)

cc_library(
    name = "given_values",
    srcs = ["given_values.cc"],
    hdrs = ["given_values.h"],
    implementation_deps = ["//densities:sample_statistics"],
    deps = [
        ":samples",
        "//operators:univariate",
    ],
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

cc_library(
    name = "categories",
    srcs = ["categories.cc"],
    hdrs = ["categories.h"],
    implementation_deps = ["//base:error"],
    deps = [":samples"],
)

cc_library(
    name = "law",
    srcs = ["law.cc"],
    hdrs = ["law.h"],
    implementation_deps = [
        "//densities:sample_statistics",
        "//operators:mixture",
    ],
    deps = [
        ":categories",
        ":partition",
        ":ridge",
        ":surface",
        ":views",
    ],
)

cc_library(
    name = "partition",
    srcs = ["partition.cc"],
    hdrs = ["partition.h"],
    implementation_deps = ["//base:error"],
    deps = ["//operators:univariate"],
)

cc_library(
    name = "refinement",
    srcs = ["refinement.cc"],
    hdrs = ["refinement.h"],
    implementation_deps = ["//base:parallel"],
    deps = [
        ":binning",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "ridge",
    srcs = ["ridge.cc"],
    hdrs = ["ridge.h"],
    implementation_deps = [
        ":plug_in",
        ":spline",
        "//base:parallel",
    ],
    deps = [
        ":binning",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "samples",
    srcs = ["samples.cc"],
    hdrs = ["samples.h"],
    implementation_deps = [
        "//base:parallel",
        "//base:random",
        "@deps//:boost",
    ],
)

cc_library(
    name = "surface",
    srcs = ["surface.cc"],
    hdrs = ["surface.h"],
    implementation_deps = [":refinement"],
    deps = [
        ":binning",
        ":pretrained",
        ":spline",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "bands",
    srcs = ["bands.cc"],
    hdrs = ["bands.h"],
    implementation_deps = [
        "//base:error",
        "//base:parallel",
        "@deps//:boost",
    ],
    deps = [":conditional_density"],
)

cc_library(
    name = "baselines",
    srcs = ["baselines.cc"],
    hdrs = ["baselines.h"],
    implementation_deps = ["//densities:sample_statistics"],
    deps = [
        ":samples",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "diagnostics",
    srcs = ["diagnostics.cc"],
    hdrs = ["diagnostics.h"],
    implementation_deps = [
        ":baselines",
        "//base:error",
        "//base:parallel",
        "//base:random",
    ],
    deps = [":conditional_density"],
)

cc_library(
    name = "distinct",
    srcs = ["distinct.cc"],
    hdrs = ["distinct.h"],
    implementation_deps = ["//base:parallel"],
    deps = [":samples"],
)

condop_test(
    name = "hard_inputs_test",
    deps = [
        ":conditional_density",
        "//base:random",
    ],
)

condop_test(
    name = "random_tables_test",
    deps = [
        ":conditional_density",
        "//base:random",
    ],
)

condop_test(
    name = "trust_test",
    deps = [
        ":bands",
        ":diagnostics",
        "//base:random",
    ],
)

cc_library(
    name = "views",
    srcs = ["views.cc"],
    hdrs = ["views.h"],
    implementation_deps = [
        "//densities:sample_statistics",
        "//operators:mixture",
    ],
    deps = [":surface"],
)
