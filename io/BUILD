load("//tools:rules.bzl", "condop_library", "condop_test")

package(default_visibility = ["//:above_io"])

condop_library(
    name = "file",
    srcs = ["file.cc"],
    hdrs = ["file.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:boost",
    ],
)

condop_library(
    name = "json",
    srcs = ["json.cc"],
    hdrs = ["json.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:fmt",
    ],
    deps = ["@deps//:json"],
)

condop_library(
    name = "table",
    srcs = ["table.cc"],
    hdrs = ["table.h"],
    implementation_deps = [
        "//base:error",
        "//table:names",
    ],
    deps = [
        "//io/csv:table_file",
        "//table:frame",
    ],
)

condop_test(
    name = "formats_test",
    deps = [
        ":file",
        ":json",
        "//io/arrays:npy",
        "//io/arrays:safetensors",
    ],
)

condop_test(
    name = "table_test",
    deps = [
        ":file",
        ":table",
        "//base:number",
        "//base:random",
        "//io/csv",
        "//io/csv:table_file",
    ],
)

condop_library(
    name = "archive",
    srcs = ["archive.cc"],
    hdrs = ["archive.h"],
    implementation_deps = [
        "@deps//:eigen",
        "@deps//:zlib",
    ],
    deps = ["//base:error"],
)
