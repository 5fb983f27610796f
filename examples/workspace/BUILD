load("@rules_cc//cc:defs.bzl", "cc_test")

cc_test(
    name = "example",
    size = "small",
    srcs = ["example.cc"],
    linkopts = [
        "-lstdc++",
        "-pthread",
    ],
    deps = ["@condop//api:conditional_density"],
)
