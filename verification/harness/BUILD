load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//verification:__subpackages__"])

condop_library(
    name = "report_options",
    srcs = ["report_options.cc"],
    hdrs = ["report_options.h"],
    implementation_deps = [
        "//io/terminal:option_values",
        "@deps//:fmt",
    ],
    deps = [
        ":report",
        "@deps//:cli11",
    ],
)

condop_library(
    name = "claim",
    srcs = ["claim.cc"],
    hdrs = ["claim.h"],
    implementation_deps = [
        ":criteria",
        "@deps//:fmt",
    ],
    deps = [
        ":report",
        "//base:random",
        "//operators:bounds",
    ],
)

condop_library(
    name = "criteria",
    srcs = ["criteria.cc"],
    hdrs = ["criteria.h"],
    deps = [
        ":report",
        "//operators:bounds",
    ],
)

condop_library(
    name = "report",
    srcs = ["report.cc"],
    hdrs = ["report.h"],
    implementation_deps = [
        "//base:parallel",
        "//io/terminal:text_table",
        "@deps//:fmt",
    ],
    deps = [
        "//io:json",
        "//io/plot:figure",
    ],
)

condop_library(
    name = "limit",
    srcs = ["limit.cc"],
    hdrs = ["limit.h"],
    implementation_deps = [
        "@deps//:boost",
        "@deps//:fmt",
    ],
    deps = [":report"],
)

condop_library(
    name = "inequality",
    srcs = ["inequality.cc"],
    hdrs = ["inequality.h"],
    implementation_deps = [
        ":criteria",
        "@deps//:fmt",
    ],
    deps = [
        ":cases",
        ":report",
        "//operators:bounds",
    ],
)

condop_library(
    name = "cases",
    srcs = ["cases.cc"],
    hdrs = ["cases.h"],
    implementation_deps = [
        "//densities:gaussian_mixture",
        "//densities:normals",
        "//operators:mollify",
        "@deps//:fmt",
    ],
    deps = [
        "//base:random",
        "//densities:field",
        "//densities:marginals",
        "//io:json",
    ],
)
