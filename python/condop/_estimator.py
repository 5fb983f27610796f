"""The estimator, by scikit-learn's conventions."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from . import _core
from ._columns import Array, as_table, column_of, encode, find_levels, numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Region = list[tuple[float, float]]


class ConditionalDensity(BaseEstimator):  # type: ignore[misc]
    """p(target | given), from a pretrained operator. There is nothing to tune.

    scikit-learn's X is the given, and its y is the target. The other methods take the keywords
    `target` and `given`, which broadcast against each other. With two givens, `given` is a data
    frame, a mapping by name, or an array whose last axis has length 2.

    Parameters
    ----------
    columns : names or positions of the one or two columns of X to use. By default, all of them.
    bounds : the target's support as (lower, upper); either may be infinite.
    target_type : "auto", "continuous" or "discrete".
    model : a file from //experiments:pretrain, in place of the built-in operator.

    Attributes
    ----------
    target_type_ : "continuous", "discrete", or "mixed" for a density with point masses.
    point_masses_ : the values that have a probability of their own.
    levels_ : for each given, the levels of a category, or None.
    effective_rows_ : the effective sample size under the weights.
    """

    def __init__(
        self,
        *,
        columns: Sequence[int | str] | None = None,
        bounds: tuple[float, float] | None = None,
        target_type: str = "auto",
        model: str | PathLike[str] | None = None,
    ) -> None:
        self.columns = columns
        self.bounds = bounds
        self.target_type = target_type
        self.model = model

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> ConditionalDensity:
        """X is one column, or [rows, columns]. Text and pandas categories are categories."""
        self.__dict__.pop("_fit", None)
        if y is None:
            raise ValueError("ConditionalDensity requires y to be passed, but the target y is None")
        table = self._table(X, reset=True)
        self._used = self._choose_columns()
        names = getattr(self, "feature_names_in_", None)
        self._names = [f"given {i}" if names is None else names[i] for i in self._used]
        self._target_name = str(getattr(y, "name", None) or "target")
        self.levels_ = [find_levels(column_of(table, i), "X") for i in self._used]
        given = [np.ascontiguousarray(column) for column in self._encode(table, self._used)]
        target, weight = self._vector(y, "y"), None
        if sample_weight is not None:
            weight = self._vector(sample_weight, "sample_weight")
        model = (
            _core.Model.shipped(len(given))
            if self.model is None
            else _core.Model(Path(self.model).read_bytes())
        )
        category = [levels is not None for levels in self.levels_] + [False]
        bounds = (-math.inf, math.inf) if self.bounds is None else self.bounds
        if len(bounds) != 2 or None in bounds:
            raise ValueError(f"bounds must be two numbers, such as (0, math.inf), not {bounds!r}")
        self._options = (category[:2], str(self.target_type), (float(bounds[0]), float(bounds[1])))
        self._fit = _core.Fit(target, given, weight, *self._options, model)
        self._model = model
        self.target_type_ = self._fit.target_type()
        self.point_masses_ = self._fit.point_masses()
        self.effective_rows_ = self._fit.effective_rows()
        return self

    def predict(self, X: Any) -> Array:
        """The conditional mean for each row."""
        points = self._rows(X)
        return self._fit.mean(points)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The mean log-likelihood. At a point mass the likelihood is its probability."""
        points, target = self._rows(X), self._vector(y, "y")
        weight = None if sample_weight is None else self._vector(sample_weight, "sample_weight")
        likelihood = self._fit.pdf(points, target)
        exact = np.isin(target, self.point_masses_)
        likelihood[exact] = self._fit.mass(points[exact], target[exact])
        if weight is not None:
            likelihood[weight == 0] = 1
        with np.errstate(divide="ignore"):
            return float(np.average(np.log(likelihood), weights=weight))

    def pdf(self, *, target: ArrayLike, given: Any) -> Array:
        """The density of the continuous part."""
        return self._evaluate(_core.Fit.pdf, target, given)

    def logpdf(self, *, target: ArrayLike, given: Any) -> Array:
        """The logarithm of `pdf`."""
        with np.errstate(divide="ignore"):
            return np.log(self.pdf(target=target, given=given))

    def mass(self, *, target: ArrayLike, given: Any) -> Array:
        """The probability of exactly that value."""
        return self._evaluate(_core.Fit.mass, target, given)

    def cdf(self, *, target: ArrayLike, given: Any) -> Array:
        """The probability of that value or less."""
        return self._evaluate(_core.Fit.cdf, target, given)

    def quantile(self, probability: ArrayLike, *, given: Any) -> Array:
        """The least value at which the CDF reaches the probability."""
        return self._evaluate(_core.Fit.quantile, probability, given)

    def hdr(self, probability: float, *, given: Any) -> Region | list[Region]:
        """The shortest set of that probability, as intervals; for several queries, one each."""
        points = self._points(given)
        regions = self._fit.hdr(points.reshape(-1, points.shape[-1]), probability)
        return regions[0] if points.ndim == 1 else regions

    def sample(self, count: int = 1, *, given: Any, seed: int | None = None) -> Array:
        """Draws, along a new last axis. A seed gives those of `condop sample`."""
        points = self._points(given)[..., None, :]
        if seed is None:
            seed = int(np.random.default_rng().integers(2**63))
        if count < 0 or seed < 0:
            raise ValueError("count and seed must not be negative")
        shape = (*points.shape[:-2], count)
        levels = _core.uniforms(seed, math.prod(shape)).reshape(shape)
        return self._broadcast(_core.Fit.quantile, levels, points)

    def extrapolates(self, *, given: Any) -> NDArray[np.bool_]:
        """Whether no data lie near, so that little supports the answer."""
        return self._evaluate(lambda fit, points, _: fit.extrapolates(points), 0, given) > 0

    def pdf_band(self, *, target: ArrayLike, given: Any, confidence: float = 0.9) -> Array:
        """The lower and upper ends of a pointwise band for `pdf`, along a new first axis."""
        return self._evaluate(lambda fit, *pairs: fit.pdf_band(*pairs, confidence), target, given)

    def quantile_band(
        self, probability: ArrayLike, *, given: Any, confidence: float = 0.9
    ) -> Array:
        """Likewise for `quantile`. The first band takes as long as about 32 fits."""
        return self._evaluate(
            lambda fit, *pairs: fit.quantile_band(*pairs, confidence), probability, given
        )

    def plot(
        self,
        *,
        held: float | str | None = None,
        quantiles: Sequence[float] = (0.05, 0.5, 0.95),
        ax: Axes | None = None,
    ) -> Axes:
        """Draws the density, quantile curves and rows along the first given.

        A second given is fixed at `held`: by default its median, or its commonest level.
        """
        from ._plot import draw

        check_is_fitted(self)
        at = None if held is None else float(encode(held, self.levels_[-1], "held"))
        if at is not None and len(self.levels_) == 1:
            raise ValueError("held is the value of a second given, and there is none")
        return draw(self._fit, self._target_name, self._names, self.levels_, at, quantiles, ax)

    def _table(self, X: Any, *, reset: bool) -> Any:
        if issparse(X):
            raise TypeError("sparse input is not supported; call toarray() first")
        table = as_table(X)
        if table.ndim == 1:
            table = table.to_frame() if hasattr(table, "to_frame") else table[:, None]
        if table.ndim != 2:
            raise ValueError(f"X must be one column or [rows, columns], not {table.shape}")
        # For its usual messages on tables without rows or columns.
        check_array(np.broadcast_to(False, table.shape), ensure_min_samples=2 if reset else 0)
        validate_data(self, table, reset=reset, skip_check_array=True)
        return table

    def _choose_columns(self) -> list[int]:
        count, names = self.n_features_in_, list(getattr(self, "feature_names_in_", []))
        wanted = range(count) if self.columns is None else self.columns
        used = []
        for column in [wanted] if isinstance(wanted, str | int) else wanted:
            if column not in names and column not in range(count):
                raise ValueError(f"X has no column {column!r}; it has {names or count}")
            used.append(names.index(column) if column in names else int(column))
        if not 1 <= len(used) <= 2:
            raise ValueError(
                f"there are {len(used)} given columns, and condop takes one or two; "
                "choose them with columns="
            )
        return used

    @staticmethod
    def _vector(values: Any, name: str) -> Array:
        array = numbers(values, name)
        return np.ascontiguousarray(array if array.ndim == 1 else column_or_1d(array, warn=True))

    def _encode(self, table: Any, indices: Sequence[int]) -> list[Array]:
        return [
            encode(column_of(table, i), levels, "X")
            for i, levels in zip(indices, self.levels_, strict=True)
        ]

    def _rows(self, X: Any) -> Array:
        check_is_fitted(self)
        return np.stack(self._encode(self._table(X, reset=False), self._used), axis=-1)

    def _points(self, given: Any) -> Array:
        """The queries, as [..., givens]."""
        check_is_fitted(self)
        count = len(self._used)
        named = isinstance(given, Mapping) or hasattr(given, "columns")
        if named and hasattr(self, "feature_names_in_"):
            if absent := [name for name in self._names if name not in given]:
                raise ValueError(f"given has no column {absent[0]!r}")
            columns = [given[name] for name in self._names]
        elif count == 1 and not named:
            columns = [given]
        else:
            table = as_table(given)
            if table.shape[-1:] != (count,):
                raise ValueError(f"given needs a last axis of length {count}, not {table.shape}")
            columns = [np.asarray(table)[..., i] for i in range(count)]
        pairs = zip(columns, self.levels_, strict=True)
        encoded = [encode(column, levels, "given") for column, levels in pairs]
        return np.stack(np.broadcast_arrays(*encoded), axis=-1)

    def _evaluate(self, method: Callable[..., Array], values: ArrayLike, given: Any) -> Array:
        array = np.asarray(values, dtype=np.float64)
        if np.isnan(array).any():
            raise ValueError("cannot evaluate at NaN")
        return self._broadcast(method, array, self._points(given))

    def _broadcast(self, method: Callable[..., Array], values: Array, points: Array) -> Array:
        shape, count = np.broadcast_shapes(values.shape, points.shape[:-1]), points.shape[-1]
        result = method(
            self._fit,
            np.ascontiguousarray(np.broadcast_to(points, (*shape, count))).reshape(-1, count),
            np.broadcast_to(values, shape).ravel(),
        )
        return result.reshape(result.shape[:-1] + shape)[()]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fit")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.string = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the rows and the operator, and is fitted again when it is loaded."""
        state = dict(self.__dict__)
        state.pop("_model", None)
        if "_fit" in state:
            state["_fit"] = (self._fit.rows(), self._model.to_bytes())
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if "_fit" in state:
            (target, given, weight), model = state["_fit"]
            self._model = _core.Model(model)
            self._fit = _core.Fit(target, given, weight, *self._options, self._model)
