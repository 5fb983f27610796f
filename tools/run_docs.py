"""Runs the sh, python and cpp examples of the README and docs/, in a copy of the checkout.

Training runs at smoke size. A block below a comment <!-- not run: REASON --> is passed over.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"(<!-- not run: [^\n]*-->\n)?```(sh|python|cpp)\n(.*?)```", re.DOTALL)
BUILD = """load("//tools:rules.bzl", "condop_binary")

[condop_binary(name = source[:-3], srcs = [source], deps = {}) for source in glob(["*.cc"])]
"""
DEPENDENCIES = [
    "//api:" + name
    for name in ("bands", "conditional_density", "filter", "runtime", "table", "table_model")
] + ["//api/training:" + name for name in ("families", "neural_operator")]


def copy_checkout(folder: Path) -> None:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)


def command(language: str, code: str, folder: Path) -> list[str]:
    if language == "python":
        return ["python", "-c", code]
    if language == "sh":
        smoke = re.sub(r"--preset (cpu|paper|fine_tune)\b", "--preset smoke", code)
        return ["bash", "-euo", "pipefail", "-c", smoke]
    includes, body = code.split("\n\n", 1)
    (folder / "snippet").mkdir(exist_ok=True)
    (folder / "snippet/BUILD").write_text(BUILD.format(DEPENDENCIES))
    (folder / "snippet/main.cc").write_text(f"{includes}\nint main() {{\n{body}}}\n")
    return ["tools/bazel", "run", "//snippet:main"]


def run_page(page: Path, folder: Path, environment: dict[str, str]) -> int:
    """Returns how many blocks ran. A Python block runs after the page's earlier ones."""
    count, earlier = 0, ""
    for skipped, language, code in BLOCK.findall(page.read_text()):
        if skipped:
            continue
        if language == "python":
            code = earlier = earlier + code
        print(f"--- {page.name}, block {count + 1}", flush=True)
        subprocess.run(command(language, code, folder), cwd=folder, env=environment, check=True)
        shutil.rmtree(folder / "snippet", ignore_errors=True)
        count += 1
    return count


def main() -> None:
    pages = [Path(name).resolve() for name in sys.argv[1:]] or sorted(ROOT.glob("docs/*/*.md"))
    with tempfile.TemporaryDirectory() as scratch:
        folder, venv = Path(scratch, "condop"), Path(scratch, "venv")
        copy_checkout(folder)
        # The package's dependencies are those of this interpreter. The README installs the package.
        subprocess.run([sys.executable, "-m", "venv", "--system-site-packages", venv], check=True)
        environment = os.environ | {
            "PATH": f"{venv}/bin:{os.environ['PATH']}",
            # A second toolchain would compile everything again.
            "CONDOP_ENVIRONMENT": "environment.yml",
            "MPLBACKEND": "agg",
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
        }
        try:
            ran = sum(run_page(page, folder, environment) for page in [ROOT / "README.md", *pages])
        finally:
            for workspace in (folder, folder / "examples/workspace"):
                subprocess.run([folder / "tools/bazel", "clean", "--expunge"], cwd=workspace)
    print(f"{ran} examples ran.")


if __name__ == "__main__":
    main()
