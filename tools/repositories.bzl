"""External repositories, all made from the pinned environment with no download."""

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
}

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
    for folder in ["lib", "fonts"]:
        ctx.symlink(prefix + "/" + folder, folder)

    # A folder each, so that one library's include path does not reveal the others.
    for name, paths in _HEADERS.items():
        for path in paths:
            ctx.symlink(prefix + "/include/" + path, "include/" + name + "/" + path.split("/")[-1])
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
    ctx.template("BUILD", ctx.attr.build_file, {"%{lib}": prefix + "/lib"}, executable = False)

_libtorch = repository_rule(
    implementation = _libtorch_impl,
    attrs = {"build_file": attr.label()},
    environ = ["CONDOP_ENV", "LIBTORCH"],
)

def condop_repositories(name = "condop"):
    """Declares @deps and @libtorch, and the rule sets that Bazel would otherwise download.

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
