load("//tools:rules.bzl", "condop_library")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

condop_library(
    name = "direct_conditional",
    srcs = ["direct_conditional.cc"],
    hdrs = ["direct_conditional.h"],
    implementation_deps = [
        ":log_pool",
        "//base:error",
    ],
    deps = [
        ":mixture_conditional",
        ":tail_balance",
        "//estimator/location:location_scale",
    ],
)

condop_library(
    name = "direct_fit",
    srcs = ["direct_fit.cc"],
    hdrs = ["direct_fit.h"],
    implementation_deps = [
        ":tasks",
        "//base:error",
        "//base:parallel",
    ],
    deps = [
        ":direct_conditional",
        ":row_scorer",
        "//estimator:options",
    ],
)

condop_library(
    name = "earlier_parts",
    srcs = ["earlier_parts.cc"],
    hdrs = ["earlier_parts.h"],
    implementation_deps = [
        "//base:error",
        "//estimator/features:spline",
    ],
    deps = ["//estimator/features:binning"],
)

condop_library(
    name = "hard_edges",
    srcs = ["hard_edges.cc"],
    hdrs = ["hard_edges.h"],
    deps = [
        "//estimator/features:binning",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "log_density_spline",
    srcs = ["log_density_spline.cc"],
    hdrs = ["log_density_spline.h"],
    implementation_deps = [
        ":hard_edges",
        ":refinement",
        "//base:error",
        "//neural/kernels:simd",
        "@deps//:eigen",
    ],
    deps = [
        "//estimator:pretrained",
        "//estimator/features:histograms",
        "//estimator/features:spline",
    ],
)

condop_library(
    name = "log_pool",
    srcs = ["log_pool.cc"],
    hdrs = ["log_pool.h"],
    implementation_deps = [
        "//neural/kernels:simd",
        "//operators:mixture",
        "@deps//:eigen",
    ],
    deps = ["//operators:univariate"],
)

condop_library(
    name = "mixture_conditional",
    srcs = ["mixture_conditional.cc"],
    hdrs = ["mixture_conditional.h"],
    implementation_deps = [
        "//base:error",
        "//operators:mixture",
    ],
    deps = [
        ":earlier_parts",
        ":log_density_spline",
        "//estimator:conditional",
        "//estimator/columns:categories",
        "//estimator/columns:partition",
    ],
)

condop_library(
    name = "refinement",
    srcs = ["refinement.cc"],
    hdrs = ["refinement.h"],
    implementation_deps = ["//base:parallel"],
    deps = [
        "//estimator/features:binning",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "row_scorer",
    srcs = ["row_scorer.cc"],
    hdrs = ["row_scorer.h"],
    implementation_deps = ["//neural/kernels:simd"],
    deps = [
        ":mixture_conditional",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "tail_balance",
    srcs = ["tail_balance.cc"],
    hdrs = ["tail_balance.h"],
    implementation_deps = [
        "//base:parallel",
        "//base:sort",
        "//neural/kernels:simd",
        "//operators:mixture",
        "@deps//:boost",
        "@deps//:eigen",
    ],
    deps = ["//operators:univariate"],
)

condop_library(
    name = "tasks",
    srcs = ["tasks.cc"],
    hdrs = ["tasks.h"],
    deps = [
        "//estimator:options",
        "//estimator/columns:categories",
        "//estimator/features:histograms",
        "//estimator/location:location_scale",
    ],
)
