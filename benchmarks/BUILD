load("//tools:rules.bzl", "condop_binary")

sh_binary(
    name = "condition",
    srcs = ["run_python.sh"],
    args = [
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
        "$(rootpath grids.py)",
        "$(rootpath :grid_timings)",
    ],
    data = [
        "grids.py",
        ":grid_timings",
    ],
)
