load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//:programs"])

# The programs are declared in //experiments, so that they keep their paths.
exports_files([
    "clouds.cc",
    "functions.cc",
])

condop_library(
    name = "user_program",
    srcs = ["user_program.cc"],
    hdrs = ["user_program.h"],
    implementation_deps = [
        "//base:error",
        "//experiments/harness:run_list",
        "//experiments/harness:run_options",
        "//io:file",
    ],
    deps = [
        "//experiments/harness:learning",
        "//experiments/harness:results",
        "//io/arrays:npy",
    ],
)

condop_library(
    name = "user_data",
    srcs = ["user_data.cc"],
    hdrs = ["user_data.h"],
    implementation_deps = [
        "//base:error",
        "//experiments/harness:fields",
        "//io:file",
        "@deps//:boost",
        "@deps//:fmt",
    ],
    deps = [
        "//experiments/harness:learning",
        "//experiments/harness:results",
        "//io/arrays:npy",
        "//neural/kernels:units",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "cloud_files",
    srcs = ["cloud_files.cc"],
    hdrs = ["cloud_files.h"],
    implementation_deps = [
        ":user_data",
        "//base:error",
        "@deps//:fmt",
    ],
    deps = [
        ":user_program",
        "//io:json",
        "//io/arrays:npy",
        "@deps//:eigen",
    ],
)
