"""Compares the pretraining throughput of two single-threaded ranks with that of one."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

STEPS, ROUNDS, TARGET = 60, 3, 1.7


def tables_per_second(program: str, ranks: int) -> float:
    preset = json.loads(Path("experiments/presets/pretrain_cpu.json").read_text())
    preset["train"] |= {"steps": STEPS, "warmup_steps": 0}
    preset["validation_batches"] = 1
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "preset.json").write_text(json.dumps(preset))
        launcher = ["mpirun", "--allow-run-as-root", "--use-hwthread-cpus", "-n", str(ranks)]
        words = [program, "--preset", f"{folder}/preset.json", "--out", folder]
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        subprocess.run([*launcher, *words], env=environment, check=True, capture_output=True)
        first, last = map(json.loads, Path(folder, "metrics.jsonl").read_text().splitlines())
    return float(ranks * preset["batch"] * STEPS / (last["seconds"] - first["seconds"]))


def main() -> int:
    rounds = [[tables_per_second(sys.argv[1], ranks) for ranks in (1, 2)] for _ in range(ROUNDS)]
    one, two = map(max, zip(*rounds, strict=True))
    print(f"One rank: {one:.0f} tables a second. Two: {two:.0f}, or {two / one:.2f} times as many.")
    return 0 if two / one >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
