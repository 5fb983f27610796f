load("//tools:rules.bzl", "condop_library")

package(default_visibility = [
    "//:programs",
    "//estimator:__subpackages__",
])

condop_library(
    name = "fit_file",
    srcs = ["fit_file.cc"],
    hdrs = ["fit_file.h"],
    implementation_deps = [
        "//base:error",
        "//io:archive",
        "//io:file",
    ],
    deps = [
        "//estimator:conditional_density",
        "//table:schema",
    ],
)

condop_library(
    name = "rows",
    srcs = ["rows.cc"],
    hdrs = ["rows.h"],
    implementation_deps = [
        "//base:error",
        "//estimator:conditional_density",
        "//estimator/columns:categories",
        "//table:level_encoder",
        "//table:names",
        "@deps//:boost",
        "@deps//:fmt",
    ],
    deps = [
        "//estimator:fit_options",
        "//estimator:samples",
        "//table:schema",
    ],
)

condop_library(
    name = "typical_points",
    srcs = ["typical_points.cc"],
    hdrs = ["typical_points.h"],
    implementation_deps = ["//base:sort"],
    deps = ["//estimator:conditional_density"],
)

condop_library(
    name = "default_givens",
    srcs = ["default_givens.cc"],
    hdrs = ["default_givens.h"],
    implementation_deps = [
        "//base:error",
        "//estimator/columns:categories",
        "//table:names",
        "@deps//:boost",
        "@deps//:fmt",
    ],
    deps = ["//estimator:fit_options"],
)
