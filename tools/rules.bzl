"""Macros for the project's libraries, programs, tests and embedded files."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

_PRECOMPILED = Label("//tools:precompiled")
_INCLUDE = ["-include", "$(execpath %s)" % _PRECOMPILED]
_SPECS = Label("//tools:plain_specs")

# For a binary that needs only glibc, and holds no path of the machine that built it.
PORTABLE_INPUTS = [_SPECS]
PORTABLE_LINKOPTS = [
    "-specs=$(execpath %s)" % _SPECS,
    "-l:libstdc++.a",
    "-static-libgcc",
    "-Wl,--strip-debug",
]

def condop_library(name, copts = [], implementation_deps = [], **kwargs):
    """A cc_library that uses the precompiled header."""
    cc_library(
        name = name,
        copts = _INCLUDE + copts,
        additional_compiler_inputs = [_PRECOMPILED],
        implementation_deps = implementation_deps + [_PRECOMPILED],
        **kwargs
    )

def condop_binary(name, deps, portable = False, **kwargs):
    """A program.

    Args:
      name: The target's name.
      deps: Its libraries.
      portable: Link the C++ runtime in, so that only glibc is needed. Not with LibTorch.
      **kwargs: Passed to cc_binary.
    """
    cc_binary(
        name = name,
        additional_linker_inputs = PORTABLE_INPUTS if portable else [],
        copts = _INCLUDE,
        linkopts = (PORTABLE_LINKOPTS if portable else ["-lstdc++"]) + ["-pthread"],
        deps = deps + [_PRECOMPILED],
        **kwargs
    )

def condop_test(name, deps, srcs = None, size = "small", **kwargs):
    """A doctest program, by default from NAME.cc."""
    cc_test(
        name = name,
        size = size,
        srcs = srcs or [name + ".cc"],
        copts = _INCLUDE,
        linkopts = ["-lstdc++", "-pthread"],
        deps = deps + [_PRECOMPILED, Label("//tools/testing")],
        **kwargs
    )

def embed_file(name, src, function, **kwargs):
    """A library that defines `std::string_view FUNCTION()`, the bytes of a file.

    Args:
      name: The target's name.
      src: The file.
      function: The function's name in namespace `condop::embedded`.
      **kwargs: Passed to cc_library.
    """

    # The checksum makes the source, and so the object, change with the file.
    native.genrule(
        name = name + "_source",
        srcs = [src],
        outs = [name + ".cc"],
        cmd = """cat > $@ <<EOF
// $$(sha256sum < $<)
#include <string_view>
asm(R"(.pushsection .rodata
{0}_begin: .incbin "$<"
{0}_end:
.popsection)");
extern "C" [[gnu::visibility("hidden")]] const char {0}_begin[], {0}_end[];
namespace condop::embedded {{
std::string_view {0}() {{ return {{{0}_begin, {0}_end}}; }}
}}
EOF""".format(function),
    )
    cc_library(name = name, srcs = [name + ".cc"], additional_compiler_inputs = [src], **kwargs)
