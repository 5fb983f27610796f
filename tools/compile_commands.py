"""Writes compile_commands.json, for clangd and clang-tidy, from Bazel's action graph."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GCC_ONLY = {"-fno-canonical-system-headers", "-Wno-free-nonheap-object"}


def bazel(*words: str) -> str:
    return subprocess.check_output([ROOT / "tools/bazel", *words], cwd=ROOT, text=True)


def main() -> None:
    query = 'mnemonic("CppCompile", //... + //tools/fuzzing:fuzz_readers)'
    actions = json.loads(bazel("aquery", "--output=jsonproto", query))
    external = f"{bazel('info', 'output_base').strip()}/external/"
    entries = {}
    for action in actions["actions"]:
        compiler, *words = action["arguments"]
        source = words[words.index("-c") + 1]
        if not (ROOT / source).is_file() or source.startswith("bazel-out"):
            continue
        # Clang reads the same standard library and C headers as the pinned GCC.
        prefix = Path(compiler).parent.parent
        toolchain = [
            "--target=x86_64-conda-linux-gnu",
            f"--gcc-toolchain={prefix}",
            f"--sysroot={prefix}/x86_64-conda-linux-gnu/sysroot",
        ]
        flags = [
            external + word.removeprefix("external/") if word.startswith("external/") else word
            for word in words
            if word not in GCC_ONLY
        ]
        entries[source] = {
            "directory": str(ROOT),
            "file": source,
            "arguments": ["clang++", *toolchain, *flags],
        }
    (ROOT / "compile_commands.json").write_text(json.dumps(list(entries.values()), indent=1))


if __name__ == "__main__":
    main()
