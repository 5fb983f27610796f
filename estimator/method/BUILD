load("//tools:rules.bzl", "condop_library", "condop_test")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

condop_library(
    name = "exposure",
    srcs = ["exposure.cc"],
    hdrs = ["exposure.h"],
    implementation_deps = [
        "//base:error",
        "//operators:mixture",
        "@deps//:boost",
    ],
    deps = [
        "//estimator/location:surface",
        "//operators:univariate",
    ],
)

condop_library(
    name = "made_up_tables",
    testonly = True,
    hdrs = ["made_up_tables.h"],
    deps = [
        "//base:random",
        "//estimator:samples",
    ],
)

condop_library(
    name = "method",
    srcs = ["method.cc"],
    hdrs = ["method.h"],
    implementation_deps = [
        ":misfit",
        "//base:error",
        "//estimator/learners:pooled_fit",
        "//estimator/operator:direct_fit",
        "//operators:mixture",
    ],
    deps = [
        ":exposure",
        "//estimator:conditional",
        "//estimator:options",
        "//estimator/columns:copula",
        "//estimator/learners:pooled_conditional",
        "//estimator/operator:direct_conditional",
    ],
)

condop_library(
    name = "misfit",
    srcs = ["misfit.cc"],
    hdrs = ["misfit.h"],
    implementation_deps = [
        "//base:random",
        "//base:sort",
    ],
    deps = ["//estimator/operator:direct_fit"],
)

condop_test(
    name = "peers_test",
    size = "medium",
    deps = [
        ":made_up_tables",
        ":method",
        "@deps//:eigen",
    ],
)

condop_test(
    name = "values_test",
    size = "medium",
    deps = [
        ":made_up_tables",
        ":method",
    ],
)
