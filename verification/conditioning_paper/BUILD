load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//verification:__subpackages__"])

condop_library(
    name = "user_pair",
    srcs = ["user_pair.cc"],
    hdrs = ["user_pair.h"],
    implementation_deps = [
        "//operators:pair_bounds",
        "@deps//:fmt",
    ],
    deps = [
        "//densities:field",
        "//densities:marginals",
        "//verification/harness:report",
    ],
)

condop_library(
    name = "unit_box",
    hdrs = ["unit_box.h"],
    deps = [
        "//densities:field",
        "//densities:marginals",
    ],
)

condop_library(
    name = "families",
    srcs = ["families.cc"],
    hdrs = ["families.h"],
    implementation_deps = ["//densities:marginals"],
    deps = ["//verification/harness:cases"],
)

condop_library(
    name = "limit_statements",
    srcs = [
        "continuity_limits.cc",
        "mollifier_limits.cc",
        "whole_space_limit.cc",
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
    deps = ["//verification/harness:limit"],
)

condop_library(
    name = "statements",
    srcs = [
        "stability_statements.cc",
        "truncation_statements.cc",
    ],
    hdrs = [
        "bound_functions.h",
        "statements.h",
    ],
    implementation_deps = [
        ":families",
        "//densities:norms",
        "//operators:condition",
        "//operators:mollify",
    ],
    deps = [
        "//operators:bounds",
        "//operators:truncation_bounds",
        "//verification/harness:inequality",
    ],
)
