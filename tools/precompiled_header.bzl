"""A precompiled header, made with the flags of every other C++ file."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")

# buildifier: disable=native-cc-common
# buildifier: disable=native-cc-info
def _precompiled_header_impl(ctx):
    toolchain = find_cpp_toolchain(ctx)
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
    )
    libraries = cc_common.merge_compilation_contexts(
        compilation_contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps],
    )
    action = {"action_name": "c++-compile", "feature_configuration": features}
    variables = cc_common.create_compile_variables(
        cc_toolchain = toolchain,
        feature_configuration = features,
        user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts,
        system_include_directories = depset(
            transitive = [libraries.system_includes, libraries.external_includes],
        ),
        use_pic = True,
    )

    # The compiler takes NAME.gch in place of NAME if its flags allow, and else this empty file.
    header = ctx.actions.declare_file(ctx.label.name + "_stub.h")
    compiled = ctx.actions.declare_file(header.basename + ".gch")
    ctx.actions.write(header, "")
    ctx.actions.run(
        executable = cc_common.get_tool_for_action(**action),
        arguments = cc_common.get_memory_inefficient_command_line(variables = variables, **action) +
                    ["-x", "c++-header", ctx.file.src.path, "-o", compiled.path],
        env = cc_common.get_environment_variables(variables = variables, **action),
        inputs = depset([ctx.file.src], transitive = [libraries.headers, toolchain.all_files]),
        outputs = [compiled],
        mnemonic = "CppPrecompile",
        use_default_shell_env = True,
    )
    context = cc_common.create_compilation_context(headers = depset([header, compiled]))
    return [DefaultInfo(files = depset([header])), CcInfo(compilation_context = context)]

precompiled_header = rule(
    implementation = _precompiled_header_impl,
    attrs = {
        "deps": attr.label_list(),
        "src": attr.label(allow_single_file = True),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
