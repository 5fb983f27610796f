load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "nanobind",
    srcs = ["nanobind/src/nb_combined.cpp"],
    hdrs = glob([
        "nanobind/ext/robin_map/include/**",
        "nanobind/include/**",
        "python/**/*.h",
    ]),
    copts = [
        "-fno-strict-aliasing",
        "-fvisibility=hidden",
    ],
    # The stable ABI, so that one extension serves Python 3.12 and later.
    defines = ["Py_LIMITED_API=0x030C0000"],
    includes = [
        "nanobind/ext/robin_map/include",
        "nanobind/include",
        "python",
    ],
    textual_hdrs = glob(["nanobind/src/*"]),
    visibility = ["//visibility:public"],
)
