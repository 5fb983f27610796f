load("//tools:rules.bzl", "condop_binary", "condop_test")

PROGRAMS = [
    ":compare_devices",
    ":time_fno",
    "//experiments:clouds",
    "//experiments:evaluate",
    "//experiments:exact_joint",
    "//experiments:functions",
    "//experiments:graph_conditioning",
    "//experiments:in_context",
    "//experiments:kde",
    "//experiments:poisson",
    "//experiments:pretrain",
    "//experiments:report",
    "//experiments:resolution",
    "//experiments:samples",
    "//experiments:teacher",
    "//experiments:universality",
    "//experiments:whole_space",
]

# The C++ runtime travels too, since a node's own may be older than the compiler.
PARTS = {
    "data": [
        "//experiments:model_files",
        "//experiments:preset_files",
    ],
    "files": [
        "check.py",
        "//:LICENSE",
        "//:NOTICE",
        "//:licenses",
    ],
    "libraries": [
        "@deps//:lib/libgcc_s.so.1",
        "@deps//:lib/libstdc++.so.6",
    ],
    "programs": PROGRAMS,
    "run": ["run.py"],
    "version-header": ["@libtorch//:include/torch/headeronly/version.h"],
}

genrule(
    name = "archive",
    srcs = [label for labels in PARTS.values() for label in labels],
    outs = ["condop-training.tar.gz"],
    cmd = "$(execpath @deps//:bin/python) $(execpath pack.py) --out $@ --strip $(STRIP) " + " ".join([
        "--" + option + "".join([" $(execpaths %s)" % label for label in labels])
        for option, labels in PARTS.items()
    ]),
    toolchains = ["@bazel_tools//tools/cpp:current_cc_toolchain"],
    tools = [
        "pack.py",
        "@deps//:bin/python",
    ],
)

condop_binary(
    name = "compare_devices",
    srcs = ["compare_devices.cc"],
    deps = [
        "//io/terminal:program",
        "//neural:families",
        "@deps//:fmt",
        "@libtorch",
    ],
)

condop_binary(
    name = "time_fno",
    srcs = ["time_fno.cc"],
    deps = [
        "//io/terminal:program",
        "//neural:neural_operator",
        "//neural/training:optimizer",
        "@deps//:fmt",
        "@libtorch",
    ],
)

condop_test(
    name = "archive_test",
    size = "medium",
    data = [
        ":archive",
        "@deps//:bin/python",
    ],
    env = {"PYTHON": "$(rootpath @deps//:bin/python)"},
    deps = [],
)
