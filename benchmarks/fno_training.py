"""Times the training of an FNO to a given error, beside the neuraloperator package's.

The task is the conditioning paper's Table 1 at K = 3, and the error is the median relative L1.
Ours runs the preset `race`. The peer has the same architecture, with the paper's recipe. Its clock
runs only during its steps; ours also while it makes cases, validates and writes checkpoints.

The gain is a product. The kernels' part is the ratio of the times for a case under the paper's
recipe, and the rest is the recipe's: the input's scale, Muon, the batch and the schedule.
"""

import argparse
import itertools
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import torch
from fno import TUNED
from neuralop.models import FNO

PRESETS = Path(__file__).resolve().parent.parent / "experiments/presets"


class Outcome(NamedTuple):
    seconds: float
    cases: int
    error: float


def draw(count: int, parts: int = 3) -> tuple[torch.Tensor, torch.Tensor]:
    """The paper's mixtures: the channels joint, x and y, and the conditional of x given y."""

    def uniform(low: float, high: float) -> torch.Tensor:
        return torch.empty(count, parts, 1, 1).uniform_(low, high)

    x, y = torch.meshgrid([torch.linspace(-6, 6, 64)] * 2, indexing="ij")
    sigma_x, sigma_y, rho = uniform(0.3, 1.2), uniform(0.3, 1.2), uniform(-0.7, 0.7)
    u, v = (x - uniform(-3, 3)) / sigma_x, (y - uniform(-3, 3)) / sigma_y
    weights = torch.empty(count, parts, 1, 1).exponential_()
    root = math.sqrt(2 * math.pi)
    log_given = (weights / weights.sum(1, keepdim=True) / (root * sigma_y)).log() - v * v / 2
    slack = 1 - rho * rho
    kernels = (-((u - rho * v) ** 2) / (2 * slack)).exp() / (root * sigma_x * slack.sqrt())
    joint = (log_given.exp() * kernels).sum(1)
    inputs = torch.stack([joint, x.expand_as(joint), y.expand_as(joint)], 1)
    return inputs, (log_given.softmax(1) * kernels).sum(1, keepdim=True)


def errors(output: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    return (output - truth).abs().sum((1, 2, 3)) / truth.sum((1, 2, 3))


def train_ours(program: str, run: dict[str, Any], test_cases: int, device: str) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        preset = Path(folder) / "preset.json"
        preset.write_text(json.dumps({"runs": {"fno": run}, "test_cases": test_cases}))
        command = [program, "--preset", str(preset), "--out", folder, "--device", device]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        scores = json.loads((Path(folder) / "results.json").read_text())["tables"][0]["rows"]
        last = json.loads((Path(folder) / "fno/metrics.jsonl").read_text().splitlines()[-1])
    return Outcome(last["seconds"], last["step"] * run["batch"], scores[0]["median"])


def train_peer(run: dict[str, Any], goal: float, most_seconds: float, device: str) -> Outcome:
    torch.manual_seed(0)
    torch.set_default_device(device)
    torch.set_flush_denormal(True)  # A density's tails would slow the peer's products.
    torch.backends.cudnn.allow_tf32 = False
    shape, train, batch = run["architecture"], run["train"], run["batch"]
    width = shape["width"]
    model = FNO(
        tuple(shape["modes"]),
        3,
        1,
        width,
        lifting_channel_ratio=shape["lifting_hidden"] // width,
        projection_channel_ratio=shape["projection_hidden"] // width,
        channel_mlp_expansion=shape["layer_hidden"] / width,
    )
    adam = torch.optim.Adam(model.parameters(), train["learning_rate"], foreach=True)
    plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(
        adam, factor=train["plateau_factor"], patience=train["patience"]
    )
    tests = [draw(batch) for _ in range(4)]
    seconds = 0.0
    for step in itertools.count(1):
        inputs, truth = draw(batch)
        truth[0, 0, 0, 0].item()  # Waits for a GPU.
        start = time.perf_counter()
        adam.zero_grad()
        errors(model(inputs), truth).mean().backward()
        adam.step()
        next(model.parameters()).flatten()[0].item()
        seconds += time.perf_counter() - start
        epoch = step % train["validate_every"] == 0
        if step % 100 == 0 or epoch or seconds > most_seconds:
            with torch.no_grad():
                tested = torch.cat([errors(model(inputs), truth) for inputs, truth in tests])
            if epoch:
                plateau.step(tested.mean().item())
            if tested.median() <= goal or seconds > most_seconds:
                break
    return Outcome(seconds, step * batch, tested.median().item())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help=argparse.SUPPRESS)
    parser.add_argument("--limit", type=float, default=math.inf, help="stop at this ratio")
    parser.add_argument("--device", default="cpu", help="cpu or cuda")
    a = parser.parse_args()
    if not TUNED.items() <= os.environ.items():
        os.execve(sys.executable, sys.orig_argv, os.environ | TUNED)

    goal, target = 0.1, 5
    race = json.loads((PRESETS / "exact_joint_race.json").read_text())["runs"]["fno_k3"]
    paper = json.loads((PRESETS / "exact_joint_paper.json").read_text())["defaults"]
    paper |= {"architecture": race["architecture"], "data": race["data"] | {"scale": 1}}
    ours = train_ours(a.program, race, 1000, a.device)
    peer = train_peer(paper, goal, a.limit * ours.seconds, a.device)
    steps = 20 if a.device == "cpu" else 1000
    brief = paper | {"train": paper["train"] | {"steps": steps}, "validation_cases": 1}
    plain = train_ours(a.program, brief, 1, a.device)

    for name, side in [("condop", ours), ("neuraloperator", peer)]:
        print(f"{name:15} {side.seconds:8.1f} s {side.cases:9,} cases   error {side.error:.4f}")
    ratio = peer.seconds / ours.seconds
    kernels = (peer.seconds / peer.cases) / (plain.seconds / plain.cases)
    over = "over " if peer.error > goal else ""
    print(f"We reach {goal} {over}{ratio:.1f} times sooner; the target is {target}.")
    print(f"The kernels give {kernels:.1f} times, and the recipe {over}{ratio / kernels:.1f}.")
    if ours.error > goal:
        print(f"But our run ended above {goal}.")
    return 0 if ours.error <= goal and ratio >= target else 1


if __name__ == "__main__":
    sys.exit(main())
