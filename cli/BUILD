load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "condop_binary", "condop_test")

condop_binary(
    name = "condop",
    srcs = ["main.cc"],
    portable = True,
    visibility = ["//visibility:public"],
    deps = [
        ":commands",
        ":report",
        "//base:error",
        "//estimator:pretrained",
        "//io:program",
        "@deps//:fmt",
    ],
)

cc_library(
    name = "commands",
    srcs = [
        "check.cc",
        "condition.cc",
        "exact.cc",
        "predict.cc",
        "sample.cc",
    ],
    hdrs = ["commands.h"],
    implementation_deps = [
        ":fit",
        ":fit_pictures",
        ":grid_export",
        ":new_rows",
        ":picture",
        ":queries",
        ":report",
        "//base:error",
        "//base:random",
        "//densities:joint_file",
        "//densities:marginals",
        "//estimator:diagnostics",
        "//estimator:distinct",
        "//io:file",
        "//io:option_values",
        "//io:text_table",
        "//io/plot:figure",
        "//operators:condition",
        "@deps//:fmt",
    ],
    deps = [":arguments"],
)

cc_library(
    name = "arguments",
    srcs = ["arguments.cc"],
    hdrs = ["arguments.h"],
    implementation_deps = [
        "//base:error",
        "//io:file",
        "//io:option_values",
        "//io/plot:figure",
    ],
)

cc_library(
    name = "fit",
    srcs = ["fit.cc"],
    hdrs = ["fit.h"],
    implementation_deps = [
        ":report",
        "//base:error",
        "@deps//:fmt",
    ],
    deps = [
        ":data",
        "//estimator:bands",
        "//estimator:conditional_density",
    ],
)

cc_library(
    name = "grid_export",
    srcs = ["grid_export.cc"],
    hdrs = ["grid_export.h"],
    implementation_deps = [
        ":report",
        "//base:error",
        "//densities:grid",
        "//io:csv",
        "//io:file",
        "//io:npy",
        "//io:option_values",
    ],
    deps = [
        ":arguments",
        ":fit",
        ":queries",
        ":summary",
    ],
)

cc_library(
    name = "new_rows",
    srcs = ["new_rows.cc"],
    hdrs = ["new_rows.h"],
    implementation_deps = [
        ":report",
        "//base:error",
        "//io:csv",
    ],
    deps = [
        ":arguments",
        ":data",
        "//io:table",
    ],
)

cc_library(
    name = "picture",
    srcs = ["picture.cc"],
    hdrs = ["picture.h"],
    implementation_deps = [
        "//densities:sample_statistics",
        "@deps//:fmt",
    ],
    deps = [
        "//estimator:bands",
        "//io/plot:figure",
        "//operators:univariate",
    ],
)

cc_library(
    name = "report",
    srcs = ["report.cc"],
    hdrs = ["report.h"],
    implementation_deps = [
        "//base:error",
        "//io:text_table",
    ],
    deps = [
        ":summary",
        "//base:version",
        "//io:json",
    ],
)

cc_library(
    name = "summary",
    srcs = ["summary.cc"],
    hdrs = ["summary.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:fmt",
    ],
    deps = [
        ":arguments",
        "//estimator:bands",
        "//io:csv",
        "//operators:univariate",
    ],
)

condop_test(
    name = "cli_test",
    data = [
        ":archive",
        ":condop",
        "//estimator:pretrained.safetensors",
        "//examples:simulated_commutes.csv",
    ],
    deps = [
        "//base:random",
        "//io:file",
        "//io:json",
        "//io:npy",
        "//io:table",
        "@deps//:fmt",
    ],
)

cc_library(
    name = "data",
    srcs = ["data.cc"],
    hdrs = ["data.h"],
    implementation_deps = [
        ":report",
        "//base:error",
        "//io:file",
        "//io:option_values",
        "@deps//:boost",
        "@deps//:fmt",
    ],
    deps = [
        ":arguments",
        "//estimator:law",
        "//io:json",
        "//io:table",
    ],
)

cc_library(
    name = "fit_pictures",
    srcs = ["fit_pictures.cc"],
    hdrs = ["fit_pictures.h"],
    implementation_deps = [
        ":report",
        "//base:random",
        "@deps//:fmt",
    ],
    deps = [
        ":fit",
        ":picture",
        ":queries",
    ],
)

cc_library(
    name = "queries",
    srcs = ["queries.cc"],
    hdrs = ["queries.h"],
    implementation_deps = [
        ":report",
        "//base:error",
        "//densities:sample_statistics",
        "//io:number",
        "//io:option_values",
        "@deps//:fmt",
    ],
    deps = [
        ":arguments",
        ":fit",
        "//io:json",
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
