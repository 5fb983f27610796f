load("@rules_cc//cc:defs.bzl", "cc_library")

# Each is header-only or static, so that programs run without the environment.
package(default_visibility = ["//visibility:public"])

exports_files([
    "bin/mpirun",
    "bin/python",
    "fonts/DejaVuSans.ttf",
    "lib/libgcc_s.so.1",
    "lib/libstdc++.so.6",
])

[
    cc_library(
        name = name,
        srcs = {
            "cli11": ["cli11.cc"],
            "fmt": ["fmt.cc"],
            "png": ["lib/libpng16.a"],
            "zlib": ["lib/libz.a"],
        }.get(name, []),
        hdrs = glob(["include/" + name + "/**"]),
        defines = ["CLI11_COMPILE"] if name == "cli11" else [],
        includes = ["include/" + name],
        deps = [":zlib"] if name == "png" else [],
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
        "zlib",
    ]
]
