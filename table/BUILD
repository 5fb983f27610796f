load("//tools:rules.bzl", "condop_library", "condop_test")

package(default_visibility = ["//:above_io"])

condop_library(
    name = "cell",
    srcs = ["cell.cc"],
    hdrs = ["cell.h"],
    implementation_deps = [
        ":time",
        "//base:number",
        "@deps//:boost",
        "@deps//:fmt",
    ],
)

condop_library(
    name = "column",
    srcs = ["column.cc"],
    hdrs = ["column.h"],
    implementation_deps = [
        ":time",
        "@deps//:fmt",
    ],
)

condop_library(
    name = "frame",
    srcs = ["frame.cc"],
    hdrs = ["frame.h"],
    implementation_deps = [
        ":level_encoder",
        ":names",
        "//base:error",
        "//base:interrupt",
        "//base:number",
    ],
    deps = [
        ":column",
        ":raw_column",
    ],
)

condop_library(
    name = "level_encoder",
    srcs = ["level_encoder.cc"],
    hdrs = ["level_encoder.h"],
    implementation_deps = [
        ":cell",
        ":column",
        ":time",
        "//base:number",
        "@deps//:boost",
        "@deps//:fmt",
    ],
)

condop_library(
    name = "names",
    srcs = ["names.cc"],
    hdrs = ["names.h"],
    implementation_deps = [
        ":cell",
        "//base:error",
        "//base:number",
        "@deps//:boost",
        "@deps//:fmt",
    ],
)

condop_library(
    name = "raw_column",
    srcs = ["raw_column.cc"],
    hdrs = ["raw_column.h"],
    implementation_deps = ["//base:number"],
    deps = [
        ":cell",
        ":column",
        "@deps//:boost",
    ],
)

condop_library(
    name = "schema",
    srcs = ["schema.cc"],
    hdrs = ["schema.h"],
    implementation_deps = [":level_encoder"],
    deps = [":frame"],
)

condop_library(
    name = "time",
    srcs = ["time.cc"],
    hdrs = ["time.h"],
    implementation_deps = ["@deps//:fmt"],
)

condop_test(
    name = "frame_test",
    deps = [
        ":frame",
        ":level_encoder",
        ":time",
        "//base:random",
        "@deps//:fmt",
    ],
)
