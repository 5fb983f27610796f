load("//tools:rules.bzl", "condop_binary", "condop_test")

package(default_visibility = ["//:programs"])

filegroup(
    name = "preset_files",
    srcs = glob(["presets/*.json"]),
)

filegroup(
    name = "model_files",
    srcs = glob(["models/*"]),
)

condop_binary(
    name = "pretrain",
    srcs = ["//experiments/pretraining:pretrain.cc"],
    deps = [
        "//base:error",
        "//experiments/harness:presets",
        "//experiments/harness:run_options",
        "//experiments/pretraining",
        "//io:file",
        "//io/terminal:option_values",
        "//neural:trainer",
        "@deps//:fmt",
    ],
)

condop_test(
    name = "pretrain_test",
    size = "medium",
    data = [
        ":pretrain",
        "//cli:condop",
        "//estimator/weights:pretrained.safetensors",
        "//estimator/weights:pretrained_two.safetensors",
        "//examples:simulated_commutes.csv",
    ] + glob(["testdata/**"]),
    deps = [
        "//experiments/pretraining:episodes",
        "//io:file",
        "//io:json",
        "//io/arrays:safetensors",
        "//neural/kernels:model_file",
        "@deps//:fmt",
    ],
)

condop_test(
    name = "episode_loss_test",
    deps = [
        "//estimator/features:spline",
        "//experiments/pretraining:episode_loss",
        "//neural:parameters",
    ],
)

condop_binary(
    name = "exact_joint",
    srcs = ["//experiments/conditioning_paper:exact_joint.cc"],
    deps = ["//experiments/conditioning_paper:mixture_scores"],
)

condop_binary(
    name = "samples",
    srcs = ["//experiments/conditioning_paper:samples.cc"],
    deps = ["//experiments/conditioning_paper:mixture_scores"],
)

condop_binary(
    name = "evaluate",
    srcs = ["//experiments/conditioning_paper:evaluate.cc"],
    data = [":model_files"],
    deps = [
        "//experiments/conditioning_paper:mixture_scores",
        "//experiments/harness:presets",
        "//io/terminal:program",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "functions",
    srcs = ["//experiments/user_data:functions.cc"],
    visibility = [
        "//experiments/archive:__pkg__",
        "//python:__pkg__",
    ],
    deps = [
        "//base:error",
        "//base:parallel",
        "//experiments/harness:fields",
        "//experiments/user_data",
        "//experiments/user_data:user_program",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "in_context",
    srcs = ["//experiments/conditioning_paper:in_context.cc"],
    deps = [
        "//base:parallel",
        "//densities:marginals",
        "//experiments/conditioning_paper:holder_ball",
        "//experiments/harness:experiment",
        "//experiments/harness:fields",
        "//operators:condition",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "kde",
    srcs = ["//experiments/conditioning_paper:kde.cc"],
    deps = [
        "//base:error",
        "//experiments/conditioning_paper:mixture_scores",
    ],
)

condop_binary(
    name = "report",
    srcs = ["report.cc"],
    deps = [
        "//base:error",
        "//experiments/harness:results",
        "//io/terminal:program",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "resolution",
    srcs = ["//experiments/conditioning_paper:resolution.cc"],
    deps = [
        "//base:error",
        "//experiments/conditioning_paper:mixture_scores",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "universality",
    srcs = ["//experiments/conditioning_paper:universality.cc"],
    deps = [
        "//base:error",
        "//base:parallel",
        "//experiments/conditioning_paper:holder_ball",
        "//experiments/harness:experiment",
        "//experiments/harness:fields",
        "//operators:condition",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "whole_space",
    srcs = ["//experiments/conditioning_paper:whole_space.cc"],
    deps = [
        "//base:error",
        "//base:parallel",
        "//densities:gaussian_mixture",
        "//experiments/harness:experiment",
        "//experiments/harness:fields",
        "//operators:truncation_bounds",
        "@deps//:fmt",
    ],
)

condop_test(
    name = "cases_test",
    deps = [
        "//densities:marginals",
        "//densities:norms",
        "//experiments/conditioning_paper:holder_ball",
        "//experiments/harness:ahead",
        "//experiments/harness:batches",
        "//experiments/harness:results",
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
        "//experiments/harness:results",
        "//io:file",
        "//io:json",
        "//neural/kernels:model_file",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "teacher",
    srcs = ["//experiments/graph_paper:teacher.cc"],
    deps = [
        "//base:error",
        "//base:parallel",
        "//densities:scattered",
        "//experiments/graph_paper:torus",
        "//experiments/harness:experiment",
        "//experiments/harness:fields",
        "@deps//:eigen",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "graph_conditioning",
    srcs = ["//experiments/graph_paper:graph_conditioning.cc"],
    data = ["models/cascade_k3.safetensors"],
    deps = [
        "//base:error",
        "//experiments/conditioning_paper:mixture_scores",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "poisson",
    srcs = ["//experiments/graph_paper:poisson.cc"],
    deps = [
        "//base:error",
        "//base:parallel",
        "//experiments/harness:experiment",
        "//experiments/harness:fields",
        "//operators:graph_measure",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "clouds",
    srcs = ["//experiments/user_data:clouds.cc"],
    deps = [
        "//base:error",
        "//base:parallel",
        "//experiments/harness:fields",
        "//experiments/user_data",
        "//experiments/user_data:cloud_files",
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
        "//io/arrays:npy",
        "@deps//:fmt",
    ],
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
        "//io/arrays:safetensors",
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

condop_binary(
    name = "filter",
    srcs = ["//experiments/filtering:filter.cc"],
    portable = True,
    deps = [
        "//estimator:filter",
        "//experiments/filtering:methods",
        "//experiments/filtering:two_modes",
        "//io:json",
        "//io/plot:figure",
        "//io/terminal:program",
        "//io/terminal:text_table",
        "@deps//:fmt",
    ],
)

condop_test(
    name = "filtering_test",
    size = "medium",
    deps = [
        "//experiments/filtering:methods",
        "//experiments/filtering:two_modes",
    ],
)
