"""Compares every model family on a device with the CPU, and times the FNO beside the peer's."""

import argparse
import importlib.util
import statistics
import subprocess
import sys
import timeit
from pathlib import Path
from typing import Any

RUN = [sys.executable, str(Path(__file__).resolve().parent / "run")]


def time_peer(width: int, batch: int, steps: int, device: str, precision: str) -> float:
    """The step of time_fno.cc, in the neuraloperator package."""
    import torch
    from neuralop.models import FNO

    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = precision == "tf32"
    model = FNO((16, 16), 3, 1, width).to(device)
    x = torch.randn(batch, 3, 64, 64, device=device)

    def real(tensor: Any) -> Any:
        return torch.view_as_real(tensor) if tensor.is_complex() else tensor

    # PyTorch's fastest Adam takes no complex tensors, so it is given their real views.
    views = [real(p.data) for p in model.parameters()]
    adam = torch.optim.Adam(views, fused=True)

    def step() -> None:
        model.zero_grad()
        (model(x) - x[:, :1]).square().mean().backward()
        for view, p in zip(views, model.parameters(), strict=True):
            view.grad = real(p.grad.resolve_conj())
        adam.step()
        views[0].flatten()[0].item()  # Waits for a GPU.

    return statistics.median(timeit.repeat(step, number=1, repeat=steps))


def main() -> int:
    parser = argparse.ArgumentParser(prog="run check", description=__doc__)
    parser.add_argument("--device", default="cuda", help="cpu, cuda or cuda:N")
    parser.add_argument("--precision", default="float32", help="float32, tf32 or bf16")
    parser.add_argument("--widths", type=int, nargs="+", default=[32, 128], help="of the FNO")
    parser.add_argument("--batch", type=int, default=64)
    parser.add_argument("--steps", type=int, default=21, help="to take the median of")
    a = parser.parse_args()
    compute = ["--device", a.device, "--precision", a.precision]
    if status := subprocess.call([*RUN, "compare_devices", *compute]):
        return status

    peer = importlib.util.find_spec("neuralop") is not None and a.precision != "bf16"
    print(f"\nA training step of the FNO, on {a.batch} functions of 64 x 64", flush=True)
    for width in a.widths:
        sizes = [f"--width={width}", f"--batch={a.batch}", f"--steps={a.steps}"]
        ours = float(subprocess.check_output([*RUN, "time_fno", *compute, *sizes]))
        line = f"width {width}: {1000 * ours:.2f} ms"
        if peer:
            theirs = time_peer(width, a.batch, a.steps, a.device, a.precision)
            line += f"; neuraloperator {1000 * theirs:.2f} ms, {theirs / ours:.2f} times as long"
        print(line, flush=True)
    if not peer:
        print("To time neuraloperator too, install it, and use float32 or tf32.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
