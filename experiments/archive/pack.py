"""Packs the training programs into an archive that needs only an installed PyTorch."""

import argparse
import re
import shutil
import struct
import subprocess
import tarfile
import tempfile
from pathlib import Path

SHT_DYNAMIC, DT_RPATH, DT_RUNPATH = 6, 15, 29
SEARCH_PATH = b"$ORIGIN/../lib\0"


def relocate(program: Path) -> None:
    """Replaces the builder's folders, in an ELF file's search path, by the archive's own."""
    elf = bytearray(program.read_bytes())
    table, size, count = struct.unpack_from("<Q10xHH", elf, 0x28)
    sections = [struct.unpack_from("<4xI16xQQI", elf, table + i * size) for i in range(count)]
    _, start, length, link = next(s for s in sections if s[0] == SHT_DYNAMIC)
    entries = dict(struct.iter_unpack("<qQ", elf[start : start + length]))
    at = sections[link][1] + entries[DT_RPATH if DT_RPATH in entries else DT_RUNPATH]
    if elf.index(0, at) < at + len(SEARCH_PATH):
        raise SystemExit(f"{program.name}: its search path is too short to replace")
    elf[at : at + len(SEARCH_PATH)] = SEARCH_PATH
    program.write_bytes(elf)


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ["--out", "--strip", "--version-header", "--run"]:
        parser.add_argument(option, type=Path, required=True)
    for option in ["--programs", "--libraries", "--data", "--files"]:
        parser.add_argument(option, type=Path, nargs="+", required=True)
    a = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "condop-training"
        for folder, files in [("bin", a.programs), ("lib", a.libraries)]:
            (root / folder).mkdir(parents=True)
            for file in files:
                subprocess.run([a.strip, "-o", root / folder / file.name, file], check=True)
                (root / folder / file.name).chmod(0o755)
        for program in a.programs:
            relocate(root / "bin" / program.name)
            # Where experiments::DataFile looks.
            (root / "bin" / f"{program.name}.runfiles").symlink_to("../share")
        for file in a.data:
            (root / "share/condop" / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, root / "share/condop" / file)
        for file in a.files:
            folder = "licenses" if file.parent.name == "licenses" else ""
            (root / folder).mkdir(exist_ok=True)
            shutil.copyfile(file, root / folder / file.name)
        shutil.copyfile(a.run, root / "run").chmod(0o755)
        version = re.findall(r"define TORCH_VERSION_M..OR (\d+)", a.version_header.read_text())
        (root / "torch_version").write_text(".".join(version) + "\n")
        with tarfile.open(a.out, "w:gz", compresslevel=6) as archive:
            archive.add(root, root.name, filter=anonymous)


if __name__ == "__main__":
    main()
