load("@rules_cc//cc:defs.bzl", "cc_library")

# Each is header-only or static, so that programs run without the environment.
package(default_visibility = ["//visibility:public"])

exports_files(["fonts/DejaVuSans.ttf"])

[
    cc_library(
        name = name,
        hdrs = glob(["include/" + pattern]),
        defines = defines,
        includes = ["include"],
    )
    for name, pattern, defines in [
        ("boost", "boost/**", []),
        ("cli11", "CLI/**", []),
        ("doctest", "doctest/**", []),
        ("fast_float", "fast_float/**", []),
        ("fmt", "fmt/**", ["FMT_HEADER_ONLY"]),
        ("highway", "hwy/**", []),
        ("indicators", "indicators/**", []),
        ("json", "nlohmann/**", []),
        ("stb_truetype", "imstb_truetype.h", []),
    ]
]

cc_library(
    name = "eigen",
    hdrs = glob(["include/eigen3/**"]),
    includes = ["include/eigen3"],
)

cc_library(
    name = "png",
    srcs = [
        "lib/libpng16.a",
        "lib/libz.a",
    ],
    hdrs = glob(["include/png*.h"]),
    includes = ["include"],
)
