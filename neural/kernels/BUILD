load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//:above_kernels"])

cc_library(
    name = "basis",
    srcs = ["basis.cc"],
    hdrs = ["basis.h"],
)

cc_library(
    name = "architecture",
    srcs = ["architecture.cc"],
    hdrs = ["architecture.h"],
    implementation_deps = ["//base:error"],
    deps = [
        ":basis",
        "//io:json",
    ],
)

cc_library(
    name = "model_file",
    srcs = ["model_file.cc"],
    hdrs = ["model_file.h"],
    implementation_deps = ["//base:error"],
    deps = [
        ":architecture",
        "//io:json",
        "//io:safetensors",
    ],
)

cc_library(
    name = "simd",
    srcs = ["simd.cc"],
    hdrs = ["simd.h"],
    implementation_deps = ["@deps//:highway"],
)

cc_library(
    name = "runtime",
    srcs = ["runtime.cc"],
    hdrs = ["runtime.h"],
    implementation_deps = [
        ":model_file",
        "//base:error",
        "//base:parallel",
    ],
    deps = [
        ":architecture",
        ":simd",
        "//io:safetensors",
    ],
)
