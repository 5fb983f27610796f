load("//tools:rules.bzl", "condop_library", "condop_test")

package(default_visibility = ["//:above_densities"])

condop_library(
    name = "field",
    srcs = ["field.cc"],
    hdrs = ["field.h"],
    implementation_deps = ["//base:error"],
    deps = [
        ":grid",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "gaussian_mixture",
    srcs = ["gaussian_mixture.cc"],
    hdrs = ["gaussian_mixture.h"],
    implementation_deps = ["//base:error"],
    deps = [
        ":field",
        "//base:random",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "grid",
    srcs = ["grid.cc"],
    hdrs = ["grid.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:boost",
    ],
    deps = ["@deps//:eigen"],
)

condop_library(
    name = "holder",
    srcs = ["holder.cc"],
    hdrs = ["holder.h"],
    implementation_deps = ["//base:error"],
    deps = [":field"],
)

condop_library(
    name = "kde",
    srcs = ["kde.cc"],
    hdrs = ["kde.h"],
    implementation_deps = [
        ":convolve",
        "//base:error",
    ],
    deps = [
        ":field",
        ":gaussian_mixture",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "marginals",
    srcs = ["marginals.cc"],
    hdrs = ["marginals.h"],
    implementation_deps = ["//base:error"],
    deps = [
        ":field",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "norms",
    srcs = ["norms.cc"],
    hdrs = ["norms.h"],
    implementation_deps = [":holder"],
    deps = [
        ":field",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "sample_statistics",
    srcs = ["sample_statistics.cc"],
    hdrs = ["sample_statistics.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:boost",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "joint_file",
    srcs = ["joint_file.cc"],
    hdrs = ["joint_file.h"],
    implementation_deps = [
        "//base:error",
        "//io:file",
        "@deps//:fmt",
    ],
    deps = [
        ":field",
        "//io/arrays:npy",
    ],
)

condop_test(
    name = "grid_test",
    deps = [
        ":grid",
        ":holder",
        ":joint_file",
        ":marginals",
        ":norms",
        "//base:random",
        "//io:file",
        "//io/arrays:npy",
    ],
)

condop_test(
    name = "mixture_test",
    deps = [
        ":gaussian_mixture",
        ":kde",
        ":marginals",
        ":mixture_fit",
        ":norms",
        ":sample_statistics",
    ],
)

condop_library(
    name = "convolve",
    srcs = ["convolve.cc"],
    hdrs = ["convolve.h"],
    implementation_deps = [":field"],
    deps = ["@deps//:eigen"],
)

condop_library(
    name = "mixture_fit",
    srcs = ["mixture_fit.cc"],
    hdrs = ["mixture_fit.h"],
    implementation_deps = ["//base:error"],
    deps = [
        ":gaussian_mixture",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "measure",
    srcs = ["measure.cc"],
    hdrs = ["measure.h"],
    implementation_deps = ["//base:error"],
    deps = [
        ":grid",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "scattered",
    srcs = ["scattered.cc"],
    hdrs = ["scattered.h"],
    implementation_deps = ["//base:error"],
    deps = ["@deps//:eigen"],
)

condop_library(
    name = "sobolev",
    srcs = ["sobolev.cc"],
    hdrs = ["sobolev.h"],
    implementation_deps = ["//base:error"],
    deps = [
        ":grid",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "wasserstein",
    srcs = ["wasserstein.cc"],
    hdrs = ["wasserstein.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:boost",
    ],
    deps = [":measure"],
)

condop_test(
    name = "measure_test",
    deps = [
        ":measure",
        ":scattered",
        ":sobolev",
        ":wasserstein",
        "//base:random",
    ],
)

condop_library(
    name = "normals",
    hdrs = ["normals.h"],
    deps = [
        "//base:random",
        "@deps//:eigen",
    ],
)
