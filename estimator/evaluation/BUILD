load("//tools:rules.bzl", "condop_library")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

condop_library(
    name = "findings",
    hdrs = ["findings.h"],
    deps = [
        "//estimator/sampling:units",
        "//operators:univariate",
    ],
)

condop_library(
    name = "scorer",
    srcs = ["scorer.cc"],
    hdrs = ["scorer.h"],
    implementation_deps = ["//densities:sample_statistics"],
    deps = [
        ":findings",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "plug_in_forecast",
    srcs = ["plug_in_forecast.cc"],
    hdrs = ["plug_in_forecast.h"],
    implementation_deps = ["//densities:sample_statistics"],
    deps = [
        ":scorer",
        "//estimator:samples",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "folds",
    srcs = ["folds.cc"],
    hdrs = ["folds.h"],
    deps = ["//estimator/sampling:units"],
)

condop_library(
    name = "outcomes",
    srcs = ["outcomes.cc"],
    hdrs = ["outcomes.h"],
    implementation_deps = [
        ":plug_in_forecast",
        "//base:interrupt",
        "//base:parallel",
        "//base:random",
    ],
    deps = [
        ":scorer",
        "//estimator:conditional",
    ],
)

condop_library(
    name = "comparison",
    srcs = ["comparison.cc"],
    hdrs = ["comparison.h"],
    implementation_deps = ["@deps//:boost"],
    deps = [":findings"],
)

condop_library(
    name = "tally",
    srcs = ["tally.cc"],
    hdrs = ["tally.h"],
    implementation_deps = [
        ":comparison",
        "//base:parallel",
    ],
    deps = [
        ":findings",
        ":outcomes",
    ],
)

condop_library(
    name = "verdict",
    srcs = ["verdict.cc"],
    hdrs = ["verdict.h"],
    deps = [":findings"],
)

condop_library(
    name = "half_errors",
    srcs = ["half_errors.cc"],
    hdrs = ["half_errors.h"],
    implementation_deps = [
        "//base:parallel",
        "//base:random",
    ],
    deps = [
        "//estimator:conditional",
        "//estimator/sampling:units",
        "@deps//:eigen",
    ],
)
