load("//tools:rules.bzl", "condop_library")

condop_library(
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
