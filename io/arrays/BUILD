load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//:above_io"])

condop_library(
    name = "npy",
    srcs = ["npy.cc"],
    hdrs = ["npy.h"],
    implementation_deps = [
        "//base:error",
        "//base:number",
        "//io:file",
        "@deps//:eigen",
        "@deps//:fmt",
    ],
)

condop_library(
    name = "safetensors",
    srcs = ["safetensors.cc"],
    hdrs = ["safetensors.h"],
    implementation_deps = [
        "//base:error",
        "//io:json",
    ],
)
