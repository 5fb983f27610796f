load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = [
    "//:programs",
    "//cli:__pkg__",
    "//estimator:__subpackages__",
])

cc_library(
    name = "augmented_ensemble",
    srcs = ["augmented_ensemble.cc"],
    hdrs = ["augmented_ensemble.h"],
    implementation_deps = [
        "//densities:sample_statistics",
        "//operators:mixture",
    ],
    deps = [":log_density_spline"],
)

cc_library(
    name = "log_density_spline",
    srcs = ["log_density_spline.cc"],
    hdrs = ["log_density_spline.h"],
    implementation_deps = [":refinement"],
    deps = [
        "//estimator:pretrained",
        "//estimator/features:binning",
        "//estimator/features:spline",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "location_spline",
    srcs = ["location_spline.cc"],
    hdrs = ["location_spline.h"],
    implementation_deps = [
        "//base:parallel",
        "//estimator/features:plug_in",
        "//estimator/features:spline",
    ],
    deps = [
        "//estimator/features:binning",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "refinement",
    srcs = ["refinement.cc"],
    hdrs = ["refinement.h"],
    implementation_deps = ["//base:parallel"],
    deps = [
        "//estimator/features:binning",
        "@deps//:eigen",
    ],
)

cc_library(
    name = "mixture_conditional",
    srcs = ["mixture_conditional.cc"],
    hdrs = ["mixture_conditional.h"],
    implementation_deps = [
        "//densities:sample_statistics",
        "//operators:mixture",
    ],
    deps = [
        ":augmented_ensemble",
        ":location_spline",
        ":log_density_spline",
        "//estimator/columns:categories",
        "//estimator/columns:partition",
    ],
)
