load(":precompiled_header.bzl", "precompiled_header")

precompiled_header(
    name = "precompiled",
    src = "precompiled.h",
    visibility = ["//visibility:public"],
    deps = [
        "@deps//:eigen",
        "@deps//:fmt",
        "@deps//:json",
    ],
)

# The compiler's built-in rule for linking. conda-forge's adds a run path into the builder's environment.
genrule(
    name = "plain_specs",
    outs = ["plain.specs"],
    cmd = "$(CC) -dumpspecs | grep -A2 '^.link_command:' > $@",
    toolchains = ["@bazel_tools//tools/cpp:current_cc_toolchain"],
    visibility = ["//visibility:public"],
)

exports_files(["light-environment.yml"])
