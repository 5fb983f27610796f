import os
import subprocess
import sys

import pytest

FIT = """import numpy as np
given = np.linspace(0, 1, 200)
median = condop.ConditionalDensity().fit(given, 2 * given).quantile(0.5, given=0.5)
assert abs(median - 1) < 0.01
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pack = [sys.executable, "python/packaging/make_wheel.py", "3.13", folder]
    wheel = subprocess.check_output(pack, text=True).strip()
    install = ["install", "--no-index", "--no-deps", "--target", folder / "site", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    return folder / "site"


def test_the_wheel_has_the_command_the_stubs_and_one_version(installed):
    words = subprocess.check_output([installed / "bin/condop", "--version"], text=True).split()
    assert (installed / f"condop-{words[1]}.dist-info").is_dir()
    assert {"_core.pyi", "py.typed"} <= set(os.listdir(installed / "condop"))


def test_the_extension_needs_only_glibc(installed):
    lines = subprocess.check_output(["ldd", installed / "condop/_core.so"], text=True).splitlines()
    names = {os.path.basename(line.split()[0]).split(".")[0] for line in lines}
    glibc = {"linux-vdso", "ld-linux-x86-64", "libc", "libdl", "libm", "libpthread"}
    assert {"libc"} <= names <= glibc


@pytest.mark.parametrize("imports", ["torch, condop", "condop, torch"])
def test_works_beside_pytorch(installed, imports):
    product = "assert (torch.ones(300, 300) @ torch.ones(300, 300)).mean() == 300\n"
    script = f"import {imports}\n{product}{FIT}{product}"
    subprocess.run([sys.executable, "-c", script], cwd=installed, check=True)
