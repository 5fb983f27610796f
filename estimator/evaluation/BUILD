load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

cc_library(
    name = "findings",
    hdrs = ["findings.h"],
    deps = [
        "//estimator/sampling:units",
        "//operators:univariate",
    ],
)

cc_library(
    name = "scorer",
    srcs = ["scorer.cc"],
    hdrs = ["scorer.h"],
    implementation_deps = ["//densities:sample_statistics"],
    deps = [
        ":findings",
        "@deps//:eigen",
    ],
)

cc_library(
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

cc_library(
    name = "folds",
    srcs = ["folds.cc"],
    hdrs = ["folds.h"],
    deps = ["//estimator/sampling:units"],
)

cc_library(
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

cc_library(
    name = "comparison",
    srcs = ["comparison.cc"],
    hdrs = ["comparison.h"],
    implementation_deps = ["@deps//:boost"],
    deps = [":findings"],
)

cc_library(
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

cc_library(
    name = "verdict",
    srcs = ["verdict.cc"],
    hdrs = ["verdict.h"],
    deps = [":findings"],
)

cc_library(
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
