load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "condop_test")

package(default_visibility = ["//:above_base"])

cc_library(
    name = "error",
    srcs = ["error.cc"],
    hdrs = ["error.h"],
    deps = ["@deps//:fmt"],
)

cc_library(
    name = "cores",
    srcs = ["cores.cc"],
    hdrs = ["cores.h"],
    linkopts = ["-ldl"],
)

cc_library(
    name = "parallel",
    srcs = ["parallel.cc"],
    hdrs = ["parallel.h"],
    implementation_deps = [
        ":cores",
        ":interrupt",
    ],
)

cc_library(
    name = "random",
    srcs = ["random.cc"],
    hdrs = ["random.h"],
    implementation_deps = ["@deps//:boost"],
)

condop_test(
    name = "base_test",
    deps = [
        ":cores",
        ":interrupt",
        ":parallel",
        ":random",
        ":sort",
    ],
)

cc_library(
    name = "memory",
    srcs = ["memory.cc"],
    hdrs = ["memory.h"],
)

cc_library(
    name = "version",
    hdrs = ["version.h"],
)

cc_library(
    name = "number",
    srcs = ["number.cc"],
    hdrs = ["number.h"],
    implementation_deps = ["@deps//:fast_float"],
)

cc_library(
    name = "interrupt",
    srcs = ["interrupt.cc"],
    hdrs = ["interrupt.h"],
)

cc_library(
    name = "sort",
    hdrs = ["sort.h"],
    deps = [
        ":interrupt",
        ":parallel",
        "@deps//:boost",
    ],
)
