load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

cc_library(
    name = "method",
    srcs = ["method.cc"],
    hdrs = ["method.h"],
    implementation_deps = [
        "//base:error",
        "//estimator/learners:pooled_fit",
        "//operators:mixture",
    ],
    deps = [
        "//estimator:conditional",
        "//estimator/columns:copula",
        "//estimator/learners:pooled_conditional",
        "//estimator/operator:mixture_conditional",
    ],
)
