#!/usr/bin/env python3
"""Starts one of the archive's programs on the PyTorch of the Python that runs this file."""

import importlib.metadata
import importlib.util
import os
import sys
from pathlib import Path


def main() -> None:
    root = Path(__file__).resolve().parent
    names = ["check", *sorted(p.name for p in (root / "bin").iterdir() if p.is_file())]
    if len(sys.argv) < 2 or sys.argv[1] not in names:
        sys.exit(f"usage: run PROGRAM [OPTIONS]\nPrograms: {', '.join(names)}")
    name, *options = sys.argv[1:]
    if name == "check":
        os.execv(sys.executable, [sys.executable, str(root / "check.py"), *options])

    # LibTorch keeps its binary interface only within a minor release.
    needed = (root / "torch_version").read_text().strip()
    torch = importlib.util.find_spec("torch")
    found = importlib.metadata.version("torch") if torch else "none"
    if torch is None or torch.origin is None or not found.startswith(needed + "."):
        sys.exit(
            f"run: this archive needs PyTorch {needed}, and {sys.executable} has {found}. "
            "Start it with another Python, or build it with LIBTORCH set to that PyTorch's folder."
        )
    # Under conda this is a link, and the libraries that it needs lie beside its target.
    library = (Path(torch.origin).parent / "lib/libtorch_cpu.so").resolve()
    folders = [str(library.parent), os.environ.get("LD_LIBRARY_PATH")]
    os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
    program = root / "bin" / name
    os.execv(program, [str(program), *options])


if __name__ == "__main__":
    main()
