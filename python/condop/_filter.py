"""The analysis step of an ensemble filter."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from . import _core
from ._frames import Array, floats, seed_of


def predictions(members: Array, observe: Any) -> Array:
    if observe is None:
        return members
    if callable(observe):
        values = floats(observe(members.copy()))
        if values.shape[:1] != members.shape[:1] or values.ndim > 2:
            raise ValueError(f"observe must return a row for each member, not {values.shape}")
        return values.reshape(len(members), -1)
    chosen, width = np.asarray(observe), members.shape[1]
    if chosen.ndim == 2 and chosen.shape[1] == width:
        return members @ floats(chosen).T
    if chosen.ndim > 1 or chosen.dtype.kind not in "iu" or not np.isin(chosen, range(width)).all():
        raise ValueError(
            f"observe must be positions below {width}, a matrix with {width} columns, or a function"
        )
    return members[:, np.atleast_1d(chosen)]


def likelihood(noise: Any, value: float) -> float | Callable[[Array], Array]:
    if not callable(noise) and not hasattr(noise, "logpdf"):
        return float(noise)

    def logs(h: Array) -> Array:
        # It is also asked about values of h that the model rules out.
        with np.errstate(all="ignore"):
            result = noise.logpdf(value - h) if hasattr(noise, "logpdf") else noise(value, h)
        return np.ascontiguousarray(result, np.float64)

    return logs


def decorrelated(predicted: Array, values: Array, covariance: Array) -> tuple[Array, Array]:
    """Combinations of the observations whose noises are independent, with variance 1."""
    if not np.allclose(covariance, covariance.T, atol=0):
        raise ValueError("the noise's covariance matrix is not symmetric")
    factor = np.linalg.cholesky(covariance)
    both = solve_triangular(factor, np.vstack([predicted, values]).T, lower=True).T
    return both[:-1], both[-1]


def assimilate(
    ensemble: ArrayLike,
    observed: ArrayLike,
    noise: Any,
    *,
    observe: int | Sequence[int] | Array | Callable[[Array], ArrayLike] | None = None,
    seed: int | None = None,
) -> Array:
    """Turns a forecast ensemble into the analysis ensemble, of the same shape.

    Parameters
    ----------
    ensemble : [members, coordinates], or a vector for one coordinate.
    observed : a value for each observation. One that is NaN is passed over.
    noise : for all the observations, or in a list for each: a standard deviation; a SciPy
        distribution of observed - h; or a function log_likelihood(observed, h) of an array h.
        Or else a covariance matrix of them all.
    observe : what h is. By default each coordinate; else their positions, a matrix
        [observations, coordinates], or a function from the ensemble to [members, observations].
    seed : of the little noise that keeps the members apart.
    """
    forecast = floats(ensemble)
    if forecast.ndim not in (1, 2):
        raise ValueError(f"the ensemble must be [members, coordinates], not {forecast.shape}")
    members = forecast if forecast.ndim == 2 else forecast[:, None]
    predicted, values = predictions(members, observe), floats(observed).ravel()
    count = predicted.shape[1]
    if len(values) != count:
        raise ValueError(f"observed has {len(values)} values, but observe gives {count}")
    noises = np.asarray(noise, object)
    if noises.shape not in [(), (count,), (count, count)]:
        raise ValueError(f"noise has the shape {noises.shape}, for {count} observations")
    seen = ~np.isnan(values)
    predicted, values = predicted[:, seen], values[seen]
    if noises.ndim == 2:
        predicted, values = decorrelated(predicted, values, floats(noises)[np.ix_(seen, seen)])
        noises = np.asarray(1.0, object)
    each = np.broadcast_to(noises, count)[seen]
    return _core.assimilate(
        np.ascontiguousarray(members),
        np.ascontiguousarray(predicted),
        values.tolist(),
        [likelihood(own, value) for own, value in zip(each, values, strict=True)],
        seed_of(seed),
    ).reshape(forecast.shape)
