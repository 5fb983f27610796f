"""The papers' operators, on arrays."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._frames import Array, Range, floats


class Bound(NamedTuple):
    """The claim lhs <= rhs. An empty one holds, but says nothing."""

    lhs: float
    rhs: float
    holds: bool
    empty: bool


def numbers(values: ArrayLike, name: str) -> Array:
    array = floats(values)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN, infinity or masked values")
    return array


def given_first(joint: ArrayLike, target_axis: int) -> Array:
    if target_axis not in (0, 1):
        raise ValueError(f"target_axis must be 0 or 1, not {target_axis!r}")
    array = np.asarray(joint, dtype=np.float64)
    return np.ascontiguousarray(array.T if target_axis == 0 else array)


def exact(
    joint: ArrayLike,
    *,
    target_range: Range,
    given_range: Range,
    given: ArrayLike | None = None,
    target_axis: int = 0,
    log: bool = False,
) -> Array:
    """Divides a gridded joint density, or with `log` its logarithm, by its marginal.

    Nodes are even and include both ends of each range. The result has the joint's order of axes,
    with a conditional density for each value of `given`, or else for each node.
    """
    at = None if given is None else numbers(given, "given").ravel()
    result = _core.exact(given_first(joint, target_axis), target_range, given_range, log, at)
    if given is not None and np.ndim(given) == 0:
        return result.ravel()
    return result.T if target_axis == 0 else result


def bounds(
    p: ArrayLike,
    q: ArrayLike,
    *,
    target_range: Range,
    given_range: Range,
    alpha: float = 1.0,
    box: Range | None = None,
    target_axis: int = 0,
) -> dict[str, Bound]:
    """The conditioning paper's stability bounds on two gridded joints, by statement.

    Those whose hypotheses fail are left out. `alpha` is the Hölder exponent, and `box` is the
    range B of the given in Lemma 4.3.
    """
    pair = given_first(p, target_axis), given_first(q, target_axis)
    rows = _core.bounds(*pair, target_range, given_range, alpha, box)
    return {row[0]: Bound(*row[1:]) for row in rows}


class NeuralOperator:
    """A trained neural operator with a fixed basis, or an FNO, from its model file."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self._file = Path(path).read_bytes()
        self._operator = _core.Operator(self._file)
        self.axes = self._operator.axes()
        self.in_channels, self.out_channels = self._operator.channels()

    def __call__(self, functions: ArrayLike) -> Array:
        """Maps [batch, grid..., channels] to the same, at any resolution.

        If there is one channel, its axis may be left out, and then is left out of the result.
        """
        array = numbers(functions, "functions")
        bare = array.ndim == self.axes + 1 and self.in_channels == 1
        result = self._operator.apply(np.ascontiguousarray(array[..., None] if bare else array))
        return result[..., 0] if bare and self.out_channels == 1 else result

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_operator": None}

    def __setstate__(self, state: dict[str, object]) -> None:
        self.__dict__.update(state)
        self._operator = _core.Operator(self._file)
