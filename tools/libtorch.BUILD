load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "libtorch",
    hdrs = glob(["include/**/*.h"]),
    includes = [
        "include",
        "include/torch/csrc/api/include",
    ],
    linkopts = [
        "-L%{lib}",
        "-Wl,-rpath,%{lib}",
        "-ltorch",
        "-ltorch_cpu",
        "-lc10",
    ],
    visibility = ["//visibility:public"],
    deps = ["@deps//:fmt"],
)
