load("//tools:rules.bzl", "condop_binary", "condop_library", "condop_test")

package(default_visibility = ["//cli:__subpackages__"])

condop_binary(
    name = "condop",
    srcs = ["main.cc"],
    portable = True,
    visibility = ["//visibility:public"],
    deps = [
        "//base:error",
        "//base:memory",
        "//base:parallel",
        "//cli/commands",
        "//cli/output:report",
        "//estimator:pretrained",
        "//io/terminal:program",
        "@deps//:fmt",
    ],
)

condop_library(
    name = "arguments",
    srcs = ["arguments.cc"],
    hdrs = ["arguments.h"],
    implementation_deps = [
        "//base:error",
        "//io:file",
        "//io/plot:figure",
        "//io/terminal:option_values",
    ],
)

condop_test(
    name = "cli_test",
    size = "medium",
    data = [
        ":archive",
        ":condop",
        "//estimator/weights:pretrained.safetensors",
        "//examples:simulated_commutes.csv",
        "//examples:simulated_homes.csv",
    ],
    deps = [
        "//base:random",
        "//io:file",
        "//io:json",
        "//io:table",
        "//io/arrays:npy",
        "@deps//:fmt",
    ],
)

genrule(
    name = "archive",
    srcs = [
        ":condop",
        "//:LICENSE",
        "//:NOTICE",
        "//:licenses",
    ],
    outs = ["condop-linux-x86_64.tar.gz"],
    cmd = "tar -chzf $@ --transform 's|^bazel-out/.*/||;s|^|condop/|' --owner=0 --group=0 --mode=u+w --mtime=@0 $(SRCS)",
)
