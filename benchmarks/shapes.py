"""Excess log loss over the truth, on shapes that pretraining leaves out, beside R's np."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import peers
from peers import Array
from scipy.special import logsumexp
from scipy.stats import norm

SIZES, SEEDS, TEST_ROWS = (200, 1000), 3, 2000


@dataclass
class Shape:
    draw: Callable[[np.random.Generator, int], Array]  # Rows of (target, given).
    log_density: Callable[[Array], Array]  # Of the target, given the given.


def kernel_log_density(centres: Array, widths: Array, rows: Array) -> Array:
    logs = norm.logpdf(rows[:, None], centres, widths)
    return np.asarray(logsumexp(logs.sum(2), axis=1) - logsumexp(logs[..., 1], axis=1))


def blurred(curve: Array, noise: float) -> Shape:
    """Points of a curve, with round normal noise."""
    return Shape(
        lambda rng, n: rng.choice(curve, n) + noise * rng.normal(size=(n, 2)),
        lambda rows: kernel_log_density(curve, np.full(2, noise), rows),
    )


def checkerboard(rng: np.random.Generator, n: int) -> Array:
    given = rng.uniform(0, 4, n)
    return np.column_stack(
        [rng.uniform(size=n) + 2 * rng.integers(2, size=n) + given // 1 % 2, given]
    )


def funnel(rng: np.random.Generator, n: int) -> Array:
    """Neal's."""
    given = 3 * rng.normal(size=n)
    return np.column_stack([np.exp(given / 2) * rng.normal(size=n), given])


def shapes() -> dict[str, Shape]:
    t = (np.arange(1000) + 0.5) / 1000

    def arc(turns: float) -> Array:
        return np.column_stack([np.sin(2 * np.pi * turns * t), np.cos(2 * np.pi * turns * t)])

    return {
        "ring": blurred(arc(1), 0.1),
        "spiral": blurred(arc(2) * (0.25 + 2 * t[:, None]), 0.1),
        "two moons": blurred(np.vstack([arc(0.5), [0.5, 1] - arc(0.5)]), 0.1),
        "checkerboard": Shape(checkerboard, lambda rows: np.full(len(rows), -np.log(2))),
        "funnel": Shape(funnel, lambda rows: norm.logpdf(rows[:, 0], 0, np.exp(rows[:, 1] / 2))),
    }


def excess(shape: Shape, size: int, seed: int, program: Path) -> list[float]:
    """Ours, then np's. A row costs at most 20 nats, or one far row would decide np's mean."""
    train, test = np.split(shape.draw(np.random.default_rng(seed), size + TEST_ROWS), [size])
    ours = np.log(peers.predict(program, train, test, "pdf").clip(1e-300))
    theirs = kernel_log_density(train, peers.np_bandwidths(train), test)
    truth = shape.log_density(test)
    return [float((truth - logs).clip(max=20).mean()) for logs in (ours, theirs)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=lambda path: Path(path).resolve())
    program = parser.parse_args().program
    lower = True
    for size in SIZES:
        print(f"\n{size:<14}  condop      np")
        means = {
            name: np.mean([excess(shape, size, seed, program) for seed in range(SEEDS)], axis=0)
            for name, shape in shapes().items()
        }
        means["mean"] = np.mean(list(means.values()), axis=0)
        for name, (ours, theirs) in means.items():
            print(f"{name:14} {ours:7.3f} {theirs:7.3f}", flush=True)
        lower &= means["mean"][0] < means["mean"][1]
    return 0 if lower else 1


if __name__ == "__main__":
    sys.exit(main())
