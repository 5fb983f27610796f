"""The log score on bins, and how methods are compared by it."""

import numpy as np
import pandas as pd
from peers import Array

SCORED_BINS, UNIFORM_SHARE = 32, 1e-3


def edges_between(targets: Array, bins: int) -> Array:
    """Of bins with about equal counts. No value lies on one, so a spike earns nothing."""
    distinct = np.unique(targets)
    cuts = np.quantile(targets, np.linspace(0, 1, bins + 1)[1:-1], method="lower")
    above = np.unique(np.searchsorted(distinct, cuts, "right").clip(1, len(distinct) - 1))
    return np.asarray((distinct[above - 1] + distinct[above]) / 2)


def bin_bounds(cdf: Array, edges: Array, truth: Array) -> tuple[Array, Array]:
    """The CDF at both ends of each true value's bin."""
    padded = np.pad(cdf, ((0, 0), (1, 1)), constant_values=((0, 0), (0, 1)))
    rows, bins = np.arange(len(truth)), np.searchsorted(edges, truth)
    return padded[rows, bins], padded[rows, bins + 1]


def log_scores(cdf: Array, edges: Array, truth: Array) -> Array:
    lower, upper = bin_bounds(cdf, edges, truth)
    return np.asarray(
        -np.log((1 - UNIFORM_SHARE) * (upper - lower).clip(0) + UNIFORM_SHARE / (len(edges) + 1))
    )


def leads(scores: pd.DataFrame) -> pd.DataFrame:
    """From [tables, methods]: each mean, and condop's lead with its error over the tables."""
    behind = scores.sub(scores["condop"], axis=0)
    return pd.DataFrame(
        {"log score": scores.mean(), "our lead": behind.mean(), "error": behind.sem()}
    )
