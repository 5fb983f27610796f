load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//:above_io"])

cc_library(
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

cc_library(
    name = "safetensors",
    srcs = ["safetensors.cc"],
    hdrs = ["safetensors.h"],
    implementation_deps = [
        "//base:error",
        "//io:json",
    ],
)
