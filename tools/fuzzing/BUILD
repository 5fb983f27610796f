load("//tools:rules.bzl", "condop_binary")

# Only clang can link it: see tools/fuzz.
condop_binary(
    name = "fuzz_readers",
    srcs = ["fuzz_readers.cc"],
    tags = ["manual"],
    deps = [
        "//estimator:table_model",
        "//io:archive",
        "//io:table",
        "//io/arrays:npy",
        "//neural/kernels:model_file",
        "@deps//:fmt",
    ],
)
