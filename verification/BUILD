load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:rules.bzl", "condop_binary", "condop_test")

condop_binary(
    name = "bounds",
    srcs = ["bounds.cc"],
    portable = True,
    deps = [
        ":limit_statements",
        ":report_options",
        ":statements",
        ":user_pair",
        "//base:error",
        "//base:parallel",
        "//densities:joint_file",
        "//io:option_values",
        "//io:program",
    ],
)

cc_library(
    name = "statements",
    srcs = [
        "stability_statements.cc",
        "truncation_statements.cc",
    ],
    hdrs = ["statements.h"],
    implementation_deps = [
        ":families",
        "//densities:norms",
        "//operators:condition",
        "//operators:mollify",
        "//operators:truncation_bounds",
        "@deps//:fmt",
    ],
    deps = [":inequality"],
)

cc_library(
    name = "limit_statements",
    srcs = [
        "continuity_limits.cc",
        "mollifier_limits.cc",
    ],
    hdrs = ["limit_statements.h"],
    implementation_deps = [
        ":families",
        ":unit_box",
        "//densities:norms",
        "//operators:condition",
        "//operators:mollify",
        "//operators:truncation_bounds",
    ],
    deps = [":limit"],
)

condop_test(
    name = "bounds_test",
    data = [":bounds"],
    deps = [
        ":families",
        ":inequality",
        ":limit",
        "//io:file",
        "//io:npy",
    ],
)

cc_library(
    name = "cases",
    srcs = ["cases.cc"],
    hdrs = ["cases.h"],
    implementation_deps = [
        "//densities:gaussian_mixture",
        "//densities:marginals",
        "//operators:mollify",
        "@deps//:fmt",
    ],
    deps = [
        "//base:random",
        "//densities:field",
        "//io:json",
        "//operators:truncation",
    ],
)

cc_library(
    name = "families",
    srcs = ["families.cc"],
    hdrs = ["families.h"],
    implementation_deps = ["//densities:marginals"],
    deps = [":cases"],
)

cc_library(
    name = "inequality",
    srcs = ["inequality.cc"],
    hdrs = ["inequality.h"],
    implementation_deps = ["@deps//:fmt"],
    deps = [
        ":cases",
        ":report",
        "//operators:bounds",
    ],
)

cc_library(
    name = "limit",
    srcs = ["limit.cc"],
    hdrs = ["limit.h"],
    implementation_deps = [
        "@deps//:boost",
        "@deps//:fmt",
    ],
    deps = [":report"],
)

cc_library(
    name = "report",
    srcs = ["report.cc"],
    hdrs = ["report.h"],
    implementation_deps = [
        "//base:parallel",
        "//io:text_table",
        "@deps//:fmt",
    ],
    deps = [
        "//io:json",
        "//io/plot:figure",
    ],
)

cc_library(
    name = "unit_box",
    hdrs = ["unit_box.h"],
    deps = [
        "//densities:field",
        "//densities:marginals",
    ],
)

cc_library(
    name = "user_pair",
    srcs = ["user_pair.cc"],
    hdrs = ["user_pair.h"],
    implementation_deps = [
        "//operators:pair_bounds",
        "@deps//:fmt",
    ],
    deps = [
        ":report",
        "//densities:field",
        "//densities:marginals",
    ],
)

cc_library(
    name = "graph_statements",
    srcs = [
        "attention_claims.cc",
        "regulariser_claims.cc",
        "transport_claims.cc",
    ],
    hdrs = ["graph_statements.h"],
    implementation_deps = [
        "//densities:kde",
        "//densities:wasserstein",
        "//neural:graph_transformer",
        "//neural:layers",
        "//operators:condition",
        "//operators:graph_measure",
        "//operators:patches",
        "//operators:tikhonov",
        "@deps//:eigen",
        "@libtorch",
    ],
    deps = [
        ":claim",
        ":limit",
    ],
)

cc_library(
    name = "claim",
    srcs = ["claim.cc"],
    hdrs = ["claim.h"],
    implementation_deps = ["@deps//:fmt"],
    deps = [
        ":report",
        "//base:random",
        "//operators:bounds",
    ],
)

cc_library(
    name = "report_options",
    srcs = ["report_options.cc"],
    hdrs = ["report_options.h"],
    implementation_deps = [
        "//io:option_values",
        "@deps//:fmt",
    ],
    deps = [
        ":report",
        "@deps//:cli11",
    ],
)

condop_binary(
    name = "graph_measures",
    srcs = ["graph_measures.cc"],
    deps = [
        ":graph_statements",
        ":report_options",
        "//base:parallel",
        "//io:program",
        "//neural:compute",
    ],
)

condop_test(
    name = "graph_measures_test",
    data = [":graph_measures"],
    deps = [
        ":claim",
        "//io:file",
        "//io:json",
    ],
)

# Only clang can link it: see tools/fuzz.
condop_binary(
    name = "fuzz_readers",
    srcs = ["fuzz_readers.cc"],
    tags = ["manual"],
    deps = [
        "//io:npy",
        "//io:table",
        "//neural/kernels:model_file",
        "@deps//:fmt",
    ],
)
