load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//cli:__subpackages__"])

condop_library(
    name = "summary",
    srcs = ["summary.cc"],
    hdrs = ["summary.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:fmt",
    ],
    deps = [
        "//cli:arguments",
        "//estimator:answer",
        "//io/csv",
        "//operators:univariate",
    ],
)

condop_library(
    name = "report",
    srcs = ["report.cc"],
    hdrs = ["report.h"],
    implementation_deps = [
        "//base:error",
        "//io/terminal:text_table",
    ],
    deps = [
        ":summary",
        "//base:version",
        "//io:json",
        "//table:frame",
    ],
)

condop_library(
    name = "picture",
    srcs = ["picture.cc"],
    hdrs = ["picture.h"],
    implementation_deps = ["@deps//:fmt"],
    deps = [
        "//estimator:density_map",
        "//io/plot:figure",
    ],
)

condop_library(
    name = "grid_export",
    srcs = ["grid_export.cc"],
    hdrs = ["grid_export.h"],
    implementation_deps = [
        ":report",
        "//base:error",
        "//densities:grid",
        "//io:file",
        "//io/arrays:npy",
        "//io/csv",
        "//io/terminal:option_values",
    ],
    deps = [
        ":summary",
        "//cli:arguments",
        "//cli/input:queries",
        "//estimator:joint_model",
    ],
)

condop_library(
    name = "corner_plot",
    srcs = ["corner_plot.cc"],
    hdrs = ["corner_plot.h"],
    implementation_deps = [
        ":report",
        "//densities:sample_statistics",
        "//io/plot:figure",
        "@deps//:fmt",
    ],
    deps = ["//estimator:joint_model"],
)
