"""Packs the built files as a wheel, and prints its path. Bazel runs it among those files."""

import argparse
import os
import subprocess
import tempfile
import tomllib
from pathlib import Path

from wheel.wheelfile import WheelFile


def metadata(version: str) -> str:
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    lines = [
        "Metadata-Version: 2.4",
        f"Name: {project['name']}",
        f"Version: {version}",
        f"Summary: {project['description']}",
        f"License-Expression: {project['license']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {name}" for name in project["dependencies"]),
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join(lines) + "\n\n" + Path("README.md").read_text()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python_version")
    parser.add_argument("folder")
    arguments = parser.parse_args()
    folder = Path(os.environ.get("BUILD_WORKING_DIRECTORY", "."), arguments.folder)
    folder.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output(["cli/condop", "--version"], text=True).split()[1]
    python = "cp" + arguments.python_version.replace(".", "")
    # The pinned sysroot is glibc 2.28, and nothing else is linked dynamically.
    stem, tag = f"condop-{version}", f"{python}-{python}-manylinux_2_28_x86_64"
    name = f"{stem}-{tag}.whl"

    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        with WheelFile(Path(scratch, name), "w") as wheel:
            for path in sorted(Path("python/condop").iterdir()):
                if path.is_file():
                    wheel.write(path, f"condop/{path.name}")
            wheel.write("cli/condop", f"{stem}.data/scripts/condop")
            for notice in ("LICENSE", "NOTICE"):
                wheel.write(notice, f"{stem}.dist-info/licenses/{notice}")
            wheel.writestr(f"{stem}.dist-info/METADATA", metadata(version))
            wheel.writestr(
                f"{stem}.dist-info/WHEEL",
                f"Wheel-Version: 1.0\nGenerator: condop\nRoot-Is-Purelib: false\nTag: {tag}\n",
            )
        Path(scratch, name).replace(folder / name)
    print(folder / name)


if __name__ == "__main__":
    main()
