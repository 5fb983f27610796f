"""Estimators for many givens, behind one interface.

Each takes the training targets, their givens as a data frame, the givens to query and values of
the target, and returns the CDF as [queries, values].
"""

import contextlib
import io
import itertools
from collections.abc import Callable

import numpy as np
import pandas as pd
import torch
from catboost import CatBoostRegressor
from ngboost import NGBRegressor
from numpy.typing import NDArray
from peers import Array
from scipy.sparse import csr_array
from scipy.special import ndtr
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PowerTransformer, StandardScaler

Estimator = Callable[[Array, pd.DataFrame, pd.DataFrame, Array], Array]
OnArrays = Callable[[Array, Array, Array, Array], Array]


def encoded(estimator: OnArrays) -> Estimator:
    """Numbers are imputed, flagged and standardised, and text becomes indicators."""

    def run(target: Array, givens: pd.DataFrame, queries: pd.DataFrame, values: Array) -> Array:
        numbers = make_pipeline(
            SimpleImputer(strategy="median", add_indicator=True), StandardScaler()
        )
        encoder = make_column_transformer(
            (numbers, make_column_selector(dtype_include="number")),
            remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        )
        return estimator(target, encoder.fit_transform(givens), encoder.transform(queries), values)

    return run


def normalised(estimator: OnArrays) -> OnArrays:
    """With the target spread over its rounding, and then made nearly normal by Yeo and Johnson."""

    def run(target: Array, givens: Array, queries: Array, values: Array) -> Array:
        step = np.median(np.diff(np.unique(target)))
        spread = target + step * (np.random.default_rng(0).random(len(target)) - 0.5)
        least = spread.min()
        unit = np.quantile(spread[target > target.min()] - least, 0.5) / 3
        power = PowerTransformer().fit((spread[:, None] - least) / unit)
        z, at = (power.transform((v[:, None] - least) / unit).ravel() for v in (spread, values))
        return estimator(z, givens, queries, at)

    return run


def neighbours(trees: ExtraTreesRegressor, givens: Array, queries: Array) -> csr_array:
    """Each training row's share in each query's answer."""
    offsets = np.cumsum([0, *(tree.tree_.node_count for tree in trees.estimators_)])

    def membership(rows: Array) -> csr_array:
        leaves = trees.apply(rows) + offsets[:-1]
        starts = np.arange(0, leaves.size + 1, leaves.shape[1])
        return csr_array((np.ones(leaves.size), leaves.ravel(), starts), (len(rows), offsets[-1]))

    own = membership(givens)
    return membership(queries) @ (own / own.sum(0).clip(1)).T / len(trees.estimators_)


