load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//:programs"])

condop_library(
    name = "run_options",
    hdrs = ["run_options.h"],
    deps = [
        "//io/terminal:program",
        "//neural:compute",
        "//neural:ranks",
        "@deps//:cli11",
    ],
)

condop_library(
    name = "run_list",
    srcs = ["run_list.cc"],
    hdrs = ["run_list.h"],
    implementation_deps = [
        ":presets",
        "//base:error",
        "@deps//:fmt",
    ],
    deps = [
        ":learning",
        "//io:json",
    ],
)

condop_library(
    name = "results",
    srcs = ["results.cc"],
    hdrs = ["results.h"],
    implementation_deps = [
        "//base:error",
        "//io:file",
    ],
    deps = [
        "//densities:field",
        "//io:json",
        "//io/plot:figure",
    ],
)

condop_library(
    name = "learning",
    srcs = ["learning.cc"],
    hdrs = ["learning.h"],
    implementation_deps = [
        ":ahead",
        "//base:error",
        "//base:parallel",
        "//io:file",
        "//neural:decades",
        "//neural:families",
        "//neural:ranks",
        "//neural:trainer",
        "//neural/models:mixture_operator",
        "@deps//:fmt",
        "@libtorch",
    ],
    deps = [
        ":batches",
        "//io:json",
        "//neural:compute",
        "//neural:train_options",
        "//neural/kernels:model_file",
    ],
)

condop_library(
    name = "fields",
    srcs = ["fields.cc"],
    hdrs = ["fields.h"],
    deps = [
        "//densities:field",
        "//io/arrays:safetensors",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "experiment",
    srcs = ["experiment.cc"],
    hdrs = ["experiment.h"],
    implementation_deps = [
        ":run_list",
        ":run_options",
        "//base:error",
        "//io:file",
        "//neural/training:folder_lock",
    ],
    deps = [
        ":learning",
        ":presets",
        ":results",
        "//io:json",
    ],
)

condop_library(
    name = "batches",
    srcs = ["batches.cc"],
    hdrs = ["batches.h"],
    implementation_deps = ["//base:parallel"],
    deps = [
        "//base:random",
        "//io/arrays:safetensors",
    ],
)

condop_library(
    name = "presets",
    srcs = ["presets.cc"],
    hdrs = ["presets.h"],
    data = ["//experiments:preset_files"],
    implementation_deps = [
        "//base:error",
        "//io:file",
    ],
    deps = ["//io:json"],
)

condop_library(
    name = "ahead",
    hdrs = ["ahead.h"],
    deps = ["//base:parallel"],
)
