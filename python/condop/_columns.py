"""Turns arrays, lists and pandas objects into the columns of doubles that the extension takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_array

Array = NDArray[np.float64]
Levels = NDArray[Any] | None

NEW_LEVEL = -1.0


def numbers(values: Any, name: str) -> Array:
    """Of any shape. Refuses missing values and infinities."""
    array = np.asarray(values)
    if array.dtype.kind in "mM":
        raise ValueError(f"{name} holds dates or durations; convert them to numbers first")
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values; drop those rows first")
    if array.dtype == np.float64 and np.isfinite(array).all():
        return array
    # pandas knows how to turn its own missing values into NaN.
    flat = values if array.ndim == 1 else array.reshape(-1)
    checked = check_array(
        flat, dtype=np.float64, ensure_2d=False, ensure_min_samples=0, input_name=name
    )
    return np.asarray(checked).reshape(array.shape)


def as_table(values: Any) -> Any:
    """A data frame or an array. A list keeps its numbers and its text apart."""
    if hasattr(values, "iloc") or isinstance(values, np.ndarray):
        return values
    array = np.asarray(values)
    return np.asarray(values, dtype=object) if array.dtype.kind == "U" else array


def column_of(table: Any, index: int) -> Any:
    return table.iloc[:, index] if hasattr(table, "iloc") else table[..., index]


def names_of(values: Any, name: str) -> NDArray[np.str_]:
    array = np.asarray(values)
    absent = values.isna() if hasattr(values, "isna") else (array != array) | (array == None)  # noqa: E711
    if np.any(absent):
        raise ValueError(f"{name} has missing values; drop those rows first")
    return array.astype(str)


def find_levels(column: Any, name: str) -> Levels:
    """The sorted levels of text or of a pandas category, and None for numbers."""
    array = np.asarray(column)
    if str(getattr(column, "dtype", "")) != "category" and array.dtype.kind not in "UST":
        if array.dtype.kind != "O" or not any(isinstance(cell, str) for cell in array):
            return None
        names_of(column, name)
        if not all(isinstance(cell, str) for cell in array):
            raise ValueError(f"{name} mixes text and numbers")
    # A category of numbers keeps them, so that 1 and 1.0 are one level.
    return np.unique(
        numbers(column, name) if array.dtype.kind in "biuf" else names_of(column, name)
    )


def encode(column: Any, levels: Levels, name: str) -> Array:
    if levels is None:
        return numbers(column, name)
    names = numbers(column, name) if levels.dtype.kind == "f" else names_of(column, name)
    places = np.searchsorted(levels, names).clip(max=len(levels) - 1)
    return np.where(levels[places] == names, places, NEW_LEVEL)
