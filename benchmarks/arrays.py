"""Times a fit and its densities on a grid: in C++, in Python and by fastKDE.

The grid has 129 points on the target's axis and on each given's, since fastKDE cannot compute less
than a whole one. C++ is timed with one given, to show what the Python package adds.
"""

import math
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial

import condop
import numpy as np
from fastkde import fastKDE
from numpy.typing import NDArray

GRID, ROUNDS = np.linspace(0, 6, 129), 3
TARGET_RATIO, TARGET_OVERHEAD = 2, 0.1


def simulate(rows: int, givens: int, noise: float) -> NDArray[np.float64]:
    rng = np.random.default_rng(0)
    given = rng.uniform(0, 6, (givens, rows))
    spread = noise * (0.4 + given[0] / 5)
    return np.vstack([np.sin(given).sum(0) + spread * rng.normal(size=rows), given])


def ours(columns: NDArray[np.float64]) -> None:
    givens = len(columns) - 1
    points = np.stack(np.meshgrid(*[GRID] * givens), axis=-1).reshape(-1, 1, givens)
    density = condop.ConditionalDensity().fit(columns[1:].T, columns[0])
    density.pdf(target=GRID - 3, given=points if givens > 1 else points[..., 0])


def peer(columns: NDArray[np.float64]) -> None:
    # Half its default resolution, which makes it faster.
    fastKDE.conditional(columns[0], list(columns[1:]), use_xarray=False, num_points=len(GRID))


def seconds(work: Callable[[], None], repeats: int) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=repeats))


def main() -> int:
    print("     rows  givens  noise   C++ ms  Python ms  fastKDE ms  ratio")
    passed = True
    cases = [(rows, 1, noise) for rows in (10**4, 10**5, 10**6) for noise in (0.5, 0.02)]
    for rows, givens, noise in [*cases, (10**4, 2, 0.5)]:
        columns, repeats = simulate(rows, givens, noise), 3 if rows > 10**5 or givens > 1 else 11
        with tempfile.NamedTemporaryFile(suffix=".npy") as file:
            np.save(file.name, columns)
            command = [sys.argv[1], file.name, str(repeats)]
            rounds = [
                (
                    float(subprocess.check_output(command)) if givens == 1 else math.nan,
                    seconds(partial(ours, columns), repeats),
                )
                for _ in range(ROUNDS)
            ]
        native, python = np.min(rounds, axis=0)
        other = min(seconds(partial(peer, columns), 1) for _ in range(ROUNDS))
        cpp = "" if math.isnan(native) else f"{1e3 * native:.1f}"
        print(
            f"{rows:9,} {givens:7} {noise:6} {cpp:>8} {1e3 * python:10.1f} "
            f"{1e3 * other:11.1f} {other / python:6.1f}"
        )
        passed &= other / python >= TARGET_RATIO
        passed &= rows != 10**5 or python / native < 1 + TARGET_OVERHEAD
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
