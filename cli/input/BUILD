load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//cli:__subpackages__"])

condop_library(
    name = "queries",
    srcs = ["queries.cc"],
    hdrs = ["queries.h"],
    implementation_deps = [
        "//base:error",
        "//base:number",
        "//cli/output:report",
        "//estimator:description",
        "//io/terminal:option_values",
        "//table:names",
        "@deps//:fmt",
    ],
    deps = [
        "//cli:arguments",
        "//estimator:table_model",
        "//io:json",
    ],
)

condop_library(
    name = "model",
    srcs = ["model.cc"],
    hdrs = ["model.h"],
    implementation_deps = [
        "//base:error",
        "//base:parallel",
        "//cli/output:report",
        "//estimator:description",
        "//io:file",
        "//io/terminal:option_values",
        "//table:names",
        "@deps//:fmt",
    ],
    deps = [
        "//cli:arguments",
        "//estimator:joint_model",
        "//io/csv:table_file",
    ],
)

condop_library(
    name = "rows_file",
    srcs = ["rows_file.cc"],
    hdrs = ["rows_file.h"],
    implementation_deps = [
        ":model",
        "//base:error",
        "//cli/output:report",
        "//io/csv",
        "//table:cell",
        "//table:names",
    ],
    deps = [
        "//cli:arguments",
        "//estimator:joint_model",
        "//io/csv:table_file",
    ],
)
