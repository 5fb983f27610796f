"""Times graph transformers: fiberwise attention, a large inference, and training beside PyTorch."""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from typing import Any

import safetensors.torch
import torch
from fno import TUNED
from torch import Tensor
from torch.nn import functional

QUERY = {"layers": 6, "query_dimension": 2}
TRAINING: list[tuple[str, dict[str, Any], int, int, int]] = [
    ("same-domain", {}, 16, 256, 64),
    ("query, cross", QUERY | {"form": "cross"}, 16, 256, 64),
    ("query, pooled early", QUERY, 16, 256, 64),
    ("query, pooled late", QUERY | {"pool_early": False}, 16, 256, 64),
    ("same-domain, width 96", {"width": 96, "hidden": 192, "heads": 3}, 2, 1500, 1),
]


class Plain:
    """The model of neural/models/graph_transformer.h, as one would write it in PyTorch."""

    def __init__(self, weights: dict[str, Tensor], options: dict[str, Any]) -> None:
        self.w, self.o = weights, options

    def affine(self, name: str, f: Tensor) -> Tensor:
        return functional.linear(f, self.w[f"{name}.weight"].T, self.w[f"{name}.bias"])

    def perceptron(self, name: str, f: Tensor) -> Tensor:
        return self.affine(name, functional.gelu(self.affine(f"{name}.hidden", f)))

    def normed(self, name: str, u: Tensor, phi: Tensor) -> Tensor:
        gain, bias = self.w[f"{name}.norm.weight"], self.w[f"{name}.norm.bias"]
        u = functional.layer_norm(u, u.shape[-1:], gain, bias)
        return torch.cat([u, phi.expand(*u.shape[:-1], -1)], -1)

    def project(self, name: str, u: Tensor, phi: Tensor) -> list[Tensor]:
        return list(
            self.affine(name, self.normed(name, u, phi)).chunk(
                self.w[f"{name}.bias"].numel() // u.shape[-1], -1
            )
        )

    def attend(self, q: Tensor, k: Tensor, v: Tensor, a: Tensor) -> Tensor:
        heads = [t.unflatten(-1, (self.o["heads"], -1)).transpose(1, 2) for t in (q, k, v)]
        out = functional.scaled_dot_product_attention(*heads, a.log()[:, None, None])
        return out.transpose(1, 2).flatten(2)

    def sinusoids(self, x: Tensor) -> Tensor:
        angles = [x * 2 * math.pi / self.o["period"] * 2**k for k in range(self.o["octaves"])]
        return torch.cat([wave for t in angles for wave in (t.cos(), t.sin())], -1)

    def __call__(self, tokens: Tensor, queries: Tensor) -> Tensor:
        phi, a = self.sinusoids(tokens[..., :2]), tokens[..., 3]
        a = a / a.sum(1, keepdim=True)
        u = self.affine("lifting.place", phi) + self.affine("lifting.values", tokens[..., 2:3])
        for name in (f"layer{layer}" for layer in range(self.o["layers"])):
            q, k, v = self.project(f"{name}.in", u, phi)
            u = u + self.affine(f"{name}.out", self.attend(q, k, v, a))
            u = u + self.perceptron(f"{name}.perceptron", self.normed(f"{name}.perceptron", u, phi))
        if self.o["query_dimension"]:
            u = self.answer(u, phi, a, self.sinusoids(queries[..., :2]))
        return self.affine("projection", u)

    def answer(self, u: Tensor, phi: Tensor, a: Tensor, psi: Tensor) -> Tensor:
        def pool(z: Tensor) -> Tensor:
            return (a[:, None, None] @ z).squeeze(2)

        b = self.perceptron("query", psi)
        own, asked = self.project("product.input", u, phi), self.project("product.query", b, psi)
        if self.o["form"] == "cross":
            z = b + self.affine("product.out", self.attend(asked[0], own[0], own[1], a))
        else:
            count = b.shape[1]
            q = (own[2][:, None] + asked[0][:, :, None]).flatten(0, 1)
            k, v, weights = (t.repeat_interleave(count, 0) for t in (own[0], own[1], a))
            z = self.attend(q, k, v, weights).unflatten(0, (-1, count))
            if self.o["pool_early"]:
                z = self.affine("product.out", pool(z) + asked[1]) + b + a[:, None] @ u
            else:
                z = (
                    self.affine("product.out", z + asked[1][:, :, None])
                    + b[:, :, None]
                    + u[:, None]
                )
                psi = psi[:, :, None]
        for name in (f"readout{layer}" for layer in range(self.o["readout_layers"])):
            z = z + self.perceptron(name, self.normed(name, z, psi))
        return pool(z) if z.dim() == 4 else z


def time_peer(path: str, options: dict[str, Any]) -> float:
    weights = safetensors.torch.load_file(path)
    tokens, queries, expected = (weights.pop(k) for k in ("tokens", "queries", "output"))
    # Stored transposed, as torch.nn.Linear would hold them.
    weights = {
        k: (w.T.contiguous().T if w.dim() == 2 else w).requires_grad_() for k, w in weights.items()
    }
    model = Plain(weights, options)
    torch.testing.assert_close(model(tokens, queries), expected, rtol=1e-4, atol=1e-4)
    adam = torch.optim.Adam(weights.values(), 1e-4, fused=True)

    def step() -> None:
        adam.zero_grad()
        model(tokens, queries).square().mean().backward()
        adam.step()

    return statistics.median(timeit.repeat(step, number=1, repeat=7))


def main(program: str) -> int:
    def ours(task: str, architecture: dict[str, Any], **options: object) -> Any:
        words = [f"--{name}={value}" for name, value in options.items()]
        described = json.dumps({"family": "graph"} | architecture)
        return json.loads(
            subprocess.check_output([program, task, "--architecture", described, *words])
        )

    def show(case: str, seconds: float, other: float) -> float:
        print(
            f"{case:62}{1000 * seconds:9.1f}{1000 * other:10.1f}{other / seconds:7.1f}", flush=True
        )
        return other / seconds

    print(f"{'case':62}{'ours, ms':>9}{'other, ms':>10}{'ratio':>7}")
    ratios = []
    for points, queries in ((512, 256), (300, 1000)):
        row = ours("fibers", {}, points=points, queries=queries)
        for form in ("whole", "pooled"):
            if not row[form]["error"] < 1e-4:
                raise SystemExit(f"The outputs differ: {row}")
            case = f"fiberwise attention, {form}, N = {points}, M = {queries}"
            ratios.append(show(case, row[form]["seconds"], row["libtorch"]))

    for name, architecture, batch, points, queries in TRAINING:
        with tempfile.NamedTemporaryFile() as file:
            row = ours(
                "transformer",
                architecture,
                batch=batch,
                points=points,
                queries=queries,
                train=file.name,
            )
            command = [sys.executable, __file__, file.name, json.dumps(row["architecture"])]
            peer = float(subprocess.check_output(command, env=os.environ | TUNED))
        show(f"training step, {name}, batch {batch}, N = {points}", row["seconds"], peer)

    row = ours("transformer", QUERY | {"form": "cross"}, points=16384, queries=16384)
    print(f"Cross form, N = M = 16,384: {row['seconds']:.1f} s in {row['megabytes']:.0f} MB")
    return 0 if ratios[0] >= 2 and row["megabytes"] < 2000 else 1


if __name__ == "__main__":
    if len(sys.argv) == 2:
        sys.exit(main(sys.argv[1]))
    print(time_peer(sys.argv[1], json.loads(sys.argv[2])))
