"""What pip calls to build the package. It only asks Bazel for //python:wheel."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    # pip's isolation would hide the packages of the pinned environment's Python.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["CONDOP_PYTHON"] = f"{sys.version_info.major}.{sys.version_info.minor}"
    # Nothing is left behind but the disk cache: no server, no outputs and no links to them.
    with tempfile.TemporaryDirectory() as outputs:
        bazel = [str(ROOT / "tools/bazel"), "--batch", f"--output_base={outputs}"]
        target = ["--experimental_convenience_symlinks=ignore", "//python:wheel"]
        path = subprocess.check_output(
            [*bazel, "run", *target, "--", os.path.abspath(wheel_directory)],
            cwd=ROOT,
            env=environment,
            text=True,
        )
    return Path(path.strip()).name
