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
        "condition.cc",
        "exact.cc",
        "predict.cc",
        "sample.cc",
    ],
    hdrs = ["commands.h"],
    implementation_deps = [
        ":fit",
        ":grid_export",
        ":new_rows",
        ":picture",
        ":report",
        "//base:error",
        "//base:parallel",
        "//base:random",
        "//densities:joint_file",
        "//densities:marginals",
        "//io:file",
        "//io:option_values",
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
        "//io:number",
        "//io:option_values",
        "//io:table_header",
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
        "//io:file",
    ],
    deps = [
        ":arguments",
        "//estimator:conditional_density",
        "//io:table",
    ],
)

cc_library(
    name = "grid_export",
    srcs = ["grid_export.cc"],
    hdrs = ["grid_export.h"],
    implementation_deps = [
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
        "//io:json",
    ],
)

cc_library(
    name = "summary",
    srcs = ["summary.cc"],
    hdrs = ["summary.h"],
    implementation_deps = ["@deps//:fmt"],
    deps = [
        ":arguments",
        "//io:csv",
        "//operators:univariate",
    ],
)

condop_test(
    name = "cli_test",
    data = [
        ":condop",
        "//estimator:pretrained.safetensors",
        "//examples:simulated_commutes.csv",
    ],
    deps = [
        "//io:file",
        "//io:json",
        "//io:npy",
        "//io:table",
        "@deps//:fmt",
    ],
)
