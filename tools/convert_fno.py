"""Converts an FNO between the neuraloperator package's checkpoint and a condop model.

    convert_fno.py NAME_state_dict.pt MODEL.safetensors
    convert_fno.py MODEL.safetensors NAME_state_dict.pt

The second form also writes NAME_metadata.pkl, for FNO.from_checkpoint(folder, "NAME").
Needs torch, safetensors and neuraloperator 2.0.
"""

import argparse
import json
import os
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from neuralop.layers.spectral_convolution import SpectralConv
from neuralop.models import FNO

Tensors = dict[str, torch.Tensor]

# Settings that change the function but not the weights' shapes, so they must be checked by name.
DEFAULTS = {
    "positional_embedding": "grid",
    "non_linearity": torch.nn.functional.gelu,
    "norm": None,
    "complex_data": False,
    "use_channel_mlp": True,
    "channel_mlp_skip": "soft-gating",
    "fno_skip": "linear",
    "resolution_scaling_factor": None,
    "fno_block_precision": "full",
    "stabilizer": None,
    "max_n_modes": None,
    "factorization": None,
    "separable": False,
    "preactivation": False,
    "conv_module": SpectralConv,
}


# What neural/kernels/architecture.cc accepts.
LIMITS = {
    "in_channels": (1, 4096),
    "out_channels": (1, 4096),
    "width": (1, 4096),
    "layers": (1, 256),
    "lifting_hidden": (0, 16384),
    "projection_hidden": (1, 16384),
    "layer_hidden": (1, 16384),
    "modes": (1, 1024),
    "padding": (0, 1),
}
MAX_AXES = 3


def name_pairs(layers: int, affine_lifting: bool) -> Iterator[tuple[str, str]]:
    """Each weight's name in condop and in neuraloperator."""
    perceptrons = {"lifting": "lifting", "projection": "projection"}
    for i in range(layers):
        perceptrons[f"layer{i}.perceptron"] = f"fno_blocks.channel_mlp.{i}"
        yield f"layer{i}.weight", f"fno_blocks.fno_skips.{i}.conv.weight"
        yield f"layer{i}.bias", f"fno_blocks.convs.{i}.bias"
        yield f"layer{i}.mix0", f"fno_blocks.convs.{i}.weight.tensor"
        yield f"layer{i}.gate", f"fno_blocks.channel_mlp_skips.{i}.weight"
    for ours, theirs in perceptrons.items():
        parts = [ours] if affine_lifting and ours == "lifting" else [f"{ours}.hidden", ours]
        for i, part in enumerate(parts):
            for kind in ("weight", "bias"):
                yield f"{part}.{kind}", f"{theirs}.fcs.{i}.{kind}"


def condop_weights(state: Tensors, layers: int) -> Tensors:
    weights = {}
    for name, theirs in name_pairs(layers, "lifting.fcs.1.weight" not in state):
        tensor = state[theirs].detach()
        if name.endswith(".mix0"):
            by_mode = tensor.flatten(2).permute(2, 0, 1)
            tensor = torch.cat([by_mode.real, by_mode.imag], dim=1)
        else:
            tensor = tensor.squeeze(2).T if name.endswith(".weight") else tensor.flatten()
        weights[name] = tensor.float().contiguous()
    return weights


def applied_padding(setting: object, axes: int) -> list[float]:
    """neuraloperator pads for a positive number or list, and ignores all else, even a tuple."""
    padding = [setting] * axes if isinstance(setting, int | float) else setting
    return padding if isinstance(padding, list) and sum(padding) > 0 else []


def check_limits(architecture: dict[str, Any]) -> None:
    axes = len(architecture["modes"])
    if axes > MAX_AXES:
        raise ValueError(f"the FNO has {axes} axes; condop takes at most {MAX_AXES}")
    if len(architecture["padding"]) not in (0, axes):
        raise ValueError(f"domain_padding must have an entry for each of the {axes} axes")
    for key, (lower, upper) in LIMITS.items():
        value = architecture[key]
        if not all(lower <= v <= upper for v in (value if isinstance(value, list) else [value])):
            raise ValueError(f"{key} is {value}; condop takes {lower} to {upper}")


