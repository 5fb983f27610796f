load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:rules.bzl", "PORTABLE_INPUTS", "PORTABLE_LINKOPTS")

package(default_visibility = ["//:programs"])

cc_binary(
    name = "condop/_core.abi3.so",
    srcs = [
        "bindings/arrays.h",
        "bindings/filter.cc",
        "bindings/frame.cc",
        "bindings/joint_model.cc",
        "bindings/module.cc",
        "bindings/operators.cc",
        "bindings/table_model.cc",
    ],
    additional_linker_inputs = PORTABLE_INPUTS + ["bindings/exports.map"],
    copts = ["-fvisibility=hidden"],
    linkopts = PORTABLE_LINKOPTS + [
        "-pthread",
        "-Wl,-s,--version-script=$(location bindings/exports.map)",
    ],
    linkshared = True,
    deps = [
        "//base:error",
        "//base:interrupt",
        "//base:parallel",
        "//base:version",
        "//densities:joint_file",
        "//estimator:check_report",
        "//estimator:density_map",
        "//estimator:description",
        "//estimator:filter",
        "//estimator:joint_check",
        "//estimator:joint_model",
        "//estimator:table_model",
        "//io/arrays:npy",
        "//neural/kernels:model_file",
        "//neural/kernels:runtime",
        "//neural/kernels:units",
        "//operators:condition",
        "//operators:pair_bounds",
        "//table:frame",
        "//table:names",
        "//table:time",
        "@cpython//:nanobind",
    ],
)

filegroup(
    name = "package",
    srcs = glob([
        "condop/*.py",
        "condop/*.pyi",
    ]) + [
        "condop/py.typed",
        ":condop/_core.abi3.so",
    ],
)

[
    sh_test(
        name = name,
        size = "medium",
        srcs = ["run_python.sh"],
        args = [
            "$(rootpath @deps//:bin/python)",
            "-m pytest -q -p no:cacheprovider -o pythonpath=python --rootdir=.",
            "python/tests/%s.py" % name,
        ],
        data = [
            "tests/%s.py" % name,
            ":package",
            # pytest looks no higher for its root.
            "//:pyproject.toml",
            "//cli:condop",
            "@deps//:bin/python",
        ] + data,
    )
    for name, data in {
        "estimator_test": [
            "//examples:simulated_commutes.csv",
        ] + glob(["testdata/*"]),
        "filter_test": [],
        "frames_test": [],
        "fronts_test": [],
        "process_test": [],
        "targets_test": [],
        "operators_test": ["//experiments:functions"],
        "package_test": [
            "//:environment.yml",
            "//tools:light-environment.yml",
        ],
    }.items()
]
