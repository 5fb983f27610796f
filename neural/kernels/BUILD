load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//:above_kernels"])

condop_library(
    name = "basis",
    srcs = ["basis.cc"],
    hdrs = ["basis.h"],
    implementation_deps = ["//io/arrays:safetensors"],
)

condop_library(
    name = "architecture",
    srcs = ["architecture.cc"],
    hdrs = ["architecture.h"],
    implementation_deps = [
        "//base:error",
        "//io/arrays:safetensors",
    ],
    deps = [
        ":basis",
        "//io:json",
    ],
)

condop_library(
    name = "model_file",
    srcs = ["model_file.cc"],
    hdrs = ["model_file.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:fmt",
    ],
    deps = [
        ":architecture",
        "//io:json",
        "//io/arrays:safetensors",
    ],
)

condop_library(
    name = "simd",
    srcs = ["simd.cc"],
    hdrs = ["simd.h"],
    implementation_deps = ["@deps//:highway"],
)

condop_library(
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
        ":pass",
        ":simd",
        "//io/arrays:safetensors",
    ],
)

condop_library(
    name = "pass",
    srcs = [
        "pass.cc",
        "pass_backward.cc",
        "pass_forward.cc",
    ],
    hdrs = ["pass.h"],
    implementation_deps = [
        "//base:parallel",
        "//io/arrays:safetensors",
        "@deps//:fmt",
    ],
    deps = [
        ":geometry",
        ":integral",
        ":pointwise",
    ],
)

condop_library(
    name = "buffer",
    srcs = ["buffer.cc"],
    hdrs = ["buffer.h"],
    implementation_deps = ["//base:memory"],
)

condop_library(
    name = "geometry",
    srcs = ["geometry.cc"],
    hdrs = ["geometry.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:fmt",
    ],
    deps = [":architecture"],
)

condop_library(
    name = "integral",
    srcs = ["integral.cc"],
    hdrs = ["integral.h"],
    implementation_deps = [
        "//base:parallel",
        "//io/arrays:safetensors",
    ],
    deps = [
        ":buffer",
        ":geometry",
        ":simd",
    ],
)

condop_library(
    name = "pointwise",
    srcs = ["pointwise.cc"],
    hdrs = ["pointwise.h"],
    implementation_deps = [
        "//io/arrays:safetensors",
        "@deps//:fmt",
    ],
    deps = [
        ":architecture",
        ":buffer",
        ":simd",
    ],
)

condop_library(
    name = "initial",
    srcs = ["initial.cc"],
    hdrs = ["initial.h"],
    implementation_deps = ["//base:random"],
    deps = [
        ":architecture",
        "//io/arrays:safetensors",
    ],
)

condop_library(
    name = "attention",
    srcs = ["attention.cc"],
    hdrs = ["attention.h"],
    implementation_deps = [
        ":buffer",
        "//base:parallel",
    ],
    deps = [":simd"],
)

condop_library(
    name = "units",
    srcs = ["units.cc"],
    hdrs = ["units.h"],
    implementation_deps = ["//base:error"],
    deps = [
        "//io:json",
        "//io/arrays:safetensors",
        "@deps//:eigen",
    ],
)