def to_condop(state: dict[str, Any]) -> bytes:
    """`state` is an FNO's state_dict(), which holds its settings."""
    if "_metadata" not in state or state["_metadata"].get("_name") != "FNO":
        raise ValueError("this is not the state_dict() of an FNO from neuraloperator 2.0")
    settings = state["_metadata"]
    if len(settings["args"]) > 7:
        raise ValueError("the FNO's options were passed by position; pass them by name")
    for key, default in DEFAULTS.items():
        if settings[key] != default:
            raise ValueError(f"{key}={settings[key]!r} is not supported; only {default!r} is")
    modes = list(settings["args"][0] if settings["args"] else settings["n_modes"])
    layers = sum(key.endswith(".weight.tensor") for key in state)
    weights = condop_weights(state, layers)
    inputs = len(weights.get("lifting.hidden.weight", weights["lifting.weight"]))
    architecture = {
        "family": "fno",
        "in_channels": inputs - len(modes),
        "out_channels": len(weights["projection.bias"]),
        "width": len(weights["lifting.bias"]),
        "layers": layers,
        "lifting_hidden": len(weights.get("lifting.hidden.bias", ())),
        "projection_hidden": len(weights["projection.hidden.bias"]),
        "layer_hidden": len(weights["layer0.perceptron.hidden.bias"]),
        "basis": "fourier",
        "modes": modes,
        "padding": applied_padding(settings["domain_padding"], len(modes)),
    }
    check_limits(architecture)
    # The checkpoint does not say what the model was trained on.
    description = {
        "kind": "density",
        "axes": [f"axis_{a}" for a in range(len(modes))],
        "grid": [0] * len(modes),
        "channels": [f"channel_{c}" for c in range(inputs - len(modes))],
    }
    metadata = {
        "format": "condop-model",
        "version": "1",
        "architecture": json.dumps(architecture),
        "input": json.dumps(description),
        "training": json.dumps({"converted_from": "neuraloperator"}),
    }
    return bytes(safetensors.torch.save(weights, metadata))


def to_peer(path: Path) -> Any:
    with safetensors.safe_open(path, "pt") as file:
        metadata = file.metadata() or {}
    if (metadata.get("format"), metadata.get("version")) != ("condop-model", "1"):
        raise ValueError("this is not a condop model of format version 1")
    a = json.loads(metadata["architecture"])
    if a.get("family") != "fno" or not a["projection_hidden"]:
        raise ValueError("this is not an FNO with a hidden layer in its projection")

    def ratio(key: str) -> float:
        """One that truncates to the size."""
        exact = a[key] / a["width"]
        return float(exact if int(exact * a["width"]) == a[key] else exact + 1e-9)

    model = FNO(
        n_modes=tuple(a["modes"]),
        in_channels=a["in_channels"],
        out_channels=a["out_channels"],
        hidden_channels=a["width"],
        n_layers=a["layers"],
        lifting_channel_ratio=ratio("lifting_hidden"),
        projection_channel_ratio=ratio("projection_hidden"),
        channel_mlp_expansion=ratio("layer_hidden"),
        domain_padding=a["padding"] or None,
    )
    weights, state = safetensors.torch.load_file(path), model.state_dict()
    for name, theirs in name_pairs(a["layers"], not a["lifting_hidden"]):
        tensor = weights[name]
        if name.endswith(".mix0"):
            tensor = torch.complex(*tensor.chunk(2, dim=1)).permute(1, 2, 0)
        elif name.endswith(".weight"):
            tensor = tensor.T
        state[theirs].copy_(tensor.reshape(state[theirs].shape))
    return model


def read_checkpoint(path: Path) -> Any:
    """Admits the two objects that a default FNO pickles, and runs no other code from the file."""
    with torch.serialization.safe_globals([torch.nn.functional.gelu, SpectralConv]):
        try:
            return torch.load(path, map_location="cpu", weights_only=True)
        except (pickle.UnpicklingError, EOFError) as error:
            raise ValueError("this is not a checkpoint of an FNO with the default parts") from error


def write(path: Path, content: object) -> None:
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as file:
            if isinstance(content, bytes):
                file.write(content)
            else:
                torch.save(content, file)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def convert(source: Path, result: Path) -> None:
    if result.suffix == ".safetensors":
        write(result, to_condop(read_checkpoint(source)))
    elif result.name.endswith("_state_dict.pt"):
        state = to_peer(source).state_dict()
        stem = result.name.removesuffix("_state_dict.pt")
        write(result.with_name(f"{stem}_metadata.pkl"), state["_metadata"])
        write(result, state)
    else:
        raise ValueError(f"the name {result} must end in .safetensors or _state_dict.pt")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", type=Path)
    parser.add_argument("result", type=Path)
    arguments = parser.parse_args()
    try:
        convert(arguments.source, arguments.result)
    except (OSError, ValueError, RuntimeError, KeyError, safetensors.SafetensorError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        print(f"convert_fno: {arguments.source}: {cause}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