def tuned_forest(target: Array, givens: Array, queries: Array, values: Array) -> Array:
    """A smoothed quantile forest. Its kind, leaf and bandwidth are the best on a quarter."""
    held, rest = np.split(np.arange(len(target)), [len(target) // 4])
    edges = values[3::4] if len(values) > 32 else values
    bins = np.searchsorted(edges, target[held])
    scale = max(np.ptp(np.quantile(target, [0.25, 0.75])), target.std() / 4)
    kinds = [(ExtraTreesRegressor, 1.0), (RandomForestRegressor, 0.4)]
    threads = torch.get_num_threads()

    def grow(kind: int, leaf: int, count: int, rows: NDArray[np.intp]) -> ExtraTreesRegressor:
        family, share = kinds[kind]
        trees = family(
            count, min_samples_leaf=leaf, max_features=share, random_state=0, n_jobs=threads
        )
        return trees.fit(givens[rows], target[rows])

    trials = []
    for kind, leaf in itertools.product(range(2), (2, 5, 15, 40)):
        shares = neighbours(grow(kind, leaf, 40, rest), givens[rest], givens[held])
        for bandwidth in scale * np.geomspace(0.002, 0.2, 6):
            cdf = shares @ ndtr((edges - target[rest, None]) / bandwidth)
            hits = np.diff(cdf, prepend=0, append=1)[np.arange(len(held)), bins]
            trials.append((np.log(hits.clip(0) + 3e-5).mean(), kind, leaf, bandwidth))
    _, kind, leaf, bandwidth = max(trials)
    shares = neighbours(grow(kind, leaf, 200, np.arange(len(target))), givens, queries)
    return np.asarray(shares @ ndtr((values - target[:, None]) / bandwidth))


def ngboost(target: Array, givens: Array, queries: Array, values: Array) -> Array:
    model = NGBRegressor(
        n_estimators=1000,
        learning_rate=0.04,
        verbose=False,
        random_state=0,
        early_stopping_rounds=20,
        validation_fraction=0.2,
    )
    with contextlib.redirect_stdout(io.StringIO()):
        normal = model.fit(givens, target).pred_dist(queries, model.best_val_loss_itr + 1).params
    return np.asarray(ndtr((values - normal["loc"][:, None]) / normal["scale"][:, None]))


def catboost(target: Array, givens: Array, queries: Array, values: Array) -> Array:
    model = CatBoostRegressor(
        2000,
        0.04,
        5,
        loss_function="RMSEWithUncertainty",
        allow_writing_files=False,
        thread_count=torch.get_num_threads(),
    )
    cut = len(target) // 5
    model.fit(
        givens[cut:],
        target[cut:],
        eval_set=(givens[:cut], target[:cut]),
        early_stopping_rounds=50,
        verbose=False,
    )
    mean, variance = np.split(model.predict(queries), 2, axis=1)
    return np.asarray(ndtr((values - mean) / np.sqrt(variance)))


def network_ensemble(target: Array, givens: Array, queries: Array, values: Array) -> Array:
    """Five mixture density networks in one batch, each kept at its best epoch on its own fifth."""
    members, components, patience = 5, 5, 20
    torch.manual_seed(0)
    x, z = torch.tensor(givens).float(), torch.tensor(target).float()
    sizes = itertools.pairwise([x.shape[1], 64, 64, 3 * components])
    weights = [
        (torch.randn(members, rows, b) / a**0.5).requires_grad_()
        for a, b in sizes
        for rows in (1, a)
    ]

    def mixtures(f: torch.Tensor, own: list[torch.Tensor]) -> tuple[torch.Tensor, ...]:
        for first in (0, 2):
            f = torch.nn.functional.silu(own[first].baddbmm(f, own[first + 1]))
        logits, means, scales = own[4].baddbmm(f, own[5]).split(components, -1)
        return logits.log_softmax(-1), means, 1e-3 + torch.nn.functional.softplus(scales)

    def losses(rows: torch.Tensor) -> torch.Tensor:
        log_shares, means, scales = mixtures(x[rows], weights)
        terms = log_shares - scales.log() - ((z[rows, None] - means) / scales).square() / 2
        return -terms.logsumexp(-1).mean(-1)

    folds = torch.arange(len(z) - len(z) % members).view(members, -1)
    training = torch.cat([folds.roll(shift, 0) for shift in range(1, members)], 1)
    optimizer = torch.optim.Adam(weights, 3e-3, fused=True)
    kept, least, improved = [w.detach().clone() for w in weights], torch.full((members,), np.inf), 0
    for epoch in range(500):
        for rows in training[:, torch.randperm(training.shape[1])].split(128, 1):
            optimizer.zero_grad()
            losses(rows).sum().backward()
            optimizer.step()
        with torch.no_grad():
            better = (now := losses(folds)) < least
            kept = [w.where(better[:, None, None], k) for w, k in zip(weights, kept, strict=True)]
            least, improved = least.minimum(now), epoch if better.any() else improved
        if epoch - improved == patience:
            break
    asked = torch.tensor(queries).float().expand(members, -1, -1)
    log_shares, means, scales = (part.numpy()[..., None] for part in mixtures(asked, kept))
    return np.asarray((np.exp(log_shares) * ndtr((values - means) / scales)).sum(2).mean(0))


PEERS: dict[str, Estimator] = {
    "network ensemble": encoded(normalised(network_ensemble)),
    "tuned forest": encoded(tuned_forest),
    "CatBoost": encoded(normalised(catboost)),
    "NGBoost": encoded(normalised(ngboost)),
}
