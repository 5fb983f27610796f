"""Times condop's FNO beside neuraloperator's, with the same weights, inputs, threads and float32.

Each timing is a process of its own. The two sides take turns, and each keeps the best of its
rounds' medians. The peer is timed with an allocator that never trims, and its peak memory is
measured in one more run with the default allocator, so that each figure is its best.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.torch
import torch
from neuralop.models import FNO

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))
import convert_fno  # noqa: E402

MODES, LAYERS, IN_CHANNELS = 16, 4, 3
# Without these, glibc returns each large buffer to the system and the peer is far slower.
TUNED = {"MALLOC_MMAP_THRESHOLD_": "4000000000", "MALLOC_TRIM_THRESHOLD_": "8000000000"}


class Case(NamedTuple):
    grid: tuple[int, ...]
    width: int
    batch: int
    train: bool
    target: float

    def name(self) -> str:
        grid = " x ".join(map(str, self.grid))
        kind = "training" if self.train else "inference"
        return f"{grid}, width {self.width}, {kind}, batch {self.batch}"

    def flops(self) -> float:
        """Of the matrix products alone, with truncated transforms. Training is three passes."""
        points, w, half = math.prod(self.grid), self.width, MODES // 2 + 1
        ends = points * 2 * w * (IN_CHANNELS + len(self.grid) + 2 * w + 1)
        transform, size = points * 2 * half * w, points // self.grid[-1] * half
        for length in reversed(self.grid[:-1]):
            transform += size * 4 * MODES * w
            size = size // length * MODES
        layer = points * 2 * w * w + 2 * transform + size * 4 * w * w
        return 2.0 * self.batch * (ends + LAYERS * layer) * (3 if self.train else 1)


CASES = [Case((64, 64), 128, 1, False, 3)] + [
    Case(grid, width, batch, train, target)
    for grid, width, batch, target in [
        ((64, 64), 128, 16, 2),
        ((64, 64), 32, 32, 3),
        ((1024,), 64, 32, 1.5),
        ((45, 77), 48, 8, 1.5),
        ((256, 256), 32, 4, 1.5),
        ((32, 32, 32), 32, 4, 1.5),
    ]
    for train in (False, True)
]


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    work()
    return statistics.median(timeit.repeat(work, number=1, repeat=repeats))


def product_rate(program: str, device: str) -> float:
    """Float32 operations a second in matrix products, by the fastest of three libraries."""
    a = np.ones((2048, 2048), np.float32)
    b = torch.from_numpy(a).to(device)
    works = [lambda: a @ a, lambda: (b @ b)[0, 0].item()]
    rates = [2.0 * len(a) ** 3 / median_seconds(work, 9) for work in works]
    # NumPy and PyTorch leave AVX-512 unused on some processors that have it.
    return max(*rates, float(subprocess.check_output([program, "--product-rate"])))


def time_peer(folder: Path, train: bool, repeats: int, device: str) -> dict[str, float]:
    torch.backends.cudnn.allow_tf32 = False
    model = convert_fno.to_peer(folder / "model.safetensors").to(device)
    x = safetensors.torch.load_file(folder / "data.safetensors")["input"]
    x = x.movedim(-1, 1).contiguous().to(device)

    def real(tensor: Any) -> Any:
        return torch.view_as_real(tensor) if tensor.is_complex() else tensor

    # PyTorch's fastest Adam takes no complex tensors, so it is given their real views.
    views = [real(p.data) for p in model.parameters()]
    adam = torch.optim.Adam(views, fused=True)

    def work() -> None:
        with torch.inference_mode(not train):
            y = model(x)
        if train:
            model.zero_grad()
            adam.zero_grad()
            (y - x[:, :1]).square().mean().backward()
            for view, p in zip(views, model.parameters(), strict=True):
                view.grad = real(p.grad.resolve_conj())
            adam.step()
        views[0].flatten()[0].item()  # Waits for a GPU.

    work()
    seconds = median_seconds(work, repeats)
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return {"seconds": seconds, "megabytes": int(peak) * 1024 / 1e6}


def measure(case: Case, program: str, device: str, rounds: int) -> dict[str, Any]:
    torch.manual_seed(0)
    model = FNO((MODES,) * len(case.grid), IN_CHANNELS, 1, case.width, LAYERS)
    x = torch.randn(case.batch, IN_CHANNELS, *case.grid)
    with tempfile.TemporaryDirectory() as folder, torch.no_grad():
        files = [f"{folder}/model.safetensors", f"{folder}/data.safetensors"]
        Path(files[0]).write_bytes(convert_fno.to_condop(model.state_dict()))
        data = {"input": x, "output": model(x)}
        safetensors.torch.save_file(
            {k: v.movedim(1, -1).contiguous() for k, v in data.items()}, files[1]
        )
        repeats = max(3, min(25, round(1e11 / case.flops())))
        options = ["--repeats", str(repeats), "--device", device] + ["--train"] * case.train
        ours_command = [program, *files, *options]
        peer_command = [sys.executable, __file__, "--time-peer", folder, *options]
        untuned = {name: value for name, value in os.environ.items() if name not in TUNED}

        def run(command: list[str], environment: dict[str, str]) -> Any:
            return json.loads(subprocess.check_output(command, env=environment))

        runs = [
            (run(ours_command, untuned), run(peer_command, untuned | TUNED)) for _ in range(rounds)
        ]
        trimmed = run(peer_command, untuned)
    ours, peer = (min(side, key=lambda r: r["seconds"]) for side in zip(*runs, strict=True))
    # Release 2.0.0 shifts the spectrum wrongly on an odd axis other than the last.
    comparable = all(length % 2 == 0 for length in case.grid[:-1])
    if comparable and not ours["error"] < 1e-4:
        raise SystemExit(f"{case.name()}: the outputs differ by {ours['error']:.2g}")
    return {
        "case": case.name(),
        "ratio": peer["seconds"] / ours["seconds"],
        "target": case.target,
        "ms": 1000 * ours["seconds"] / case.batch,
        "peer_ms": 1000 * peer["seconds"] / case.batch,
        "megabytes": ours["megabytes"],
        "peer_megabytes": min(peer["megabytes"], trimmed["megabytes"]),
        "flops_per_second": case.flops() / ours["seconds"],
        "error": ours["error"] if comparable else None,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", help=argparse.SUPPRESS)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--only", default="", help="only the cases whose names hold this text")
    parser.add_argument("--rounds", type=int, choices=range(1, 10), default=2)
    parser.add_argument("--device", default="cpu", help="cpu or cuda")
    parser.add_argument("--time-peer", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--repeats", type=int, help=argparse.SUPPRESS)
    parser.add_argument("--train", action="store_true", help=argparse.SUPPRESS)
    a = parser.parse_args()
    if a.device != "cpu" and not torch.cuda.is_available():
        parser.error(f"--device {a.device}: this PyTorch finds no GPU")
    if a.time_peer:
        print(json.dumps(time_peer(a.time_peer, a.train, a.repeats, a.device)))
        return

    os.environ.setdefault("OMP_NUM_THREADS", str(len(os.sched_getaffinity(0))))
    out = sys.stderr if a.json else sys.stdout
    rate = product_rate(a.program, a.device)
    threads = f"{os.environ['OMP_NUM_THREADS']} threads"
    machine = threads if a.device == "cpu" else torch.cuda.get_device_name(a.device)
    print(
        f"{machine}, {rate / 1e9:.0f} GFLOP/s in matrix products. Times are per sample.", file=out
    )
    print(f"{'case':46}      ms  peer ms  ratio  target     MB  peer MB  of rate", file=out)
    rows = []
    for case in (case for case in CASES if a.only in case.name()):
        row = measure(case, a.program, a.device, a.rounds)
        row["share_of_rate"] = row["flops_per_second"] / rate
        rows.append(row)
        line = "{case:46}{ms:8.2f}{peer_ms:9.2f}{ratio:7.2f}{target:8}{megabytes:7.0f}"
        print(
            (line + "{peer_megabytes:9.0f}{share_of_rate:9.0%}").format(**row), file=out, flush=True
        )
    if a.json:
        print(json.dumps(rows, indent=1))


if __name__ == "__main__":
    main()
