load("//tools:rules.bzl", "condop_library")

package(default_visibility = ["//:programs"])

# The programs are declared in //experiments, so that they keep their paths.
exports_files([
    "graph_conditioning.cc",
    "poisson.cc",
    "teacher.cc",
])

condop_library(
    name = "torus",
    srcs = ["torus.cc"],
    hdrs = ["torus.h"],
    implementation_deps = [
        "//base:error",
        "//experiments/harness:fields",
        "//neural/kernels:initial",
    ],
    deps = [
        "//base:random",
        "//io:json",
        "//neural/kernels:runtime",
        "@deps//:eigen",
    ],
)
