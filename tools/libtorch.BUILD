load("@rules_cc//cc:defs.bzl", "cc_library")

exports_files(["include/torch/headeronly/version.h"])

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

# The headers alone: the library is loaded at run time, from the pinned folder.
# That folder has a LibTorch too, so the chosen one must come first in the search path.
cc_library(
    name = "mpi",
    hdrs = glob(["mpi/*.h"]),
    includes = ["mpi"],
    linkopts = [
        "-ldl",
        "-Wl,-rpath,%{lib}:%{pinned_lib}",
    ],
    visibility = ["//visibility:public"],
)
