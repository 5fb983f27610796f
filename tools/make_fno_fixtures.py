"""Writes neural/testdata: tiny FNOs, with the outputs and gradients that neuraloperator gives.

Grids are even on all but the last axis, where release 2.0.0 follows its own definition.
"""

from pathlib import Path

import safetensors.torch
import torch
from convert_fno import condop_weights, to_condop
from neuralop.models import FNO

FOLDER = Path(__file__).resolve().parent.parent / "neural/testdata"
# Modes, grid and padding. The last case has more modes than its grid.
CASES = {
    "1d": ((6,), (21,), 0.2),
    "2d": ((4, 5), (8, 11), [0.25, 0.1]),
    "3d": ((3, 4, 2), (6, 4, 5), None),
    "coarse": ((6, 8), (4, 4), None),
}


def main() -> None:
    torch.manual_seed(0)
    for name, (modes, grid, padding) in CASES.items():
        model = FNO(modes, 2, 2, 4, 2, domain_padding=padding)
        with torch.no_grad():
            for skip in model.fno_blocks.channel_mlp_skips:
                skip.weight.normal_(1, 0.5)
        x = torch.randn(2, 2, *grid).mul(3).requires_grad_()
        y = model(x)
        cotangent = torch.randn_like(y)
        y.backward(cotangent)
        case = condop_weights({key: p.grad for key, p in model.named_parameters()}, 2)
        fields = {"input": x, "output": y, "cotangent": cotangent, "input_gradient": x.grad}
        case |= {key: value.detach().movedim(1, -1).contiguous() for key, value in fields.items()}
        (FOLDER / f"fno_{name}.safetensors").write_bytes(to_condop(model.state_dict()))
        safetensors.torch.save_file(case, FOLDER / f"fno_{name}_case.safetensors")


if __name__ == "__main__":
    main()
