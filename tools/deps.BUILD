load("@rules_cc//cc:defs.bzl", "cc_library")

# Each is header-only or static, so that programs run without the environment.
package(default_visibility = ["//visibility:public"])

exports_files([
    "bin/mpirun",
    "bin/python",
    "fonts/DejaVuSans.ttf",
])

[
    cc_library(
        name = name,
        srcs = [
            "lib/libpng16.a",
            "lib/libz.a",
        ] if name == "png" else [],
        hdrs = glob(["include/" + name + "/**"]),
        defines = ["FMT_HEADER_ONLY"] if name == "fmt" else [],
        includes = ["include/" + name],
    )
    for name in [
        "boost",
        "cli11",
        "doctest",
        "eigen",
        "fast_float",
        "fmt",
        "highway",
        "indicators",
        "json",
        "png",
        "stb_truetype",
    ]
]
