load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "testing",
    testonly = True,
    srcs = [
        "shell.cc",
        "testing.cc",
    ],
    hdrs = [
        "shell.h",
        "testing.h",
    ],
    visibility = ["//:__subpackages__"],
    deps = ["@deps//:doctest"],
)
