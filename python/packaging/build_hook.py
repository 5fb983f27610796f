"""Hatchling's hook, which has Bazel build the program and the extension."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The stable ABI of Python 3.12, on the pinned sysroot. Only glibc is linked dynamically.
TAG = "cp312-abi3-manylinux_2_28_x86_64"
PROGRAM, EXTENSION = "cli/condop", "python/condop/_core.abi3.so"


def build(root: Path, folder: Path) -> None:
    """Leaves both files in `folder`, and nothing else behind but the toolchain and its cache."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = {
            "CONDOP_ENVIRONMENT": "tools/light-environment.yml",
            "CONDA_PKGS_DIRS": f"{scratch}/downloads",
            **os.environ,
        }
        bazel = [str(root / "tools/bazel"), "--batch", f"--output_base={scratch}/outputs"]
        targets = ["//cli:condop", "//python:condop/_core.abi3.so"]
        command = [*bazel, "build", f"--symlink_prefix={scratch}/", *targets]
        subprocess.run(command, cwd=root, env=environment, check=True)
        for path in (PROGRAM, EXTENSION):
            Path(shutil.copyfile(Path(scratch, "bin", path), folder / Path(path).name)).chmod(0o755)


class BazelHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        root, folder = Path(self.root), Path(self.folder.name)
        build(root, folder)
        extension = folder / Path(EXTENSION).name
        if version == "editable":
            # A new file, since a running Python may have the old one mapped.
            (root / EXTENSION).unlink(missing_ok=True)
            shutil.copy(extension, root / EXTENSION)
        else:
            build_data["force_include"][str(extension)] = f"condop/{extension.name}"
        build_data["shared_scripts"][str(folder / "condop")] = "condop"
        build_data.update(tag=TAG, pure_python=False)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
