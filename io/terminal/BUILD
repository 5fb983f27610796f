load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//:above_io"])

cc_library(
    name = "option_values",
    srcs = ["option_values.cc"],
    hdrs = ["option_values.h"],
    implementation_deps = [
        "//base:error",
        "//base:number",
        "//io/csv",
    ],
)

cc_library(
    name = "text_table",
    srcs = ["text_table.cc"],
    hdrs = ["text_table.h"],
    implementation_deps = [
        "//base:number",
        "@deps//:fmt",
    ],
)

cc_library(
    name = "progress",
    srcs = ["progress.cc"],
    hdrs = ["progress.h"],
    implementation_deps = [
        "@deps//:fmt",
        "@deps//:indicators",
    ],
)

cc_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    implementation_deps = ["//base:error"],
    deps = ["@deps//:cli11"],
)

cc_library(
    name = "patient_progress",
    srcs = ["patient_progress.cc"],
    hdrs = ["patient_progress.h"],
    implementation_deps = [":progress"],
)
