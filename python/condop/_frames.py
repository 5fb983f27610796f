"""Hands arrays, lists and data frames to the extension, which decides what their cells mean."""

import datetime
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse

from . import _core

Array = NDArray[np.float64]
Range = tuple[float, float]

TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
LARGEST_EXACT = 2**53


@dataclass
class Cells:
    """One column's values, of any shape."""

    values: NDArray[Any]
    category: bool = False


@dataclass
class Table:
    """Columns that are converted only when they are asked for."""

    names: list[str] | None
    width: int
    column: Callable[[int], Cells]


def spell(cell: Any) -> str:
    """A cell as a file would hold it."""
    if cell is None or cell is np.ma.masked:
        return ""
    if isinstance(cell, int | np.integer) and not isinstance(cell, bool):
        return str(int(cell))
    if isinstance(cell, float):
        return _core.spell(cell)
    if isinstance(cell, np.datetime64):
        return (
            ""
            if np.isnat(cell)
            else str(np.datetime_as_string(cell, "auto" if "T" not in str(cell) else "ns"))
        )
    if isinstance(cell, bytes):
        return cell.decode()
    # pandas's own missing values, without importing it.
    if type(cell).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    return str(cell).removesuffix(".0") if isinstance(cell, np.floating) else str(cell)


def as_array(values: Any) -> NDArray[Any]:
    """Unlike NumPy's own conversion, it keeps masks, and a list's text, numbers and digits."""
    array = np.asarray(values)
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        if array.dtype.kind in "fmM":
            return np.where(
                values.mask,
                np.array("nan" if array.dtype.kind == "f" else "NaT", array.dtype),
                array,
            )
        return np.where(values.mask, np.array(None), array.astype(object))
    inexact = array.dtype.kind == "U" or (array.dtype.kind == "f" and has_long_numbers(array))
    return np.asarray(values, object) if isinstance(values, list | tuple) and inexact else array


def has_long_numbers(array: NDArray[Any]) -> bool:
    return bool(array.size > 0 and max(float(array.max()), -float(array.min())) >= LARGEST_EXACT)


def series_cells(series: nw.Series[Any]) -> Cells:
    dtype = series.dtype
    if isinstance(dtype, nw.Datetime) and dtype.time_zone is not None:
        series = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    category = dtype in (nw.Categorical, nw.Enum)
    # These would pass through floats.
    if category or (dtype.is_integer() and series.null_count() > 0):
        return Cells(np.fromiter(series.to_list(), object, len(series)), category)
    return Cells(as_array(series.to_numpy()))


def cells_of(values: Any) -> Cells:
    if isinstance(values, np.ndarray):
        return Cells(as_array(values))
    if nw.dependencies.is_pandas_like_index(values):
        values = values.to_series()
    # A pandas array has no methods that narwhals knows.
    category = str(getattr(values, "dtype", "")) == "category"
    series = nw.from_native(values, series_only=True, pass_through=True)
    return (
        series_cells(series) if isinstance(series, nw.Series) else Cells(as_array(values), category)
    )


def name_of(values: Any) -> str | None:
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name else None


def named_table(values: Any, wanted: Sequence[str] = ()) -> Table | None:
    """A data frame, a mapping, a structured array, or a pandas row with one of those names."""
    if issparse(values):
        raise TypeError("sparse input is not supported; call toarray() first")
    if isinstance(values, Mapping):
        keys = list(values)
        return Table([str(key) for key in keys], len(keys), lambda i: cells_of(values[keys[i]]))
    if fields := getattr(getattr(values, "dtype", None), "names", None):
        return Table(list(fields), len(fields), lambda i: cells_of(values[fields[i]]))
    if isinstance(values, np.ndarray):
        return None
    if nw.dependencies.is_pandas_like_series(values):
        labels = values.index
        is_row = (
            labels.dtype.kind == "O"
            and labels.is_unique
            and any(
                _core.find_column([str(label) for label in labels], name) is not None
                for name in wanted
            )
        )
        return named_table(dict(values.items())) if is_row else None
    frame = nw.from_native(values, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        raise TypeError("a lazy frame is not supported; call collect() first")
    if not isinstance(frame, nw.DataFrame):
        # Such as Arrow's record batch. NumPy would take its columns by position.
        labels = getattr(values, "column_names", None) or getattr(values, "columns", None)
        return None if labels is None else named_table({label: values[label] for label in labels})
    names = frame.columns
    return Table(
        names if all(isinstance(name, str) for name in names) else None,
        len(names),
        lambda i: series_cells(frame.get_column(names[i])),
    )


def along_last_axis(array: NDArray[Any]) -> Table:
    return Table(None, array.shape[-1], lambda i: Cells(array[..., i]))


def add_column(frame: _core.Frame, name: str, cells: Cells) -> None:
    values = cells.values.ravel()
    kind = values.dtype.kind
    if kind == "c":
        raise ValueError("Complex data not supported")
    if kind == "m":
        raise ValueError(f"{name} holds durations; convert them to numbers first")
    if kind == "M" and not cells.category:
        unit, step = np.datetime_data(values.dtype)
        if unit not in TICKS_PER_SECOND or step != 1:
            unit = "ns" if unit in ("ps", "fs", "as", "ms", "us", "ns") else "s"
        ticks = np.ascontiguousarray(values, f"=M8[{unit}]").view(np.int64)
        frame.add_times(name, ticks, TICKS_PER_SECOND[unit])
    elif not cells.category and (kind in "bf" or (kind in "iu" and not has_long_numbers(values))):
        frame.add_numbers(name, np.ascontiguousarray(values, np.float64))
    else:
        listed = list(values) if kind in "fM" else values.tolist()
        frame.add_cells(name, listed, cells.category, spell)


def frame_of(columns: Mapping[str, Cells]) -> _core.Frame:
    frame = _core.Frame()
    for name, cells in columns.items():
        add_column(frame, name, cells)
    return frame


def broadcast(columns: Mapping[str, Cells]) -> tuple[dict[str, Cells], tuple[int, ...]]:
    shape = np.broadcast_shapes(*(cells.values.shape for cells in columns.values()))
    return {
        name: Cells(np.broadcast_to(cells.values, shape), cells.category)
        for name, cells in columns.items()
    }, shape


def floats(values: Any) -> Array:
    """With NaN for each kind of missing value."""
    array = cells_of(values).values
    if array.dtype.kind in "mM":
        raise ValueError("numbers are needed, not dates or durations")
    if array.dtype.kind != "O":
        return array.astype(np.float64, copy=False)
    numbers = [math.nan if spell(cell) == "" else float(cell) for cell in array.flat]
    return np.array(numbers, np.float64).reshape(array.shape)


def seed_of(seed: int | None) -> int:
    if seed is not None and seed < 0:
        raise ValueError("the seed must not be negative")
    return int(np.random.default_rng().integers(2**63)) if seed is None else seed
