"""Times the whole `condop condition` process beside statsmodels' cross-validated estimator."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from statsmodels.nonparametric.kernel_density import KDEMultivariateConditional

ROWS, TARGET_RATIO, TARGET_MEGABYTES = 2000, 1000, 60


def simulate(rows: int) -> NDArray[np.float64]:
    """Columns target and given: a wave whose noise grows."""
    rng = np.random.default_rng(0)
    given = rng.uniform(0, 6, rows)
    return np.column_stack([np.sin(given) + (0.2 + given / 10) * rng.normal(size=rows), given])


def measure(command: list[str], repeats: int) -> tuple[float, float]:
    """The process's median seconds and its peak megabytes."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        seconds.append(time.perf_counter() - start)
    # A direct child would be charged with this interpreter's memory.
    usage = subprocess.run(
        ["time", "-f", "%M", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    return statistics.median(seconds), int(usage.stderr.split()[-1]) * 1024 / 1e6


def peer_seconds(table: NDArray[np.float64]) -> float:
    """Fitting, and five densities of 100 points. Imports and reading the file are not counted."""
    start = time.perf_counter()
    model = KDEMultivariateConditional(
        table[:, :1], table[:, 1:], dep_type="c", indep_type="c", bw="cv_ml", rng=0
    )
    model.pdf(np.tile(np.linspace(-3, 3, 100), 5), np.repeat(np.arange(1.0, 6), 100))
    return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    program = parser.parse_args().program
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "data.csv"
        columns = [str(data), "--target", "x", "--given", "y"]
        for rows in (ROWS, 100_000, 1_000_000):
            np.savetxt(data, simulate(rows), "%.9g", ",", header="x,y", comments="")
            for name, words in {
                "condition": ["condition", *columns],
                "condition --plot": ["condition", *columns, "--plot", f"{folder}/p.png"],
                "predict, every row": ["predict", *columns, "--rows", str(data)],
            }.items():
                seconds, megabytes = measure([program, *words], 21 if rows == ROWS else 3)
                results[name, rows] = seconds, megabytes
                print(f"{name:20}{rows:>10,} rows {1000 * seconds:9.1f} ms {megabytes:6.0f} MB")

        np.savetxt(data, simulate(10**7), "%.9g", ",", header="x,y", comments="")
        seconds, megabytes = measure([program, "condition", *columns], 3)
    growth = seconds / results["condition", 1_000_000][0]
    print(f"{'condition':20}{10**7:>10,} rows {1000 * seconds:9.1f} ms {megabytes:6.0f} MB")
    print(f"ten times the rows take {growth:.1f} times as long (target 12, in under 1,000 MB)")
    scales = growth <= 12 and megabytes < 1000

    seconds, megabytes = results["condition", ROWS]
    peer = peer_seconds(simulate(ROWS))
    print(f"{'statsmodels cv_ml':20}{ROWS:>10,} rows {1000 * peer:9.1f} ms")
    print(f"condop is {peer / seconds:,.0f} times faster (target {TARGET_RATIO:,}), ", end="")
    print(f"in {megabytes:.0f} MB (target under {TARGET_MEGABYTES})")
    return 0 if scales and peer / seconds >= TARGET_RATIO and megabytes < TARGET_MEGABYTES else 1


if __name__ == "__main__":
    sys.exit(main())
