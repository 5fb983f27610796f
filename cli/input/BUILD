load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//cli:__subpackages__"])

cc_library(
    name = "queries",
    srcs = ["queries.cc"],
    hdrs = ["queries.h"],
    implementation_deps = [
        "//base:error",
        "//base:number",
        "//cli/output:report",
        "//densities:sample_statistics",
        "//io/terminal:option_values",
        "@deps//:fmt",
    ],
    deps = [
        "//cli:arguments",
        "//cli:fit",
        "//io:json",
    ],
)

cc_library(
    name = "new_rows",
    srcs = ["new_rows.cc"],
    hdrs = ["new_rows.h"],
    implementation_deps = [
        "//base:error",
        "//cli/output:report",
        "//io/csv",
    ],
    deps = [
        "//cli:arguments",
        "//cli:data",
        "//io:table",
    ],
)
