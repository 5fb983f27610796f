import os
import subprocess
import sys
from pathlib import Path

import pytest

FIT = """import numpy as np
given = np.linspace(0, 1, 200)
median = condop.ConditionalDensity().fit(given, 2 * given).quantile(0.5, given=0.5)
assert abs(median - 1) < 0.01
"""
BINARIES = ["cli/condop", "python/condop/_core.abi3.so"]


def test_the_light_environment_has_the_same_pins_and_no_training():
    light, whole = (
        {line for line in Path(name).read_text().splitlines() if line.startswith("  - ")}
        for name in ("tools/light-environment.yml", "environment.yml")
    )
    assert light < whole
    assert not any("torch" in line or "mpi" in line for line in light)


@pytest.mark.parametrize("binary", BINARIES)
def test_needs_only_glibc(binary):
    lines = subprocess.check_output(["ldd", binary], text=True).splitlines()
    names = {os.path.basename(line.split()[0]).split(".")[0] for line in lines}
    glibc = {"linux-vdso", "ld-linux-x86-64", "libc", "libdl", "libm", "libpthread"}
    assert {"libc"} <= names <= glibc


@pytest.mark.parametrize("binary", BINARIES)
def test_holds_no_path_of_the_builder(binary):
    content = Path(binary).read_bytes()
    for path in (os.fsencode(Path(sys.prefix).name), b"/home/", b"/execroot/"):
        assert content.find(path) == -1, path


@pytest.mark.parametrize("imports", ["torch, condop", "condop, torch"])
def test_works_beside_pytorch(imports):
    product = "assert (torch.ones(300, 300) @ torch.ones(300, 300)).mean() == 300\n"
    script = f"import {imports}\n{product}{FIT}{product}"
    subprocess.run([sys.executable, "-c", script], cwd="python", check=True)
