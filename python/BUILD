load("@cpython//:version.bzl", "PYTHON_VERSION")
load("@rules_cc//cc:defs.bzl", "cc_binary")

package(default_visibility = ["//:programs"])

cc_binary(
    name = "condop/_core.so",
    srcs = [
        "bindings/arrays.h",
        "bindings/filter.cc",
        "bindings/frame.cc",
        "bindings/joint_model.cc",
        "bindings/module.cc",
        "bindings/operators.cc",
        "bindings/table_model.cc",
    ],
    additional_linker_inputs = ["bindings/exports.map"],
    copts = ["-fvisibility=hidden"],
    linkopts = [
        "-l:libstdc++.a",
        "-static-libgcc",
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
        ":condop/_core.so",
    ],
)

WHEEL_INPUTS = [
    "packaging/make_wheel.py",
    ":package",
    "//:LICENSE",
    "//:NOTICE",
    "//:README.md",
    "//:pyproject.toml",
    "//cli:condop",
    "@deps//:bin/python",
]

sh_binary(
    name = "wheel",
    srcs = ["run_python.sh"],
    args = [
        "$(rootpath @deps//:bin/python)",
        "$(rootpath packaging/make_wheel.py)",
        PYTHON_VERSION,
    ],
    data = WHEEL_INPUTS,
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
        data = WHEEL_INPUTS + ["tests/%s.py" % name] + data,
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
        "package_test": [],
    }.items()
]
