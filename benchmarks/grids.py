"""Times the Hölder seminorm beside the all-pairs loop, and G* beside NumPy's sum and divide."""

import json
import math
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable

import numpy as np

NODES, HOLDER_TARGET, KERNEL_TARGET = 4096, 20, 2


def median_seconds(work: Callable[[], object]) -> float:
    """The best of seven rounds, as in grid_timings.cc."""
    return min(statistics.median(timeit.repeat(work, number=1, repeat=21)) for _ in range(7))


def numpy_seconds(in_place: bool) -> float:
    """Along whichever axis is faster. NumPy is spared the weights and all checks."""
    joint = np.random.default_rng(0).uniform(1, 3, (NODES, NODES))

    def along(axis: int) -> float:
        out = joint if in_place else None
        return median_seconds(lambda: np.divide(joint, joint.sum(axis, keepdims=True), out=out))

    return min(along(0), along(1))


def show(case: str, ours: float, theirs: float, target: float) -> bool:
    print(f"{case:40}{1000 * ours:9.1f}{1000 * theirs:10.1f}{theirs / ours:8.1f}{target:8}")
    return theirs / ours >= target


def main() -> int:
    timings = json.loads(subprocess.check_output(sys.argv[1:2]))
    print(f"{'case':40}{'ours, ms':>9}{'other, ms':>10}{'ratio':>8}{'target':>8}")
    met = []
    for row in timings["holder"]:
        if not math.isclose(row["value"], row["loop_value"], rel_tol=1e-12):
            raise SystemExit(f"The two seminorms differ: {row}")
        case = f"Hölder, 256 x 256, K = {row['parts']}, alpha = {row['alpha']}"
        met.append(show(case, row["seconds"], row["loop_seconds"], HOLDER_TARGET))
    for case, key in (("G*, 4096 x 4096", "kernel"), ("G*, both in place", "kernel_in_place")):
        met.append(show(case, timings[key], numpy_seconds(key != "kernel"), KERNEL_TARGET))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
