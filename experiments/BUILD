load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "condop_binary", "condop_test")

package(default_visibility = ["//:programs"])

cc_library(
    name = "presets",
    srcs = ["presets.cc"],
    hdrs = ["presets.h"],
    data = glob(["presets/*.json"]),
    implementation_deps = [
        "//base:error",
        "//io:file",
    ],
    deps = ["//io:json"],
)

cc_library(
    name = "shapes",
    srcs = ["shapes.cc"],
    hdrs = ["shapes.h"],
    deps = ["//base:random"],
)

cc_library(
    name = "worlds",
    srcs = ["worlds.cc"],
    hdrs = ["worlds.h"],
    implementation_deps = [":shapes"],
    deps = [
        ":joints",
        "//base:random",
    ],
)

cc_library(
    name = "episodes",
    srcs = ["episodes.cc"],
    hdrs = ["episodes.h"],
    implementation_deps = [
        ":worlds",
        "//base:error",
        "//estimator:categories",
        "//estimator:partition",
        "//estimator:ridge",
        "//estimator:surface",
    ],
    deps = [
        ":simulations",
        "//base:random",
        "//estimator:recipe",
        "//io:safetensors",
    ],
)

cc_library(
    name = "pretraining",
    srcs = ["pretraining.cc"],
    hdrs = ["pretraining.h"],
    implementation_deps = [
        ":episodes",
        "//base:error",
        "//base:parallel",
        "//estimator:spline",
        "//io:file",
        "//neural:neural_operator",
        "//neural:ranks",
        "//neural:trainer",
        "@libtorch",
    ],
    deps = [
        ":simulations",
        "//estimator:pretrained",
        "//estimator:recipe",
        "//io:json",
        "//neural:compute",
        "//neural:train_options",
        "//neural/kernels:architecture",
    ],
)

condop_binary(
    name = "pretrain",
    srcs = ["pretrain.cc"],
    deps = [
        ":presets",
        ":pretraining",
        ":run_options",
        "//base:error",
        "//io:file",
        "//io:option_values",
        "@deps//:fmt",
    ],
)

condop_test(
    name = "pretrain_test",
    size = "medium",
    data = [
        ":pretrain",
        "//cli:condop",
        "//estimator:pretrained.safetensors",
        "//estimator:pretrained_two.safetensors",
        "//examples:simulated_commutes.csv",
    ] + glob(["testdata/**"]),
    deps = [
        ":episodes",
        "//io:file",
        "//io:json",
        "//neural/kernels:model_file",
        "@deps//:fmt",
    ],
)

cc_library(
    name = "batches",
    srcs = ["batches.cc"],
    hdrs = ["batches.h"],
    implementation_deps = ["//base:parallel"],
    deps = [
        "//base:random",
        "//io:safetensors",
    ],
)

cc_library(
    name = "experiment",
    srcs = ["experiment.cc"],
    hdrs = ["experiment.h"],
    implementation_deps = [
        ":run_list",
        ":run_options",
        "//base:error",
        "//io:file",
    ],
    deps = [
        ":learning",
        ":presets",
        ":results",
        "//io:json",
    ],
)

