"""Times the fit of a posterior beside sbi's NPE, on the same simulations and threads.

The tasks are four of sbibm (Lueckmann and others, 2021). NPE has its spline flow and default
training. Our time is the whole process, through to one joint draw; NPE's is its training alone.
"""

import argparse
import contextlib
import io
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from sbi.inference import NPE
from sbi.neural_nets import NSFConfig

Array = NDArray[np.float64]
TARGETS = {1000: 3, 10_000: 8}


class Task(NamedTuple):
    name: str
    parameters: int
    bound: float  # The prior is uniform, from minus this.
    simulate: Callable[[Array, np.random.Generator], Array]


def moons(theta: Array, rng: np.random.Generator) -> Array:
    turned = (theta @ [1, 1j]) * np.exp(-0.25j * math.pi)
    arc = rng.normal(0.1, 0.01, len(theta)) * np.exp(1j * math.pi * (rng.random(len(theta)) - 0.5))
    return np.column_stack([0.25 + arc.real - np.abs(turned.real), arc.imag + turned.imag])


def scale_mixture(theta: Array, rng: np.random.Generator) -> Array:
    return rng.normal(theta, np.where(rng.random((len(theta), 1)) < 0.5, 0.1, 1))


def linear(theta: Array, rng: np.random.Generator) -> Array:
    return rng.normal(theta, math.sqrt(0.1))


def slcp(theta: Array, rng: np.random.Generator) -> Array:
    """Four draws of a normal pair. The parameters set its means, deviations and correlation."""
    pairs = []
    for _ in range(4):
        noise = rng.normal(size=(len(theta), 2))
        noise[:, 1] = noise[:, 0] * np.tanh(theta[:, 4]) + noise[:, 1] / np.cosh(theta[:, 4])
        pairs.append(rng.normal(theta[:, :2] + np.square(theta[:, 2:4]) * noise, 0.001))
    return np.hstack(pairs)


TASKS = [
    Task("two moons", 2, 1, moons),
    Task("Gaussian mixture", 2, 10, scale_mixture),
    Task("Gaussian linear uniform", 10, 1, linear),
    Task("SLCP", 5, 3, slcp),
]


def time_ours(program: Path, theta: Array, data: Array, bound: float) -> float:
    targets = [f"theta{k}" for k in range(theta.shape[1])]
    givens = [f"y{k}" for k in range(data.shape[1])]
    header = ",".join(targets + givens)
    table = Path("table.csv").absolute()
    np.savetxt(table, np.hstack([theta, data]), delimiter=",", header=header, comments="")
    at = ",".join(f"{name}={value}" for name, value in zip(givens, data[0], strict=True))
    words = ["sample", str(table), "--target", ",".join(targets), "--at", at, "--count", "1"]
    words += [f"--bounds={name}={-bound},{bound}" for name in targets]
    start = time.perf_counter()
    subprocess.run([program, *words], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def time_npe(theta: Array, data: Array) -> float:
    torch.manual_seed(0)
    trainer = NPE(density_estimator=NSFConfig(), show_progress_bars=False)
    trainer.append_simulations(torch.tensor(theta).float(), torch.tensor(data).float())
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        trainer.train()
    return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--simulations", type=int, nargs="+", choices=TARGETS, default=TARGETS)
    a = parser.parse_args()
    program = a.program.resolve()
    threads = os.environ.setdefault("OMP_NUM_THREADS", str(len(os.sched_getaffinity(0))))
    torch.set_num_threads(int(threads))
    print(f"Seconds, on {threads} threads\n{'task':25} simulations  condop     NPE")
    met = True
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for count in a.simulations:
            totals = np.zeros(2)
            for task in TASKS:
                rng = np.random.default_rng(1)
                theta = task.bound * rng.uniform(-1, 1, (count, task.parameters))
                data = task.simulate(theta, rng)
                ours, peer = time_ours(program, theta, data, task.bound), time_npe(theta, data)
                print(f"{task.name:25} {count:11,} {ours:7.1f} {peer:7.1f}", flush=True)
                totals += [ours, peer]
            ratio = totals[1] / totals[0]
            print(f"In all, NPE takes {ratio:.1f} times as long; the target is {TARGETS[count]}.")
            met = met and ratio >= TARGETS[count]
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
