load("//tools:rules.bzl", "condop_library", "condop_test")

package(default_visibility = ["//:above_base"])

condop_library(
    name = "error",
    srcs = ["error.cc"],
    hdrs = ["error.h"],
    deps = ["@deps//:fmt"],
)

condop_library(
    name = "cores",
    srcs = ["cores.cc"],
    hdrs = ["cores.h"],
    linkopts = ["-ldl"],
)

condop_library(
    name = "parallel",
    srcs = ["parallel.cc"],
    hdrs = ["parallel.h"],
    implementation_deps = [
        ":cores",
        ":interrupt",
    ],
)

condop_library(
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

condop_library(
    name = "memory",
    srcs = ["memory.cc"],
    hdrs = ["memory.h"],
)

condop_library(
    name = "version",
    hdrs = ["version.h"],
)

condop_library(
    name = "number",
    srcs = ["number.cc"],
    hdrs = ["number.h"],
    implementation_deps = ["@deps//:fast_float"],
)

condop_library(
    name = "interrupt",
    srcs = ["interrupt.cc"],
    hdrs = ["interrupt.h"],
)

condop_library(
    name = "sort",
    hdrs = ["sort.h"],
    deps = [
        ":interrupt",
        ":parallel",
        "@deps//:boost",
    ],
)

condop_library(
    name = "lazy",
    hdrs = ["lazy.h"],
)
