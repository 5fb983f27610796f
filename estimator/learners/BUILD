load("//tools:rules.bzl", "condop_library", "condop_test")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

condop_library(
    name = "additive_model",
    srcs = ["additive_model.cc"],
    hdrs = ["additive_model.h"],
    implementation_deps = [
        "//base:error",
        "//base:interrupt",
        "@deps//:eigen",
    ],
    deps = [
        ":matrix",
        ":training_set",
    ],
)

condop_library(
    name = "forest",
    srcs = ["forest.cc"],
    hdrs = ["forest.h"],
    implementation_deps = [
        ":pool",
        "//base:error",
        "//base:parallel",
        "//base:random",
    ],
    deps = [
        ":matrix",
        ":training_set",
    ],
)

condop_library(
    name = "input_encoder",
    srcs = ["input_encoder.cc"],
    hdrs = ["input_encoder.h"],
    implementation_deps = [
        "//base:error",
        "//base:parallel",
        "//densities:sample_statistics",
        "//estimator/columns:categories",
        "//estimator/location:level_effects",
        "@deps//:eigen",
    ],
    deps = [
        ":matrix",
        "//estimator:samples",
    ],
)

condop_library(
    name = "matrix",
    hdrs = ["matrix.h"],
    deps = [
        "//neural/kernels:simd",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "mixture_network",
    srcs = ["mixture_network.cc"],
    hdrs = ["mixture_network.h"],
    implementation_deps = ["//base:error"],
    deps = [
        ":matrix",
        "//base:random",
    ],
)

condop_library(
    name = "network_ensemble",
    srcs = ["network_ensemble.cc"],
    hdrs = ["network_ensemble.h"],
    implementation_deps = [
        "//base:interrupt",
        "//base:parallel",
        "@deps//:eigen",
    ],
    deps = [
        ":mixture_network",
        ":training_set",
    ],
)

condop_library(
    name = "pool",
    srcs = ["pool.cc"],
    hdrs = ["pool.h"],
    implementation_deps = ["//base:parallel"],
    deps = [
        ":matrix",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "pooled_conditional",
    srcs = ["pooled_conditional.cc"],
    hdrs = ["pooled_conditional.h"],
    implementation_deps = [
        ":pool",
        "//base:error",
        "//operators:mixture",
    ],
    deps = [
        ":additive_model",
        ":forest",
        ":input_encoder",
        ":mixture_network",
        ":summary_lattice",
        "//estimator/operator:direct_conditional",
    ],
)

condop_library(
    name = "pooled_fit",
    srcs = ["pooled_fit.cc"],
    hdrs = ["pooled_fit.h"],
    implementation_deps = [
        ":pool",
        ":selection",
        "//base:parallel",
        "//estimator/operator:direct_fit",
    ],
    deps = [
        ":pooled_conditional",
        "//estimator:options",
    ],
)

condop_library(
    name = "selection",
    srcs = ["selection.cc"],
    hdrs = ["selection.h"],
    implementation_deps = ["//base:parallel"],
    deps = [":network_ensemble"],
)

condop_library(
    name = "summary_lattice",
    srcs = ["summary_lattice.cc"],
    hdrs = ["summary_lattice.h"],
    implementation_deps = ["//neural/kernels:simd"],
    deps = [
        "//base:lazy",
        "//estimator/operator:log_density_spline",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "target_grid",
    srcs = ["target_grid.cc"],
    hdrs = ["target_grid.h"],
    implementation_deps = ["//base:error"],
    deps = [
        "//operators:univariate",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "target_scale",
    srcs = ["target_scale.cc"],
    hdrs = ["target_scale.h"],
    implementation_deps = [
        "//densities:sample_statistics",
        "//estimator/operator:mixture_conditional",
        "@deps//:boost",
    ],
    deps = [
        ":target_grid",
        "//estimator:conditional",
        "//estimator:options",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "training_set",
    hdrs = ["training_set.h"],
    deps = [
        ":target_scale",
        "@deps//:eigen",
    ],
)

condop_test(
    name = "learners_test",
    deps = [
        ":forest",
        ":mixture_network",
        ":pool",
        ":summary_lattice",
    ],
)
