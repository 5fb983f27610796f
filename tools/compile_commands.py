"""Writes compile_commands.json, for clangd and clang-tidy, from Bazel's action graph.

With a folder as its argument it writes there, and adds a precompiled header. That needs Clang.
"""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GCC_ONLY = {"-fno-canonical-system-headers", "-Wno-free-nonheap-object"}


def bazel(*words: str) -> str:
    return subprocess.check_output([ROOT / "tools/bazel", *words], cwd=ROOT, text=True)


def for_clang(arguments: list[str], external: str) -> list[str]:
    compiler, *words = arguments
    # Clang reads the same standard library and C headers as the pinned GCC.
    prefix = Path(compiler).parent.parent
    return [
        "clang++",
        "--no-default-config",
        "--target=x86_64-conda-linux-gnu",
        f"--gcc-toolchain={prefix}",
        f"--sysroot={prefix}/x86_64-conda-linux-gnu/sysroot",
        "-Wreserved-identifier",
        *(
            external + word.removeprefix("external/") if word.startswith("external/") else word
            for word in words
            if word not in GCC_ONLY
        ),
    ]


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT
    header = None if folder == ROOT else str(folder / "precompiled.pch")
    query = 'mnemonic("Cpp(C|Prec)ompile", //... + //tools/fuzzing:fuzz_readers)'
    actions = json.loads(bazel("aquery", "--output=jsonproto", query))["actions"]
    external = f"{bazel('info', 'output_base').strip()}/external/"
    entries = {}
    for action in actions:
        words = for_clang(action["arguments"], external)
        if action["mnemonic"] == "CppPrecompile":
            if header:
                flags = [word for word in words[1:-1] if word != "-c"]
                command = ["clang", "-c", "-fpch-instantiate-templates", *flags, header]
                subprocess.run(command, cwd=ROOT, check=True)
            continue
        source = words[words.index("-c") + 1]
        if not (ROOT / source).is_file() or source.startswith("bazel-out"):
            continue
        if "-include" in words:
            # In place of GCC's. OpenMP changes the language, so the header would not fit.
            at, fits = words.index("-include"), not any("openmp" in word for word in words)
            words[at : at + 2] = ["-include-pch", header] if header and fits else []
        entries[source] = {"directory": str(ROOT), "file": source, "arguments": words}
    (folder / "compile_commands.json").write_text(json.dumps(list(entries.values()), indent=1))


if __name__ == "__main__":
    main()
