load("//tools:rules.bzl", "condop_library", "condop_test")

package(default_visibility = [
    "//:above_estimator",
    "//estimator:__subpackages__",
])

condop_library(
    name = "pretrained",
    srcs = ["pretrained.cc"],
    hdrs = ["pretrained.h"],
    implementation_deps = [
        "//base:error",
        "//base:parallel",
        "//estimator/weights:model_bytes",
        "//estimator/weights:model_of_two_bytes",
        "//io:file",
        "//neural/kernels:runtime",
        "@deps//:boost",
    ],
    deps = [
        "//estimator/features:feature_spec",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "conditional_density",
    srcs = ["conditional_density.cc"],
    hdrs = ["conditional_density.h"],
    implementation_deps = [
        "//base:error",
        "//base:interrupt",
        "//estimator/sampling:local_weights",
        "//estimator/sampling:repeats",
    ],
    deps = [
        ":conditional",
        ":options",
        "//estimator/columns:support",
        "//estimator/method",
    ],
)

condop_test(
    name = "estimator_test",
    deps = [
        ":conditional_density",
        "//base:random",
        "@deps//:boost",
    ],
)

condop_library(
    name = "samples",
    srcs = ["samples.cc"],
    hdrs = ["samples.h"],
    implementation_deps = [
        "//base:error",
        "//base:interrupt",
        "//base:random",
        "//base:sort",
        "@deps//:boost",
    ],
)

condop_library(
    name = "bands",
    srcs = ["bands.cc"],
    hdrs = ["bands.h"],
    implementation_deps = [
        "//base:error",
        "//base:parallel",
        "//densities:sample_statistics",
    ],
    deps = [
        ":conditional_density",
        "//estimator/evaluation:half_errors",
        "//estimator/sampling:units",
    ],
)

condop_library(
    name = "diagnostics",
    srcs = ["diagnostics.cc"],
    hdrs = ["diagnostics.h"],
    implementation_deps = [
        "//base:error",
        "//estimator/evaluation:folds",
        "//estimator/evaluation:tally",
        "//estimator/evaluation:verdict",
    ],
    deps = [
        ":conditional_density",
        "//estimator/evaluation:findings",
    ],
)

condop_test(
    name = "hard_inputs_test",
    deps = [
        ":conditional_density",
        "//base:random",
    ],
)

condop_test(
    name = "random_tables_test",
    size = "medium",
    deps = [
        ":conditional_density",
        "//base:random",
    ],
)

condop_test(
    name = "trust_test",
    size = "medium",
    deps = [
        ":bands",
        ":diagnostics",
        "//base:random",
        "@deps//:eigen",
    ],
)

condop_library(
    name = "answer",
    srcs = ["answer.cc"],
    hdrs = ["answer.h"],
    implementation_deps = ["//densities:sample_statistics"],
    deps = [
        ":bands",
        "//operators:univariate",
    ],
)

condop_library(
    name = "conditional",
    hdrs = ["conditional.h"],
    deps = [
        ":samples",
        "//operators:univariate",
    ],
)

condop_library(
    name = "density_map",
    srcs = ["density_map.cc"],
    hdrs = ["density_map.h"],
    implementation_deps = [
        "//base:parallel",
        "//densities:sample_statistics",
        "//estimator/tables:typical_points",
        "@deps//:fmt",
    ],
    deps = [
        ":table_model",
        "//io/plot:drawing",
        "//io/plot:scale",
    ],
)

condop_library(
    name = "description",
    srcs = ["description.cc"],
    hdrs = ["description.h"],
    implementation_deps = ["@deps//:fmt"],
    deps = [
        ":table_model",
        "//io:json",
    ],
)

condop_library(
    name = "check_report",
    srcs = ["check_report.cc"],
    hdrs = ["check_report.h"],
    implementation_deps = [
        ":description",
        "//base:version",
        "@deps//:fmt",
    ],
    deps = [
        ":table_model",
        "//io:json",
    ],
)

condop_library(
    name = "fit_options",
    srcs = ["fit_options.cc"],
    hdrs = ["fit_options.h"],
    implementation_deps = ["//table:names"],
    deps = [
        ":options",
        "//table:frame",
    ],
)

condop_library(
    name = "options",
    srcs = ["options.cc"],
    hdrs = ["options.h"],
    implementation_deps = ["//base:error"],
    deps = [
        ":pretrained",
        "//estimator/columns:partition",
    ],
)

condop_library(
    name = "interpolation",
    srcs = ["interpolation.cc"],
    hdrs = ["interpolation.h"],
    implementation_deps = [
        "//base:interrupt",
        "//base:parallel",
        "//base:sort",
        "@deps//:eigen",
    ],
    deps = [
        ":queries",
        "//estimator/operator:tail_balance",
    ],
)

condop_library(
    name = "queries",
    srcs = ["queries.cc"],
    hdrs = ["queries.h"],
    implementation_deps = [
        "//base:parallel",
        "//base:sort",
    ],
    deps = [":samples"],
)

condop_library(
    name = "table_model",
    srcs = [
        "table_model.cc",
        "table_summaries.cc",
    ],
    hdrs = ["table_model.h"],
    implementation_deps = [
        ":interpolation",
        "//base:error",
        "//base:interrupt",
        "//base:lazy",
        "//base:parallel",
        "//estimator/tables:default_givens",
        "//estimator/tables:typical_points",
        "//io:file",
        "//io/terminal:patient_progress",
        "//table:names",
    ],
    deps = [
        ":answer",
        ":diagnostics",
        ":fit_options",
        ":queries",
        "//base:random",
        "//estimator/tables:fit_file",
        "//estimator/tables:rows",
    ],
)

condop_test(
    name = "table_model_test",
    data = glob(["testdata/*"]),
    deps = [
        ":density_map",
        ":table_model",
        "//io:archive",
        "//io:file",
        "@deps//:fmt",
    ],
)

condop_test(
    name = "queries_test",
    deps = [
        ":interpolation",
        ":table_model",
        "//estimator/operator:log_pool",
    ],
)

condop_test(
    name = "many_givens_test",
    size = "medium",
    deps = [
        ":table_model",
        "//base:random",
    ],
)

condop_library(
    name = "filter",
    srcs = ["filter.cc"],
    hdrs = ["filter.h"],
    implementation_deps = [
        ":conditional_density",
        "//base:error",
        "//base:parallel",
        "//densities:normals",
        "//estimator/assimilation:ensemble_conditional",
        "//estimator/assimilation:likelihood_table",
    ],
    deps = [
        "//base:random",
        "//estimator/assimilation:observation",
        "@deps//:eigen",
    ],
)

condop_test(
    name = "filter_test",
    deps = [
        ":filter",
        "//densities:normals",
    ],
)

condop_library(
    name = "joint_model",
    srcs = ["joint_model.cc"],
    hdrs = ["joint_model.h"],
    implementation_deps = [
        "//base:error",
        "//base:interrupt",
        "//base:lazy",
        "//estimator/tables:default_givens",
        "//io:file",
        "//table:names",
    ],
    deps = [":table_model"],
)

condop_library(
    name = "joint_check",
    srcs = ["joint_check.cc"],
    hdrs = ["joint_check.h"],
    implementation_deps = [
        ":check_report",
        "//base:error",
        "//base:version",
        "//densities:sample_statistics",
        "//estimator/evaluation:comparison",
        "//estimator/evaluation:folds",
        "//estimator/evaluation:verdict",
        "@deps//:boost",
        "@deps//:eigen",
        "@deps//:fmt",
    ],
    deps = [
        ":joint_model",
        "//io:json",
    ],
)

condop_test(
    name = "joint_model_test",
    size = "medium",
    data = glob(["testdata/*"]),
    deps = [
        ":joint_check",
        ":joint_model",
    ],
)
