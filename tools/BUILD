load(":precompiled_header.bzl", "precompiled_header")

precompiled_header(
    name = "precompiled",
    src = "precompiled.h",
    visibility = ["//visibility:public"],
    deps = [
        "@deps//:eigen",
        "@deps//:fmt",
        "@deps//:json",
    ],
)
