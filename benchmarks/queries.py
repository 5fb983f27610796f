"""Times three quantiles of many new rows on one thread, beside three LightGBM quantile models.

It also measures how far those quantiles lie from the ones that a few rows at a time would get.
"""

import argparse
import sys
import time
import timeit
from collections.abc import Callable

import condop
import lightgbm
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
World = Callable[[Array, np.random.Generator], Array]

LEVELS = np.array([0.05, 0.5, 0.95])
FITTED_ROWS, TREES = 5000, 100
MOST_ERROR = 1e-3  # Of the 90% interval.


def smooth(y: Array, rng: np.random.Generator) -> Array:
    return np.asarray(np.sin(y).sum(1) + (0.4 + np.abs(y[:, 0]) / 4) * rng.normal(size=len(y)))


def skewed(y: Array, rng: np.random.Generator) -> Array:
    return np.asarray(np.exp(y.mean(1) / 2) * rng.gamma(2, size=len(y)))


def counts(y: Array, rng: np.random.Generator) -> Array:
    return np.asarray(rng.poisson(np.exp(y.mean(1) / 2)), dtype=np.float64)


def seconds(work: Callable[[], object], rounds: int) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=rounds))


def compare(world: World, givens: int, rows: int, rounds: int) -> bool:
    rng = np.random.default_rng(givens)
    y, new = rng.normal(size=(FITTED_ROWS, givens)), rng.normal(size=(rows, givens))
    x = world(y, rng)
    density = condop.ConditionalDensity().fit(y, x)
    settings = {"objective": "quantile", "num_threads": 1, "verbose": -1}
    boosters = [
        lightgbm.train({**settings, "alpha": level}, lightgbm.Dataset(y, x), TREES)
        for level in LEVELS
    ]
    answers: list[Array] = []
    ours = seconds(lambda: answers.append(density.quantile(LEVELS[:, None], given=new)), rounds)
    peer = seconds(lambda: [b.predict(new, num_threads=1) for b in boosters], rounds)

    parts = np.array_split(new[:20_000], 20)
    exact = np.hstack([density.quantile(LEVELS[:, None], given=part) for part in parts])
    width = np.maximum(exact[2] - exact[0], 1e-300)
    error = float((np.abs(answers[0][:, : exact.shape[1]] - exact) / width).max())
    print(
        f"{world.__name__:7} {givens:6} {ours:9.2f} {peer:11.2f} {peer / ours:6.2f} {error:10.4%}",
        flush=True,
    )
    return error <= MOST_ERROR and peer / ours >= (2 if givens <= 2 else 1 / 4)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--givens", type=int, nargs="+", default=[1, 2, 8])
    parser.add_argument("--rounds", type=int, default=2, help="to take the best of")
    a = parser.parse_args()
    print("target  givens  condop s  LightGBM s  ratio  most error")
    worlds = (smooth, skewed, counts)
    return int(not all([compare(w, g, a.rows, a.rounds) for g in a.givens for w in worlds]))


if __name__ == "__main__":
    sys.exit(main())
