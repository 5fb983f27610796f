load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "condop_test")

package(default_visibility = ["//:above_io"])

cc_library(
    name = "file",
    srcs = ["file.cc"],
    hdrs = ["file.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:boost",
    ],
)

cc_library(
    name = "json",
    srcs = ["json.cc"],
    hdrs = ["json.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:fmt",
    ],
    deps = ["@deps//:json"],
)

cc_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    implementation_deps = ["//base:error"],
    deps = ["@deps//:cli11"],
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
    name = "safetensors",
    srcs = ["safetensors.cc"],
    hdrs = ["safetensors.h"],
    implementation_deps = [
        ":json",
        "//base:error",
    ],
)

cc_library(
    name = "csv",
    srcs = ["csv.cc"],
    hdrs = ["csv.h"],
    implementation_deps = [
        ":number",
        "//base:error",
        "@deps//:boost",
        "@deps//:fmt",
    ],
)

cc_library(
    name = "npy",
    srcs = ["npy.cc"],
    hdrs = ["npy.h"],
    implementation_deps = [
        ":file",
        ":number",
        "//base:error",
        "@deps//:fmt",
    ],
)

cc_library(
    name = "number",
    srcs = ["number.cc"],
    hdrs = ["number.h"],
    implementation_deps = ["@deps//:fast_float"],
)

cc_library(
    name = "table",
    srcs = ["table.cc"],
    hdrs = ["table.h"],
    implementation_deps = [
        ":progress",
        "//base:error",
    ],
    deps = [
        ":cell_reader",
        ":file",
        ":table_header",
    ],
)

cc_library(
    name = "table_header",
    srcs = ["table_header.cc"],
    hdrs = ["table_header.h"],
    implementation_deps = [
        ":number",
        "//base:error",
        "@deps//:boost",
        "@deps//:fmt",
    ],
    deps = [":csv"],
)

cc_library(
    name = "text_table",
    srcs = ["text_table.cc"],
    hdrs = ["text_table.h"],
    implementation_deps = [
        ":number",
        "@deps//:fmt",
    ],
)

condop_test(
    name = "formats_test",
    deps = [
        ":file",
        ":json",
        ":npy",
        ":safetensors",
    ],
)

condop_test(
    name = "table_test",
    deps = [
        ":csv",
        ":file",
        ":number",
        ":table",
        "//base:random",
    ],
)

cc_library(
    name = "option_values",
    srcs = ["option_values.cc"],
    hdrs = ["option_values.h"],
    implementation_deps = [
        ":csv",
        ":number",
        "//base:error",
    ],
)

cc_library(
    name = "cell_reader",
    srcs = ["cell_reader.cc"],
    hdrs = ["cell_reader.h"],
    implementation_deps = [
        ":number",
        "//base:error",
        "@deps//:boost",
    ],
)
