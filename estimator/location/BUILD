load("//tools:rules.bzl", "condop_library", "condop_test")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

condop_library(
    name = "level_effects",
    srcs = ["level_effects.cc"],
    hdrs = ["level_effects.h"],
    implementation_deps = ["//base:sort"],
    deps = [
        ":shrinkage",
        ":term",
    ],
)

condop_library(
    name = "location_scale",
    srcs = ["location_scale.cc"],
    hdrs = ["location_scale.h"],
    implementation_deps = [
        "//base:error",
        "//base:parallel",
        "//estimator/features:warp",
    ],
    deps = [
        ":surface",
        "//operators:univariate",
    ],
)

condop_library(
    name = "shrinkage",
    srcs = ["shrinkage.cc"],
    hdrs = ["shrinkage.h"],
    deps = ["@deps//:eigen"],
)

condop_library(
    name = "smoothing_spline",
    srcs = ["smoothing_spline.cc"],
    hdrs = ["smoothing_spline.h"],
    implementation_deps = [
        "//base:error",
        "//base:sort",
        "//estimator/features:warp",
        "@deps//:eigen",
    ],
    deps = [":term"],
)

condop_library(
    name = "surface",
    srcs = ["surface.cc"],
    hdrs = ["surface.h"],
    implementation_deps = [
        "//base:error",
        "//base:interrupt",
        "//estimator/columns:categories",
    ],
    deps = [
        ":given_transform",
        ":level_effects",
        ":smoothing_spline",
        "//estimator:samples",
    ],
)

condop_library(
    name = "term",
    hdrs = ["term.h"],
    deps = ["@deps//:eigen"],
)

condop_test(
    name = "location_test",
    deps = [
        ":given_transform",
        ":location_scale",
        "//base:random",
    ],
)

condop_library(
    name = "given_transform",
    srcs = ["given_transform.cc"],
    hdrs = ["given_transform.h"],
    deps = [":smoothing_spline"],
)
