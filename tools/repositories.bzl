"""External repositories, all made from the pinned environment with no download."""

_PYTHON = "python3.13"

_HEADERS = {
    "boost": ["boost"],
    "cli11": ["CLI"],
    "doctest": ["doctest"],
    "eigen": ["eigen3/Eigen"],
    "fast_float": ["fast_float"],
    "fmt": ["fmt"],
    "highway": ["hwy"],
    "indicators": ["indicators"],
    "json": ["nlohmann"],
    "png": ["png.h", "pngconf.h", "pnglibconf.h"],
    "stb_truetype": ["imstb_truetype.h"],
    "zlib": ["zconf.h", "zlib.h"],
}

# fmt's functions are compiled once. conda-forge has them only as a shared library.
_FMT = """#include <fmt/format-inl.h>

template std::locale fmt::locale_ref::get<std::locale>() const;

namespace fmt::detail {
template auto dragonbox::to_decimal(float) noexcept -> dragonbox::decimal_fp<float>;
template auto dragonbox::to_decimal(double) noexcept -> dragonbox::decimal_fp<double>;
template auto thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template char decimal_point_impl(locale_ref);
}  // namespace fmt::detail
"""

def _files_impl(ctx):
    for path, text in ctx.attr.files.items():
        ctx.file(path, text, executable = False)

_files = repository_rule(implementation = _files_impl, attrs = {"files": attr.string_dict()})

def _forward(names):
    return "".join(["{0} = native.{0}\n".format(name) for name in names])

def _environment_impl(ctx):
    prefix = ctx.os.environ.get("CONDOP_ENV")
    if not prefix:
        fail("CONDOP_ENV is not set: run Bazel through tools/bazel.")
    for folder in ["lib", "fonts", "bin/mpirun", "bin/python"]:
        ctx.symlink(prefix + "/" + folder, folder)

    # A folder each, so that one library's include path does not reveal the others.
    for name, paths in _HEADERS.items():
        for path in paths:
            ctx.symlink(prefix + "/include/" + path, "include/" + name + "/" + path.split("/")[-1])
    ctx.file("fmt.cc", _FMT)

    # CLI11's functions too are compiled once, and not for each program.
    parts = sorted(["impl/" + path.basename for path in ctx.path(prefix + "/include/CLI/impl").readdir()])
    ctx.file("cli11.cc", "".join(["#include <CLI/%s>\n" % part for part in ["CLI.hpp"] + parts]))
    ctx.symlink(ctx.attr.build_file, "BUILD")

_environment = repository_rule(
    implementation = _environment_impl,
    attrs = {"build_file": attr.label()},
    environ = ["CONDOP_ENV"],
)

def _libtorch_impl(ctx):
    prefix = ctx.os.environ.get("LIBTORCH") or ctx.os.environ["CONDOP_ENV"]
    for folder in ["ATen", "c10", "torch"]:
        ctx.symlink(prefix + "/include/" + folder, "include/" + folder)
    pinned = ctx.os.environ["CONDOP_ENV"]
    for header in ["mpi.h", "mpi_portable_platform.h"]:
        ctx.symlink(pinned + "/include/" + header, "mpi/" + header)
    folders = {"%{lib}": prefix + "/lib", "%{pinned_lib}": pinned + "/lib"}
    ctx.template("BUILD", ctx.attr.build_file, folders, executable = False)

_libtorch = repository_rule(
    implementation = _libtorch_impl,
    attrs = {"build_file": attr.label()},
    environ = ["CONDOP_ENV", "LIBTORCH"],
)

def _python_impl(ctx):
    prefix = ctx.os.environ["CONDOP_ENV"]
    ctx.symlink("%s/include/%s" % (prefix, _PYTHON), "python")
    ctx.symlink("%s/lib/%s/site-packages/nanobind" % (prefix, _PYTHON), "nanobind")
    ctx.symlink(ctx.attr.build_file, "BUILD")

_python = repository_rule(
    implementation = _python_impl,
    attrs = {"build_file": attr.label()},
    environ = ["CONDOP_ENV"],
)

def condop_repositories(name = "condop"):
    """Declares @deps, @libtorch and @cpython, and the rule sets that Bazel would otherwise download.

    Args:
      name: Unused; Bazel's conventions ask for it.
    """
    stand_ins = {
        "bazel_skylib": {"BUILD": "", "bzl_library.bzl": "def bzl_library(**kwargs):\n    pass\n"},
        "rules_cc": {
            "cc/BUILD": "",
            "cc/defs.bzl": _forward([
                "cc_binary",
                "cc_import",
                "cc_library",
                "cc_proto_library",
                "cc_test",
                "cc_toolchain",
                "cc_toolchain_suite",
            ]),
        },
        "rules_python": {
            "python/BUILD": "",
            "python/defs.bzl": _forward(["py_binary", "py_library", "py_test"]),
        },
    }
    for repository, files in stand_ins.items():
        if not native.existing_rule(repository):
            _files(name = repository, files = files)
    _environment(name = "deps", build_file = Label("//tools:deps.BUILD"))
    _libtorch(name = "libtorch", build_file = Label("//tools:libtorch.BUILD"))
    _python(name = "cpython", build_file = Label("//tools:cpython.BUILD"))
