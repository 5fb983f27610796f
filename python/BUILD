load("@cpython//:version.bzl", "PYTHON_VERSION")
load("@rules_cc//cc:defs.bzl", "cc_binary")

package(default_visibility = ["//:programs"])

cc_binary(
    name = "condop/_core.so",
    srcs = [
        "arrays.h",
        "bind_estimator.cc",
        "bind_operators.cc",
        "module.cc",
    ],
    additional_linker_inputs = ["exports.map"],
    copts = ["-fvisibility=hidden"],
    linkopts = [
        "-l:libstdc++.a",
        "-static-libgcc",
        "-pthread",
        "-Wl,-s,--version-script=$(location exports.map)",
    ],
    linkshared = True,
    deps = [
        "//base:error",
        "//base:random",
        "//base:version",
        "//densities:joint_file",
        "//estimator:bands",
        "//estimator:conditional_density",
        "//estimator:distinct",
        "//io/arrays:npy",
        "//neural/kernels:model_file",
        "//neural/kernels:runtime",
        "//neural/kernels:units",
        "//operators:condition",
        "//operators:pair_bounds",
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
            "python/%s.py" % name,
        ],
        data = WHEEL_INPUTS + [name + ".py"] + data,
    )
    for name, data in {
        "estimator_test": [
            "testdata/density_0.2.pickle",
            "//examples:simulated_commutes.csv",
        ],
        "operators_test": ["//experiments:functions"],
        "package_test": [],
    }.items()
]
