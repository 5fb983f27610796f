load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "condop_test")

package(default_visibility = [
    "//:above_estimator",
    "//estimator:__subpackages__",
])

cc_library(
    name = "pretrained",
    srcs = ["pretrained.cc"],
    hdrs = ["pretrained.h"],
    implementation_deps = [
        "//base:error",
        "//estimator/weights:model_bytes",
        "//estimator/weights:model_of_two_bytes",
        "//io:file",
        "//neural/kernels:runtime",
        "@deps//:boost",
    ],
    deps = [
        "//estimator/features:feature_spec",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "conditional_density",
    srcs = ["conditional_density.cc"],
    hdrs = ["conditional_density.h"],
    implementation_deps = [
        "//base:error",
        "@deps//:boost",
    ],
    deps = [
        "//estimator/columns:given_values",
        "//estimator/operator:mixture_conditional",
    ],
)

condop_test(
    name = "estimator_test",
    deps = [
        ":conditional_density",
        "//base:random",
        "@deps//:boost",
    ],
)

cc_library(
    name = "samples",
    srcs = ["samples.cc"],
    hdrs = ["samples.h"],
    implementation_deps = [
        "//base:parallel",
        "//base:random",
        "@deps//:boost",
    ],
)

cc_library(
    name = "bands",
    srcs = ["bands.cc"],
    hdrs = ["bands.h"],
    implementation_deps = [
        "//base:error",
        "//base:parallel",
        "@deps//:boost",
    ],
    deps = [":conditional_density"],
)

cc_library(
    name = "diagnostics",
    srcs = ["diagnostics.cc"],
    hdrs = ["diagnostics.h"],
    implementation_deps = [
        "//base:error",
        "//base:parallel",
        "//base:random",
        "//estimator/evaluation:baselines",
    ],
    deps = [":conditional_density"],
)

cc_library(
    name = "distinct",
    srcs = ["distinct.cc"],
    hdrs = ["distinct.h"],
    implementation_deps = ["//base:parallel"],
    deps = [":samples"],
)

condop_test(
    name = "hard_inputs_test",
    deps = [
        ":conditional_density",
        "//base:random",
    ],
)

condop_test(
    name = "random_tables_test",
    deps = [
        ":conditional_density",
        "//base:random",
    ],
)

condop_test(
    name = "trust_test",
    deps = [
        ":bands",
        ":diagnostics",
        "//base:random",
    ],
)
