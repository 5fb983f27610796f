load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//cli:__subpackages__"])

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
        "//base:error",
        "//base:random",
        "//cli:fit",
        "//cli/input:new_rows",
        "//cli/input:queries",
        "//cli/output:fit_pictures",
        "//cli/output:grid_export",
        "//cli/output:picture",
        "//cli/output:report",
        "//densities:joint_file",
        "//densities:marginals",
        "//estimator:diagnostics",
        "//estimator:distinct",
        "//io:file",
        "//io/plot:figure",
        "//io/terminal:option_values",
        "//io/terminal:text_table",
        "//operators:condition",
        "@deps//:fmt",
    ],
    deps = ["//cli:arguments"],
)
