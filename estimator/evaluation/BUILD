load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

cc_library(
    name = "baselines",
    srcs = ["baselines.cc"],
    hdrs = ["baselines.h"],
    implementation_deps = ["//densities:sample_statistics"],
    deps = [
        "//estimator:samples",
        "@deps//:eigen",
    ],
)
