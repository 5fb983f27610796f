load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "testing",
    testonly = True,
    srcs = ["testing.cc"],
    hdrs = ["testing.h"],
    visibility = ["//:__subpackages__"],
    deps = ["@deps//:doctest"],
)
