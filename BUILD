exports_files([
    "LICENSE",
    "NOTICE",
    "environment.yml",
    "pyproject.toml",
])

filegroup(
    name = "licenses",
    srcs = glob(["licenses/*"]),
    visibility = ["//visibility:public"],
)

# The layers. A folder's libraries are visible only to the group named for it.

package_group(
    name = "programs",
    packages = [
        "//api/training",
        "//benchmarks/...",
        "//experiments/...",
        "//tools/fuzzing",
        "//verification/...",
    ],
)

package_group(
    name = "above_estimator",
    includes = [":programs"],
    packages = [
        "//api",
        "//cli/...",
        "//python/...",
    ],
)

# //neural links LibTorch, so only the programs see it.
package_group(
    name = "above_kernels",
    includes = [":above_estimator"],
    packages = [
        "//estimator/...",
        "//neural/...",
    ],
)

package_group(
    name = "above_operators",
    includes = [":above_kernels"],
    packages = ["//neural/kernels/..."],
)

package_group(
    name = "above_densities",
    includes = [":above_operators"],
    packages = ["//operators/..."],
)

package_group(
    name = "above_io",
    includes = [":above_densities"],
    packages = [
        "//densities/...",
        "//io/...",
    ],
)

package_group(
    name = "above_base",
    includes = [":above_io"],
    packages = ["//table"],
)
