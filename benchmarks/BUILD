load("//tools:rules.bzl", "condop_binary", "condop_library")

sh_binary(
    name = "condition",
    srcs = ["run_python.sh"],
    args = [
        "benchmarks/environment.yml",
        "$(rootpath condition.py)",
        "$(rootpath //cli:condop)",
    ],
    data = [
        "condition.py",
        "//cli:condop",
    ],
)

condop_binary(
    name = "grid_timings",
    srcs = ["grid_timings.cc"],
    portable = True,
    deps = [
        ":timing",
        "//densities:gaussian_mixture",
        "//densities:holder",
        "//io:json",
        "//operators:condition",
        "@deps//:fmt",
    ],
)

sh_binary(
    name = "grids",
    srcs = ["run_python.sh"],
    args = [
        "benchmarks/environment.yml",
        "$(rootpath grids.py)",
        "$(rootpath :grid_timings)",
    ],
    data = [
        "grids.py",
        ":grid_timings",
    ],
)

condop_binary(
    name = "fno_timing",
    srcs = ["fno_timing.cc"],
    deps = [
        ":timing",
        "//base:parallel",
        "//io:file",
        "//io/terminal:program",
        "//neural:neural_operator",
        "//neural/kernels:model_file",
        "//neural/kernels:runtime",
        "//neural/training:optimizer",
        "@deps//:fmt",
        "@libtorch",
    ],
)

condop_library(
    name = "timing",
    hdrs = ["timing.h"],
    deps = ["//io:file"],
)

sh_binary(
    name = "fno",
    srcs = ["run_python.sh"],
    args = [
        "tools/fno-environment.yml",
        "$(rootpath fno.py)",
        "$(rootpath :fno_timing)",
    ],
    data = [
        "fno.py",
        ":fno_timing",
    ],
)

sh_binary(
    name = "fno_training",
    srcs = ["run_python.sh"],
    args = [
        "tools/fno-environment.yml",
        "$(rootpath fno_training.py)",
        "$(rootpath //experiments:exact_joint)",
    ],
    data = [
        "fno.py",
        "fno_training.py",
        "//experiments:exact_joint",
    ],
)

sh_binary(
    name = "posteriors",
    srcs = ["run_python.sh"],
    args = [
        "benchmarks/sbi-environment.yml",
        "$(rootpath posteriors.py)",
        "$(rootpath //cli:condop)",
    ],
    data = [
        "posteriors.py",
        "//cli:condop",
    ],
)

sh_binary(
    name = "graphs",
    srcs = ["run_python.sh"],
    args = [
        "tools/fno-environment.yml",
        "$(rootpath graphs.py)",
        "$(rootpath :graph_timing)",
    ],
    data = [
        "fno.py",
        "graphs.py",
        ":graph_timing",
    ],
)

condop_binary(
    name = "graph_timing",
    srcs = ["graph_timing.cc"],
    deps = [
        ":timing",
        "//io:file",
        "//io/terminal:program",
        "//neural:families",
        "//neural/layers:product_attention",
        "//neural/training:optimizer",
        "@deps//:fmt",
        "@libtorch",
    ],
)

[
    sh_binary(
        name = name,
        srcs = ["run_python.sh"],
        args = [
            "benchmarks/peers-environment.yml",
            "$(rootpath %s.py)" % name,
            "$(rootpath //cli:condop)",
        ],
        data = [
            name + ".py",
            "peers.py",
            "scoring.py",
            "wide.py",
            "wide_peers.py",
            "//cli:condop",
        ],
    )
    for name in [
        "shapes",
        "tables",
    ]
]

sh_binary(
    name = "queries",
    srcs = ["run_python.sh"],
    args = [
        "benchmarks/lightgbm-environment.yml",
        "$(rootpath queries.py)",
    ],
    data = [
        "queries.py",
        "//python:package",
    ],
    env = {
        "OMP_NUM_THREADS": "1",
        "PYTHONPATH": "python",
    },
)

sh_binary(
    name = "arrays",
    srcs = ["run_python.sh"],
    args = [
        "benchmarks/peers-environment.yml",
        "$(rootpath arrays.py)",
        "$(rootpath :fit_timing)",
    ],
    data = [
        "arrays.py",
        ":fit_timing",
        "//python:package",
    ],
    env = {"PYTHONPATH": "python"},
)

condop_binary(
    name = "fit_timing",
    srcs = ["fit_timing.cc"],
    portable = True,
    deps = [
        ":timing",
        "//estimator:conditional_density",
        "//estimator:queries",
        "//io/arrays:npy",
        "@deps//:fmt",
    ],
)

condop_binary(
    name = "calibration",
    srcs = ["calibration.cc"],
    portable = True,
    deps = [
        "//densities:sample_statistics",
        "//estimator:bands",
        "//experiments/pretraining:shapes",
        "//io/terminal:program",
        "@deps//:boost",
        "@deps//:fmt",
    ],
)

sh_binary(
    name = "ranks",
    srcs = ["run_python.sh"],
    args = [
        "environment.yml",
        "$(rootpath ranks.py)",
        "$(rootpath //experiments:pretrain)",
    ],
    data = [
        "ranks.py",
        "//experiments:pretrain",
    ],
)
