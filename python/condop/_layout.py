"""Where scikit-learn's X, and the argument `given`, hold the columns of a fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.validation import check_array, column_or_1d

from . import _core
from ._frames import Cells, Table, along_last_axis, cells_of, name_of, named_table

Columns = dict[str, Cells]


def read_x(X: Any, wanted: Sequence[str] = ()) -> tuple[Table, bool]:
    """X's columns, and whether it is a table rather than one bare column."""
    if (table := named_table(X, wanted)) is not None:
        return table, True
    cells = cells_of(X)
    if cells.values.ndim == 1:
        name = name_of(X)
        return Table(None if name is None else [name], 1, lambda _: cells), False
    if cells.values.ndim != 2:
        raise ValueError(f"X must be one column or [rows, columns], not {cells.values.shape}")
    # For its usual messages on a table without columns, or with one row to fit.
    check_array(np.broadcast_to(False, cells.values.shape), ensure_min_samples=0 if wanted else 2)
    return along_last_axis(cells.values), True


def vector(values: Any) -> Cells:
    table = named_table(values)
    cells = table.column(0) if table is not None and table.width == 1 else cells_of(values)
    if cells.values.ndim != 1:
        cells.values = column_or_1d(cells.values, warn=True)
    return cells


def unused(name: str, taken: Sequence[str]) -> str:
    return name if name not in taken else unused(name + "_", taken)


def add_vector(columns: Columns, name: str, values: Any) -> str:
    """Returns the name that the new column got, or "" if there are no values."""
    if values is None:
        return ""
    name = unused(name, list(columns))
    columns[name] = vector(values)
    return name


def unnamed(position: int) -> str:
    return f"given {position}"


def choose(table: Table, wanted: Any) -> list[int]:
    """The positions of one or several columns, each a name or a position."""
    positions = []
    for column in [wanted] if isinstance(wanted, str | int) else wanted:
        if isinstance(column, str) and table.names is not None:
            positions.append(_core.require_column(table.names, column))
        elif column in range(table.width):
            positions.append(int(column))
        else:
            raise ValueError(f"X has no column {column!r}; it has {table.names or table.width}")
    return positions


@dataclass
class Layout:
    """That of the X in `fit`."""

    names: list[str]  # Of the givens.
    positions: list[int]  # Of the givens in X.
    width: int
    named: bool
    is_table: bool

    def by_name(self, table: Table) -> Columns | None:
        if table.names is None or not self.named:
            return None
        return {name: table.column(_core.require_column(table.names, name)) for name in self.names}

    def by_position(self, table: Table, positions: Sequence[int]) -> Columns:
        return {name: table.column(i) for name, i in zip(self.names, positions, strict=True)}

    def rows(self, X: Any) -> Columns:
        table = read_x(X, self.names)[0]
        if columns := self.by_name(table):
            return columns
        if table.width != self.width:
            raise ValueError(
                f"X has {table.width} features, but ConditionalDensity is expecting {self.width} "
                "features as input"
            )
        return self.by_position(table, self.positions)

    def queries(self, given: Any) -> Columns:
        table = named_table(given, self.names)
        if table is not None and (columns := self.by_name(table)):
            return columns
        if isinstance(given, dict) and not self.named:
            raise ValueError("the fit's columns have no names, so given cannot be a mapping")
        count = len(self.names)
        if table is None:
            cells = cells_of(given)
            shape = cells.values.shape
            has_columns = self.is_table and len(shape) > 1 and shape[-1] in (1, self.width)
            if count == 1 and not has_columns:
                return {self.names[0]: cells}
            table = along_last_axis(np.atleast_1d(cells.values))
        if table.width not in (count, self.width):
            raise ValueError(f"given needs a last axis of length {count}, not {table.width}")
        return self.by_position(
            table, self.positions if table.width == self.width else range(count)
        )
