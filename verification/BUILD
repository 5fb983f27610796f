load("//tools:rules.bzl", "condop_binary", "condop_test")

condop_binary(
    name = "bounds",
    srcs = ["bounds.cc"],
    portable = True,
    deps = [
        "//base:error",
        "//base:parallel",
        "//densities:joint_file",
        "//io/terminal:option_values",
        "//io/terminal:program",
        "//verification/conditioning_paper:limit_statements",
        "//verification/conditioning_paper:statements",
        "//verification/conditioning_paper:user_pair",
        "//verification/harness:report_options",
    ],
)

condop_test(
    name = "bounds_test",
    data = [":bounds"],
    deps = [
        "//io:file",
        "//io/arrays:npy",
        "//verification/conditioning_paper:families",
        "//verification/harness:inequality",
        "//verification/harness:limit",
    ],
)

condop_test(
    name = "mutation_test",
    deps = [
        "//densities:norms",
        "//verification/conditioning_paper:statements",
    ],
)

condop_binary(
    name = "graph_measures",
    srcs = ["graph_measures.cc"],
    deps = [
        "//base:parallel",
        "//io/terminal:program",
        "//neural:compute",
        "//verification/graph_paper:graph_statements",
        "//verification/harness:report_options",
    ],
)

condop_test(
    name = "graph_measures_test",
    data = [":graph_measures"],
    deps = [
        "//io:file",
        "//io:json",
        "//verification/harness:claim",
    ],
)