cc_library(
    name = "fields",
    srcs = ["fields.cc"],
    hdrs = ["fields.h"],
    deps = [
        "//densities:field",
        "//io:safetensors",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "learning",
    srcs = ["learning.cc"],
    hdrs = ["learning.h"],
    implementation_deps = [
        "//base:error",
        "//base:parallel",
        "//io:file",
        "//neural:families",
        "//neural:mixture_operator",
        "//neural:ranks",
        "//neural:trainer",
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

cc_library(
    name = "mixture_cases",
    srcs = ["mixture_cases.cc"],
    hdrs = ["mixture_cases.h"],
    implementation_deps = [
        ":fields",
        ":presets",
        "//base:error",
        "//densities:kde",
        "//densities:scattered",
        "//operators:condition",
    ],
    deps = [
        ":learning",
        "//densities:gaussian_mixture",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "mixture_scores",
    srcs = ["mixture_scores.cc"],
    hdrs = ["mixture_scores.h"],
    implementation_deps = [
        ":fields",
        "//base:error",
        "//base:parallel",
        "//densities:marginals",
        "//densities:mixture_fit",
        "//operators:condition",
    ],
    deps = [
        ":experiment",
        ":mixture_cases",
        "@deps//:eigen",
    ],
)

cc_library(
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

cc_library(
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

cc_library(
    name = "run_options",
    hdrs = ["run_options.h"],
    deps = [
        "//io:program",
        "//neural:compute",
        "//neural:ranks",
        "@deps//:cli11",
    ],
)

condop_binary(
    name = "exact_joint",
    srcs = ["exact_joint.cc"],
    deps = [":mixture_scores"],
)

condop_binary(
    name = "samples",
    srcs = ["samples.cc"],
    deps = [":mixture_scores"],
)

cc_library(
    name = "holder_ball",
    srcs = ["holder_ball.cc"],
    hdrs = ["holder_ball.h"],
    implementation_deps = [
        ":fields",
        ":presets",
        "//base:error",
        "//densities:holder",
        "//densities:marginals",
    ],
    deps = [
        "//base:random",
        "//densities:field",
        "//io:json",
        "@deps//:eigen",
    ],
)

condop_binary(
    name = "evaluate",
    srcs = ["evaluate.cc"],
    data = glob(["models/*"]),
    deps = [
        ":mixture_scores",
        ":presets",
        "//io:program",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "functions",
    srcs = ["functions.cc"],
    visibility = ["//python:__pkg__"],
    deps = [
        ":fields",
        ":user_data",
        ":user_program",
        "//base:error",
        "//base:parallel",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "in_context",
    srcs = ["in_context.cc"],
    deps = [
        ":experiment",
        ":fields",
        ":holder_ball",
        "//base:parallel",
        "//densities:marginals",
        "//operators:condition",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "kde",
    srcs = ["kde.cc"],
    deps = [
        ":mixture_scores",
        "//base:error",
    ],
)

condop_binary(
    name = "report",
    srcs = ["report.cc"],
    deps = [
        ":results",
        "//base:error",
        "//io:program",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "resolution",
    srcs = ["resolution.cc"],
    deps = [
        ":mixture_scores",
        "//base:error",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "universality",
    srcs = ["universality.cc"],
    deps = [
        ":experiment",
        ":fields",
        ":holder_ball",
        "//base:error",
        "//base:parallel",
        "//operators:condition",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "whole_space",
    srcs = ["whole_space.cc"],
    deps = [
        ":experiment",
        ":fields",
        "//base:error",
        "//base:parallel",
        "//densities:gaussian_mixture",
        "//operators:truncation_bounds",
        "@deps//:fmt",
    ],
)

condop_test(
    name = "cases_test",
    deps = [
        ":batches",
        ":holder_ball",
        ":results",
        "//densities:marginals",
        "//densities:norms",
    ],
)

condop_test(
    name = "experiments_test",
    size = "medium",
    data = [
        ":evaluate",
        ":exact_joint",
        ":graph_conditioning",
        ":in_context",
        ":kde",
        ":poisson",
        ":report",
        ":resolution",
        ":samples",
        ":teacher",
        ":universality",
        ":whole_space",
    ],
    deps = [
        ":results",
        "//io:file",
        "//io:json",
        "//neural/kernels:model_file",
        "@deps//:fmt",
    ],
)

cc_library(
    name = "torus",
    srcs = ["torus.cc"],
    hdrs = ["torus.h"],
    implementation_deps = [
        ":fields",
        "//base:error",
        "//neural/kernels:initial",
    ],
    deps = [
        "//base:random",
        "//io:json",
        "//neural/kernels:runtime",
        "@deps//:eigen",
    ],
)

condop_binary(
    name = "teacher",
    srcs = ["teacher.cc"],
    deps = [
        ":experiment",
        ":fields",
        ":torus",
        "//base:error",
        "//base:parallel",
        "//densities:scattered",
        "@deps//:eigen",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "graph_conditioning",
    srcs = ["graph_conditioning.cc"],
    data = ["models/cascade_k3.safetensors"],
    deps = [
        ":mixture_scores",
        "//base:error",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "poisson",
    srcs = ["poisson.cc"],
    deps = [
        ":experiment",
        ":fields",
        "//base:error",
        "//base:parallel",
        "//operators:graph_measure",
        "@deps//:fmt",
    ],
)

cc_library(
    name = "cloud_files",
    srcs = ["cloud_files.cc"],
    hdrs = ["cloud_files.h"],
    implementation_deps = [
        ":user_data",
        "//base:error",
        "@deps//:fmt",
    ],
    deps = [
        ":user_program",
        "//io:json",
        "//io:npy",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "user_data",
    srcs = ["user_data.cc"],
    hdrs = ["user_data.h"],
    implementation_deps = [
        ":fields",
        "//base:error",
        "//io:file",
        "@deps//:boost",
        "@deps//:fmt",
    ],
    deps = [
        ":learning",
        ":results",
        "//io:npy",
        "//neural/kernels:units",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "user_program",
    srcs = ["user_program.cc"],
    hdrs = ["user_program.h"],
    implementation_deps = [
        ":run_list",
        ":run_options",
        "//base:error",
        "//io:file",
    ],
    deps = [
        ":learning",
        ":results",
        "//io:npy",
    ],
)

condop_binary(
    name = "clouds",
    srcs = ["clouds.cc"],
    deps = [
        ":cloud_files",
        ":fields",
        ":user_data",
        "//base:error",
        "//base:parallel",
        "@deps//:fmt",
    ],
)

condop_test(
    name = "user_programs_test",
    size = "medium",
    data = [
        ":clouds",
        ":functions",
    ] + glob(["testdata/v1/families/*"]),
    deps = [
        "//base:random",
        "//io:file",
        "//io:json",
        "//io:npy",
        "@deps//:fmt",
    ],
)

cc_library(
    name = "joints",
    srcs = ["joints.cc"],
    hdrs = ["joints.h"],
    implementation_deps = [":shapes"],
    deps = ["//base:random"],
)

cc_library(
    name = "simulations",
    srcs = ["simulations.cc"],
    hdrs = ["simulations.h"],
    implementation_deps = [
        "//base:error",
        "//estimator:conditional_density",
        "//io:file",
        "//io:table",
        "@deps//:boost",
    ],
    deps = [":joints"],
)

condop_test(
    name = "ranks_test",
    size = "medium",
    data = [
        ":float64_steps",
        ":pretrain",
        ":universality",
        "@deps//:bin/mpirun",
    ],
    env = {"MPIRUN": "$(rootpath @deps//:bin/mpirun)"},
    deps = [
        "//io:file",
        "//io:json",
        "//io:safetensors",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "float64_steps",
    testonly = True,
    srcs = ["float64_steps.cc"],
    deps = [
        "//neural:neural_operator",
        "//neural:ranks",
        "//neural:trainer",
        "@deps//:fmt",
        "@libtorch",
    ],
)
