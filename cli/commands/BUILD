load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//cli:__subpackages__"])

condop_library(
    name = "commands",
    srcs = [
        "check.cc",
        "condition.cc",
        "exact.cc",
        "fit.cc",
        "predict.cc",
        "sample.cc",
    ],
    hdrs = ["commands.h"],
    implementation_deps = [
        "//base:error",
        "//cli/input:model",
        "//cli/input:queries",
        "//cli/input:rows_file",
        "//cli/output:corner_plot",
        "//cli/output:grid_export",
        "//cli/output:picture",
        "//cli/output:report",
        "//densities:joint_file",
        "//densities:marginals",
        "//estimator:check_report",
        "//estimator:description",
        "//estimator:joint_check",
        "//io:file",
        "//io/plot:figure",
        "//io/terminal:option_values",
        "//io/terminal:text_table",
        "//operators:condition",
        "//table:time",
        "@deps//:fmt",
    ],
    deps = ["//cli:arguments"],
)
