load("//tools:rules.bzl", "condop_library", "condop_test", "embed_file")

package(default_visibility = ["//:above_io"])

embed_file(
    name = "font_bytes",
    src = "@deps//:fonts/DejaVuSans.ttf",
    function = "Font",
)

condop_library(
    name = "outline",
    srcs = ["outline.cc"],
    hdrs = ["outline.h"],
    implementation_deps = [
        ":font_bytes",
        "@deps//:boost",
        "@deps//:stb_truetype",
    ],
    deps = [":drawing"],
)

condop_library(
    name = "drawing",
    hdrs = ["drawing.h"],
)

condop_library(
    name = "figure",
    srcs = ["figure.cc"],
    hdrs = ["figure.h"],
    implementation_deps = [
        ":outline",
        ":png",
        ":svg",
        "//base:error",
        "//io:file",
    ],
    deps = [
        ":drawing",
        ":scale",
    ],
)

condop_library(
    name = "png",
    srcs = ["png.cc"],
    hdrs = ["png.h"],
    implementation_deps = [
        ":outline",
        "@deps//:png",
    ],
    deps = [":drawing"],
)

condop_library(
    name = "scale",
    srcs = ["scale.cc"],
    hdrs = ["scale.h"],
    implementation_deps = [
        "//base:error",
        "//table:time",
        "@deps//:boost",
    ],
)

condop_library(
    name = "svg",
    srcs = ["svg.cc"],
    hdrs = ["svg.h"],
    implementation_deps = [
        ":outline",
        ":png",
        "@deps//:boost",
        "@deps//:fmt",
    ],
    deps = [":drawing"],
)

condop_test(
    name = "plot_test",
    deps = [
        ":figure",
        ":outline",
        ":png",
        ":svg",
        "@deps//:png",
    ],
)
