load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//:above_io"])

condop_library(
    name = "table_header",
    srcs = ["table_header.cc"],
    hdrs = ["table_header.h"],
    implementation_deps = [
        "//base:error",
        "//base:number",
        "//table:cell",
        "//table:names",
    ],
    deps = [":csv"],
)

condop_library(
    name = "csv",
    srcs = ["csv.cc"],
    hdrs = ["csv.h"],
    implementation_deps = [
        "//base:error",
        "//base:number",
        "@deps//:boost",
        "@deps//:fmt",
    ],
)

condop_library(
    name = "table_file",
    srcs = ["table_file.cc"],
    hdrs = ["table_file.h"],
    implementation_deps = [
        "//base:error",
        "//io/terminal:progress",
        "//table:names",
    ],
    deps = [
        ":table_header",
        "//io:file",
        "//table:frame",
    ],
)
