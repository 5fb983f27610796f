load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "condop_binary", "condop_test")

package(default_visibility = ["//cli:__subpackages__"])

condop_binary(
    name = "condop",
    srcs = ["main.cc"],
    portable = True,
    visibility = ["//visibility:public"],
    deps = [
        "//base:error",
        "//cli/commands",
        "//cli/output:report",
        "//estimator:pretrained",
        "//io/terminal:program",
        "@deps//:fmt",
    ],
)

cc_library(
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

cc_library(
    name = "fit",
    srcs = ["fit.cc"],
    hdrs = ["fit.h"],
    implementation_deps = [
        "//base:error",
        "//cli/output:report",
        "@deps//:fmt",
    ],
    deps = [
        ":data",
        "//estimator:bands",
        "//estimator:conditional_density",
    ],
)

condop_test(
    name = "cli_test",
    data = [
        ":archive",
        ":condop",
        "//estimator/weights:pretrained.safetensors",
        "//examples:simulated_commutes.csv",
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

cc_library(
    name = "data",
    srcs = ["data.cc"],
    hdrs = ["data.h"],
    implementation_deps = [
        "//base:error",
        "//cli/output:report",
        "//io:file",
        "//io/terminal:option_values",
        "@deps//:boost",
        "@deps//:fmt",
    ],
    deps = [
        ":arguments",
        "//estimator/operator:mixture_conditional",
        "//io:json",
        "//io:table",
    ],
)

genrule(
    name = "archive",
    srcs = [
        ":condop",
        "//:LICENSE",
        "//:NOTICE",
    ],
    outs = ["condop-linux-x86_64.tar.gz"],
    cmd = "tar -chzf $@ --transform 's|.*/||;s|^|condop/|' --owner=0 --group=0 --mode=u+w --mtime=@0 $(SRCS)",
)
