load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

cc_library(
    name = "log_density_spline",
    srcs = ["log_density_spline.cc"],
    hdrs = ["log_density_spline.h"],
    implementation_deps = [
        ":refinement",
        "//base:error",
        "@deps//:eigen",
    ],
    deps = [
        "//estimator:pretrained",
        "//estimator/features:histograms",
        "//estimator/features:spline",
    ],
)

cc_library(
    name = "location_spline",
    srcs = ["location_spline.cc"],
    hdrs = ["location_spline.h"],
    implementation_deps = [
        "//base:error",
        "//base:parallel",
        "//estimator/features:plug_in",
        "//estimator/features:spline",
        "@deps//:eigen",
    ],
    deps = ["//estimator/features:binning"],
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
        "//base:error",
        "//densities:sample_statistics",
        "//operators:mixture",
    ],
    deps = [
        ":tasks",
        "//estimator:conditional",
    ],
)

cc_library(
    name = "tasks",
    srcs = ["tasks.cc"],
    hdrs = ["tasks.h"],
    implementation_deps = [
        "//base:error",
        "//densities:sample_statistics",
    ],
    deps = [
        ":location_spline",
        ":log_density_spline",
        "//estimator:options",
        "//estimator/columns:categories",
    ],
)
