"""Where scikit-learn's y, and the parameter `bounds`, hold one target or several."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from . import _core
from ._frames import Range, along_last_axis, cells_of, name_of, named_table
from ._layout import Columns, unused, vector

WHOLE_LINE = (-math.inf, math.inf)


def read_y(y: Any, taken: Sequence[str]) -> Columns:
    """Each target's cells, under a name that is not taken."""
    table = named_table(y)
    if table is None and (values := cells_of(y).values).ndim == 2:
        table = along_last_axis(values)
    if table is None or table.width < 2:
        return {unused(name_of(y) or "target", taken): vector(y)}
    columns: Columns = {}
    for k, name in enumerate(table.names or [f"target {k}" for k in range(table.width)]):
        columns[unused(name, [*taken, *columns])] = table.column(k)
    return columns


def match_y(y: Any, targets: Sequence[str]) -> Columns:
    """By name if y has all the names, and else by position."""
    columns = read_y(y, [])
    if len(targets) > 1 and set(targets) <= set(columns):
        return {name: columns[name] for name in targets}
    if len(columns) != len(targets):
        raise ValueError(f"y has {len(columns)} column(s), but the fit has {len(targets)}")
    return dict(zip(targets, columns.values(), strict=True))


def pair(bounds: Any) -> Range:
    if bounds is None:
        return WHOLE_LINE
    if not hasattr(bounds, "__len__") or len(bounds) != 2 or None in list(bounds):
        raise ValueError(f"bounds must be two numbers, such as (0, math.inf), not {bounds!r}")
    return float(bounds[0]), float(bounds[1])


def bounds_of(bounds: Any, targets: Sequence[str]) -> list[Range]:
    """From one pair for all, a pair or None for each, or a mapping by name."""
    if isinstance(bounds, Mapping):
        chosen = {_core.require_column(targets, name): bounds[name] for name in bounds}
        return [pair(chosen.get(k)) for k in range(len(targets))]
    if bounds is None or not any(hasattr(item, "__len__") for item in bounds):
        return [pair(bounds)] * len(targets)
    if len(bounds) != len(targets):
        raise ValueError(f"bounds has {len(bounds)} pairs, for {len(targets)} target(s)")
    return [pair(item) for item in bounds]
