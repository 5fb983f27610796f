load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//:above_io"])

condop_library(
    name = "option_values",
    srcs = ["option_values.cc"],
    hdrs = ["option_values.h"],
    implementation_deps = [
        "//base:error",
        "//base:number",
        "//io/csv",
    ],
)

condop_library(
    name = "text_table",
    srcs = ["text_table.cc"],
    hdrs = ["text_table.h"],
    implementation_deps = [
        "//base:number",
        "@deps//:fmt",
    ],
)

condop_library(
    name = "progress",
    srcs = ["progress.cc"],
    hdrs = ["progress.h"],
    implementation_deps = [
        "@deps//:fmt",
        "@deps//:indicators",
    ],
)

condop_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    implementation_deps = ["//base:error"],
    deps = ["@deps//:cli11"],
)

condop_library(
    name = "patient_progress",
    srcs = ["patient_progress.cc"],
    hdrs = ["patient_progress.h"],
    implementation_deps = [":progress"],
)
