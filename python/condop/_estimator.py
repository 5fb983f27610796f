"""The estimator, by scikit-learn's conventions."""

from __future__ import annotations

import copy
import dataclasses
import json
import math
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from . import _core, _pickles
from ._frames import Array, broadcast, cells_of, floats, frame_of, named_table, seed_of, spell
from ._layout import Columns, Layout, add_vector, choose, read_x, unnamed
from ._targets import WHOLE_LINE, bounds_of, match_y, read_y

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Region = list[tuple[float, float]]
Shape = tuple[int, ...]

PICKLE_VERSION = 2


def warn(notes: Sequence[_core.Note]) -> None:
    for note in notes:
        if note.warning:
            warnings.warn(note.text, stacklevel=3)


def typed(levels: list[str]) -> NDArray[Any]:
    """As numbers, if that is all they are."""
    for kind in (int, float):
        try:
            numbers = [kind(level) for level in levels]
        except ValueError:
            continue
        if [spell(number) for number in numbers] == levels:
            return np.array(numbers)
    return np.array(levels)


class ConditionalDensity(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """p(target | given), from a pretrained operator and learned summaries, with nothing to tune.

    scikit-learn's X is the given, and its y is the target. The other methods take the keywords
    `target` and `given`, which broadcast against each other. With several givens, `given` is a data
    frame, a mapping by name, or an array whose last axis holds the columns.

    A y of several columns is fitted jointly. Draws, quantiles and predictions then have a last axis
    for the targets, `log_likelihood` is the joint one, and `marginal` gives the rest.

    Parameters
    ----------
    columns : names or positions of the columns of X to use. By default, all of them.
    bounds : the target's support as (lower, upper); either may be infinite. For several
        targets, one pair for all, a list with one for each, or a mapping by name.
    target_type : "auto", "continuous", "discrete" or "count".
    model : a file from //experiments:pretrain, in place of the built-in operator.
    categorical : names or positions of givens that are categories, whatever their cells.
    missing : cells that mean missing, beside NaN, None and the usual words.
    decimal : "." or ",", for numbers in text that could mean thousands, such as "1,195".
    effort : "full", or "quick" for a cheaper fit of many givens.
    exposure : the name or position of a positive column of X to which the mean is proportional.

    Attributes
    ----------
    targets_ : the targets' names. With several, the next two are lists, with an item for each.
    target_type_ : "continuous", "discrete", or "mixed" for a density with point masses.
    point_masses_ : the values that have a probability of their own.
    levels_ : for each given, the levels of a category, or None.
    effective_rows_ : the effective sample size under the weights.
    notes_ : what the fit assumed or left out.
    """

    _fitted: _core.JointModel
    _first: _core.TableModel  # Its first factor, which reads the givens.

    __metadata_request__predict = {"quantiles": True}

    def __init__(
        self,
        *,
        columns: Sequence[int | str] | None = None,
        bounds: Any = None,
        target_type: str = "auto",
        model: str | os.PathLike[str] | None = None,
        categorical: Sequence[int | str] | None = None,
        missing: Sequence[Any] | None = None,
        decimal: str | None = None,
        effort: str = "full",
        exposure: int | str | None = None,
    ) -> None:
        self.columns = columns
        self.bounds = bounds
        self.target_type = target_type
        self.model = model
        self.categorical = categorical
        self.missing = missing
        self.decimal = decimal
        self.effort = effort
        self.exposure = exposure

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None
    ) -> ConditionalDensity:
        """X is one column, or [rows, columns]. Rows that lack y, or all of X, are left out.

        Rows that share a value of `groups` are held out together by `check` and by bands.
        """
        for name in ("_fitted", "_first", "feature_names_in_"):
            self.__dict__.pop(name, None)
        if y is None:
            raise ValueError("ConditionalDensity requires y to be passed, but the target y is None")
        table, is_table = read_x(X)
        names = table.names or [unnamed(i) for i in range(table.width)]
        positions = choose(table, range(table.width) if self.columns is None else self.columns)
        exposure = [] if self.exposure is None else choose(table, [self.exposure])
        positions = [i for i in positions if i not in exposure] + exposure
        given = [names[i] for i in positions]
        layout = Layout(given, positions, table.width, table.names is not None, is_table)
        targets = read_y(y, given)
        columns = layout.by_position(table, positions) | targets
        weights = add_vector(columns, "sample_weight", sample_weight)
        grouping = add_vector(columns, "groups", groups)
        categorical = [] if self.categorical is None else choose(table, self.categorical)
        missing = np.atleast_1d(np.asarray([] if self.missing is None else self.missing, object))
        fitted = _core.JointModel.fit(
            frame_of(columns),
            targets=list(targets),
            given=given,
            weights=weights,
            exposure=given[-1] if exposure else "",
            groups=grouping,
            categorical=[names[i] for i in categorical],
            missing=[spell(cell) for cell in missing],
            decimal=self.decimal or "",
            effort=str(self.effort),
            target_type=str(self.target_type),
            bounds=bounds_of(self.bounds, list(targets)),
            model=None if self.model is None else Path(self.model).read_bytes(),
        )
        self._adopt(fitted, layout, table.names)
        warn(fitted.notes())
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file of `condop fit`. It holds no rows."""
        self._whole().save(os.fsencode(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> ConditionalDensity:
        """Reads such a file. X then has the givens' names, or those columns in order."""
        fitted = _core.JointModel.load(os.fsencode(path))
        each = [factor.facts() for factor in fitted.factors()]
        facts, bounds = each[0], [own["bounds"] for own in each]
        names, count = facts["given"], len(facts["given"])
        density = cls(
            bounds=None if set(bounds) == {WHOLE_LINE} else bounds if bounds[1:] else bounds[0],
            target_type=facts["asked_type"],
            categorical=[i for i in range(count) if facts["levels"][i] is not None] or None,
            missing=facts["missing"] or None,
            decimal=facts["decimal"] or None,
            exposure=count - 1 if facts["exposure"] else None,
        )
        named = not all(name.startswith("given ") and name[6:].isdigit() for name in names)
        layout = Layout(names, list(range(count)), count, named, is_table=True)
        density._adopt(fitted, layout, names if named else None)
        return density

    def marginal(self, target: int | str) -> ConditionalDensity:
        """p(one target | given), by its name or position. The first call takes as long as a fit."""
        check_is_fitted(self)
        k = _core.require_column(self.targets_, target) if isinstance(target, str) else target
        if k not in range(len(self.targets_)):
            raise ValueError(f"there are {len(self.targets_)} target(s), so none is number {k}")
        if not self._several():
            return self
        own = copy.copy(self)
        own._hold(_core.JointModel(self._fitted.marginal(k)))
        own.bounds = own._first.facts()["bounds"]
        return own

    def predict(self, X: Any, quantiles: ArrayLike | None = None) -> Array:
        """The conditional mean of each row or, with `quantiles`, [rows, levels] of those."""
        if self._several():
            return self._each(lambda own: own.predict(X, quantiles))
        model = self._model()
        queries, shape = self._read(self._layout.rows(X))
        if quantiles is None:
            return model.mean(queries)
        levels = floats(quantiles)
        return self._pairs(
            model.quantile, levels, queries, (math.prod(shape),) + (1,) * levels.ndim
        )

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The mean log-likelihood. At a point mass the likelihood is its probability."""
        score, notes = self._whole().score(*self._scored(X, y, sample_weight))
        warn(notes)
        return score

    def check(
        self, X: Any = None, y: Any = None, sample_weight: Any = None, *, split: str = "auto"
    ) -> dict[str, Any]:
        """The JSON of `condop check`: on these test rows, or else by cross-validation.

        `split` is "random", "ordered" for blocks of neighbouring rows, or "auto" to choose.
        """
        if (X is None) != (y is None):
            raise ValueError("check takes both X and y, or neither")
        model = self._whole()
        test, weights = (None, "") if X is None else self._scored(X, y, sample_weight)
        report, notes = model.check(test, weights, str(split))
        warn(notes)
        return dict(json.loads(report))

    def status(self, *, given: Any) -> NDArray[np.str_]:
        """ "ok", "extrapolated" where no data lie near, or "missing" where answers are NaN."""
        queries, shape = self._queries(given)
        codes = self._first.status(queries).astype(int).reshape(shape)
        statuses: NDArray[np.str_] = np.array(_core.statuses)[codes]
        return statuses

    def extrapolates(self, *, given: Any) -> NDArray[np.bool_]:
        """Whether no data lie near, so that little supports the answer."""
        return np.asarray(np.asarray(self.status(given=given)) == "extrapolated")[()]

    def pdf(self, *, target: ArrayLike, given: Any) -> Array:
        """The density of the continuous part. Whole numbers have none: see `mass`."""
        if self._several():
            return np.exp(self.logpdf(target=target, given=given))
        if self._model().whole():
            warnings.warn(
                "the target is read as whole numbers, so its density is 0; use mass or "
                'log_likelihood, or fit with target_type="continuous"',
                stacklevel=2,
            )
        return self._evaluate(self._model().pdf, target, given)

    def logpdf(self, *, target: ArrayLike, given: Any) -> Array:
        """The logarithm of `pdf`. For several targets it is `log_likelihood`."""
        if self._several():
            return self.log_likelihood(target=target, given=given)
        with np.errstate(divide="ignore"):
            return np.log(self.pdf(target=target, given=given))

    def mass(self, *, target: ArrayLike, given: Any) -> Array:
        """The probability of exactly that value."""
        return self._evaluate(self._model().mass, target, given)

    def cdf(self, *, target: ArrayLike, given: Any) -> Array:
        """The probability of that value or less."""
        return self._evaluate(self._model().cdf, target, given)

    def above(self, *, target: ArrayLike, given: Any) -> Array:
        """The probability of more than that value. In a far tail it is more exact than 1 - cdf."""
        return self._evaluate(self._model().above, target, given)

    def z_score(self, *, target: ArrayLike, given: Any) -> Array:
        """The normal quantile of P(X < target) + P(X = target) / 2. It is always finite."""
        return self._evaluate(self._model().z_score, target, given)

    def log_likelihood(self, *, target: ArrayLike, given: Any) -> Array:
        """The logarithm of `mass` where that is positive, and else of `pdf`.

        For several targets it is the joint one, and `target` holds them on its last axis.
        """
        if not self._several():
            return self._evaluate(self._model().log_likelihood, target, given)
        queries, shape = self._queries(given)
        if named_table(target, self.targets_) is not None:
            columns = match_y(target, self.targets_).values()
            target = np.stack(np.broadcast_arrays(*(floats(c.values) for c in columns)), axis=-1)
        values, count = floats(target), len(self.targets_)
        if values.shape[-1:] != (count,):
            raise ValueError(f"target needs a last axis of length {count}, not {values.shape}")
        rows, values = np.broadcast_arrays(np.arange(math.prod(shape)).reshape(*shape, 1), values)
        logs = self._fitted.log_likelihood(queries, rows[..., 0].flatten(), values.flatten())
        return logs.reshape(values.shape[:-1])[()]

    def shortfall(self, probability: ArrayLike, *, given: Any) -> Array:
        """The mean beyond that quantile: the expected shortfall."""
        return self._evaluate(self._model().shortfall, probability, given)

    def quantile(self, probability: ArrayLike, *, given: Any) -> Array:
        """The least value at which the CDF reaches the probability."""
        if self._several():
            return self._each(lambda own: own.quantile(probability, given=given))
        queries, shape = self._queries(given)
        levels = floats(probability)
        if math.prod(np.broadcast_shapes(shape, levels.shape)) != math.prod(shape) * levels.size:
            return self._pairs(self._model().quantile, levels, queries, shape)
        # Every query has every level, so neighbouring queries can share the work.
        table = self._model().quantiles(queries, levels.flatten())
        rows, columns = (np.arange(math.prod(own)).reshape(own) for own in (shape, levels.shape))
        quantiles: Array = table[rows, columns]
        return quantiles

    def hdr(self, probability: float, *, given: Any) -> Region | list[Region]:
        """The shortest set of that probability, as intervals; for several queries, one each."""
        queries, shape = self._queries(given)
        regions = self._model().hdr(queries, probability)
        return regions if shape else regions[0]

    def sample(self, count: int = 1, *, given: Any, seed: int | None = None) -> Array:
        """Draws, along a new axis after the queries'. A seed gives those of `condop sample`."""
        queries, shape = self._queries(given)
        if count < 0:
            raise ValueError("the count must not be negative")
        last = (len(self.targets_),) if self._several() else ()
        return self._fitted.sample(queries, count, seed_of(seed)).reshape(*shape, count, *last)

    def pdf_band(self, *, target: ArrayLike, given: Any, confidence: float = 0.9) -> Array:
        """The lower and upper ends of a pointwise band for `pdf`, along a new first axis."""
        return self._evaluate(self._model().pdf_band, target, given, confidence)

    def mass_band(self, *, target: ArrayLike, given: Any, confidence: float = 0.9) -> Array:
        """Likewise for `mass`."""
        return self._evaluate(self._model().mass_band, target, given, confidence)

    def mean_band(self, *, given: Any, confidence: float = 0.9) -> Array:
        """Likewise for the mean."""
        queries, shape = self._queries(given)
        return self._model().mean_band(queries, confidence).reshape(2, *shape)

    def quantile_band(
        self, probability: ArrayLike, *, given: Any, confidence: float = 0.9
    ) -> Array:
        """Likewise for `quantile`. The first band takes as long as 8 to 32 fits."""
        return self._evaluate(self._model().quantile_band, probability, given, confidence)

    def plot(
        self,
        *,
        held: Any = None,
        quantiles: Sequence[float] = (0.05, 0.5, 0.95),
        ax: Axes | None = None,
        along: int | str | None = None,
    ) -> Axes:
        """Draws the density and quantile curves along one given, with the others held.

        It runs `along` the first of two givens by default, and the most important of more. `held`
        maps names to values, or is the value of the only other given. The rest are at their
        medians or commonest levels.
        """
        from ._plot import draw

        model, at, names = self._model(), None, self._layout.names
        axis = model.facts()["ranked"][0] if len(names) > 2 else 0
        if along is not None:
            axis = _core.require_column(names, along) if isinstance(along, str) else along
        if axis not in range(len(names)):
            raise ValueError(f"along is {along}, but there are {len(names)} givens")
        if held is not None:
            if not isinstance(held, Mapping) and len(names) != 2:
                raise ValueError("held is a mapping by name, or the value of a second given")
            values = held if isinstance(held, Mapping) else {names[1 - axis]: held}
            chosen = {names[_core.require_column(names, name)]: values[name] for name in values}
            at = self._read({name: cells_of(chosen.get(name)) for name in names})[0]
        return draw(model.map(axis, at, list(quantiles)), quantiles, ax)

    def plot_givens(self, *, quantiles: Sequence[float] = (0.05, 0.5, 0.95)) -> Figure:
        """For many givens: which of them matter, and the `plot` along each of the foremost."""
        from ._plot import draw_overview

        facts = self._model().facts()
        if len(facts["given"]) < 3:
            raise ValueError("plot_givens needs three givens or more; use plot")
        maps = [self._first.map(a, None, list(quantiles)) for a in facts["ranked"][:5]]
        return draw_overview(facts["importances"], maps, quantiles)

    def plot_corner(self, *, given: Any, count: int = 4000) -> Figure:
        """For several targets, at one value of the givens: each one's draws, and each pair's."""
        from ._plot import draw_corner

        statuses = np.ravel(self.status(given=given))
        if not self._several() or statuses.size != 1 or statuses[0] == "missing":
            raise ValueError("plot_corner needs several targets, and one value of the givens")
        draws = self.sample(count, given=given, seed=0)
        return draw_corner(draws.reshape(count, -1), self.targets_)

    def _adopt(self, fitted: _core.JointModel, layout: Layout, names: list[str] | None) -> None:
        self._layout = layout
        self.n_features_in_ = layout.width
        if names is not None:
            self.feature_names_in_ = np.array(names, object)
        self.notes_ = [note.text for note in fitted.notes()]
        self._hold(fitted)

    def _hold(self, fitted: _core.JointModel) -> None:
        self._fitted, self._first = fitted, fitted.factors()[0]
        each = [factor.facts() for factor in fitted.factors()]
        self.levels_ = [None if levels is None else typed(levels) for levels in each[0]["levels"]]
        self.effective_rows_ = each[0]["effective_rows"]
        self.targets_: list[str] = [facts["target"] for facts in each]
        self.target_type_, self.point_masses_ = (
            [facts[key] for facts in each] if len(each) > 1 else each[0][key]
            for key in ("target_type", "point_masses")
        )

    def _whole(self) -> _core.JointModel:
        check_is_fitted(self)
        return self._fitted

    def _several(self) -> bool:
        check_is_fitted(self)
        return len(self.targets_) > 1

    def _model(self) -> _core.TableModel:
        if self._several():
            raise ValueError("this needs a single target; call it on marginal(name)")
        return self._first

    def _each(self, summary: Callable[[ConditionalDensity], Array]) -> Array:
        return np.stack([summary(self.marginal(k)) for k in range(len(self.targets_))], axis=-1)

    def _scored(self, X: Any, y: Any, sample_weight: Any) -> tuple[_core.Frame, str]:
        columns = self._layout.rows(X) | match_y(y, self.targets_)
        weights = add_vector(columns, "sample_weight", sample_weight)
        return frame_of(columns), weights

    def _read(self, columns: Columns) -> tuple[_core.Queries, Shape]:
        columns, shape = broadcast(columns)
        queries, notes = self._first.read(frame_of(columns))
        warn(notes)
        return queries, shape

    def _queries(self, given: Any) -> tuple[_core.Queries, Shape]:
        check_is_fitted(self)
        return self._read(self._layout.queries(given))

    def _evaluate(
        self, method: Callable[..., Array], values: ArrayLike, given: Any, *more: float
    ) -> Array:
        queries, shape = self._queries(given)
        return self._pairs(method, floats(values), queries, shape, *more)

    @staticmethod
    def _pairs(
        method: Callable[..., Array],
        values: Array,
        queries: _core.Queries,
        shape: Shape,
        *more: float,
    ) -> Array:
        rows, values = np.broadcast_arrays(np.arange(math.prod(shape)).reshape(shape), values)
        result = method(queries, rows.flatten(), values.flatten(), *more)
        return result.reshape(result.shape[:-1] + values.shape)[()]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.allow_nan = True
        # The score is a log-likelihood, which scikit-learn's checks would judge as an R².
        tags.regressor_tags.poor_score = True
        return tags

    def __deepcopy__(self, memo: dict[int, Any]) -> ConditionalDensity:
        """Unlike a pickle, a copy keeps the rows: it shares the fit, which never changes."""
        if self.__sklearn_is_fitted__():
            memo |= {id(fit): fit for fit in (self._fitted, self._first)}
        twin = object.__new__(type(self))
        twin.__dict__.update(copy.deepcopy(self.__dict__, memo))
        return twin

    def __copy__(self) -> ConditionalDensity:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the file of `save`, and so no rows."""
        state = self.__dict__ | {"_pickle_version": PICKLE_VERSION}
        if self.__sklearn_is_fitted__():
            del state["_first"]
            state["_fitted"] = self._fitted.encode()
            state["_layout"] = dataclasses.asdict(self._layout)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = {"effort": "full", "exposure": None} | state
        version = state.pop("_pickle_version", 1)
        if version > PICKLE_VERSION:
            raise ValueError(f"the pickle has format version {version}; upgrade condop")
        if version == 1:
            state = _pickles.from_0_2(state)
        elif "_fitted" in state:
            state["_fitted"] = _core.JointModel.parse(state["_fitted"])
            state["_layout"] = Layout(**state["_layout"])
        self.__dict__.update(state)
        if self.__sklearn_is_fitted__():
            self._first = self._fitted.factors()[0]
            self.targets_ = [factor.facts()["target"] for factor in self._fitted.factors()]
