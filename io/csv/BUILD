load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//:above_io"])

cc_library(
    name = "table_header",
    srcs = ["table_header.cc"],
    hdrs = ["table_header.h"],
    implementation_deps = [
        "//base:error",
        "//base:number",
        "@deps//:boost",
        "@deps//:fmt",
    ],
    deps = [":csv"],
)

cc_library(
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
