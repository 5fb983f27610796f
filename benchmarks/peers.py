"""Conditional density estimators behind one interface.

Each takes training rows (target, given...), given values to query and values of the target, and
returns the CDF as [queries, values].
"""

import contextlib
import io
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from fastkde import fastKDE
from ngboost import NGBRegressor
from numpy.typing import NDArray
from sbi.inference import NPE
from scipy.special import ndtr, softmax
from sklearn.ensemble import RandomForestRegressor
from sklearn.mixture import GaussianMixture
from statsmodels.nonparametric.kernel_density import KDEMultivariateConditional

Array = NDArray[np.float64]
Estimator = Callable[[Array, Array, Array], Array]

CPU_SECONDS_LIMIT = 300


class TimeOut(BaseException):
    """Not an Exception, so that no peer can swallow it."""


def standardised(estimator: Estimator) -> Estimator:
    def run(train: Array, queries: Array, values: Array) -> Array:
        mean, sd = train.mean(0), train.std(0)
        return estimator(
            (train - mean) / sd, (queries - mean[1:]) / sd[1:], (values - mean[0]) / sd[0]
        )

    return run


def kernel_weights(train: Array, queries: Array, bandwidths: Array) -> Array:
    """Each training row's share in each query's answer, under Gaussian kernels."""
    distances = (((queries[:, None] - train[:, 1:]) / bandwidths[1:]) ** 2).sum(2)
    return np.asarray(softmax(-distances / 2, axis=1))


def kernel_cdf(train: Array, queries: Array, values: Array, bandwidths: Array) -> Array:
    steps: Array = ndtr((values - train[:, :1]) / bandwidths[0])
    return kernel_weights(train, queries, bandwidths) @ steps


def np_bandwidths(train: Array) -> Array:
    """Target first, from npcdensbw with its default, likelihood cross-validation."""
    script = """suppressMessages(library(np)); options(np.messages = FALSE)
        rows <- read.table(file("stdin"))
        fit <- npcdensbw(xdat = rows[-1], ydat = rows[1]); cat(fit$ybw, fit$xbw)"""
    text = io.StringIO()
    np.savetxt(text, train)
    command = ["prlimit", f"--cpu={CPU_SECONDS_LIMIT}", "Rscript", "-e", script]
    result = subprocess.run(command, input=text.getvalue(), text=True, stdout=subprocess.PIPE)
    if result.returncode == -9:
        raise TimeOut
    result.check_returncode()
    return np.array(result.stdout.split(), dtype=float)


def r_np(train: Array, queries: Array, values: Array) -> Array:
    return kernel_cdf(train, queries, values, np_bandwidths(train))


def statsmodels(train: Array, queries: Array, values: Array) -> Array:
    types = "c" * queries.shape[1]
    fit = KDEMultivariateConditional(train[:, :1], train[:, 1:], "c", types, bw="cv_ml", rng=0)
    return kernel_cdf(train, queries, values, np.abs(fit.bw))


def fastkde(train: Array, queries: Array, values: Array) -> Array:
    # Its default of 257 points an axis takes gigabytes in three dimensions.
    size = {"num_points": 129} if queries.shape[1] > 1 else {}
    pdf, axes = fastKDE.conditional(train[:, 0], list(train[:, 1:].T), use_xarray=False, **size)
    pdf = np.ma.filled(pdf, 0).clip(0).T
    # Where it gives no answer, the unconditional distribution stands in.
    fallback = (train[:, :1] <= values).mean(0)
    edges = axes[-1] + (axes[-1][1] - axes[-1][0]) / 2
    cdfs = []
    for query in queries:
        nearest = tuple(np.abs(axis - at).argmin() for axis, at in zip(axes, query, strict=False))
        sums = pdf[nearest].cumsum()
        cdfs.append(np.interp(values, edges, sums / sums[-1]) if sums[-1] > 0 else fallback)
    return np.array(cdfs)


def gaussian_mixture(train: Array, queries: Array, values: Array) -> Array:
    """Of the joint, with the 1 to 10 parts that BIC prefers."""
    fits = [
        GaussianMixture(parts, reg_covar=1e-3, n_init=2, random_state=0).fit(train)
        for parts in range(1, 11)
    ]
    best = min(fits, key=lambda fit: fit.bic(train))
    log_shares, cdfs = [], []
    for weight, mean, cov in zip(best.weights_, best.means_, best.covariances_, strict=True):
        precision = np.linalg.inv(cov[1:, 1:])
        offsets, slopes = queries - mean[1:], precision @ cov[1:, 0]
        distance = (offsets @ precision * offsets).sum(1)
        log_shares.append(np.log(weight) + (np.linalg.slogdet(precision)[1] - distance) / 2)
        sd = np.sqrt(cov[0, 0] - cov[0, 1:] @ slopes)
        cdfs.append(ndtr((values - mean[0] - (offsets @ slopes)[:, None]) / sd))
    return np.asarray(np.einsum("kq,kqv->qv", softmax(log_shares, axis=0), cdfs))


def forest_cdfs(train: Array, queries: Array, steps: Array, leaf: int) -> Array:
    """The mean of the rows of `steps` that share a leaf with each query, over the trees."""
    model = RandomForestRegressor(60, min_samples_leaf=leaf, random_state=0)
    model.fit(train[:, 1:], train[:, 0])
    total = np.zeros((len(queries), steps.shape[1]))
    for homes, visited in zip(model.apply(train[:, 1:]).T, model.apply(queries).T, strict=True):
        leaves, which = np.unique(visited, return_inverse=True)
        total += np.array([steps[homes == one].mean(0) for one in leaves])[which]
    return total / len(model.estimators_)


def quantile_forest(train: Array, queries: Array, values: Array) -> Array:
    """Leaf size and smoothing are those with the best log score on a quarter of the rows."""
    held, rest = np.split(train, [len(train) // 4])
    bandwidths = np.array([0.005, 0.015, 0.04, 0.1, 0.2, 0.4]) * max(
        np.ptp(np.quantile(train[:, 0], [0.25, 0.75])), 0.25
    )
    edges = values[3::4] if len(values) > 32 else values
    steps = ndtr((edges - rest[:, :1, None]) / bandwidths[:, None]).reshape(len(rest), -1)
    bins = np.searchsorted(edges, held[:, 0])
    trials = []
    for leaf in (8, 20, 50, 100, 300):
        cdfs = forest_cdfs(rest, held[:, 1:], steps, leaf).reshape(len(held), len(bandwidths), -1)
        hits = np.diff(cdfs, prepend=0, append=1)[np.arange(len(held)), :, bins]
        scores = np.log(hits + 1e-4).mean(0)
        trials.append((scores.max(), leaf, bandwidths[scores.argmax()]))
    _, leaf, bandwidth = max(trials)
    return forest_cdfs(train, queries, ndtr((values - train[:, :1]) / bandwidth), leaf)


def ngboost(train: Array, queries: Array, values: Array) -> Array:
    model = NGBRegressor(
        verbose=False, random_state=0, early_stopping_rounds=20, validation_fraction=0.2
    )
    with contextlib.redirect_stdout(io.StringIO()):
        normal = model.fit(train[:, 1:], train[:, 0]).pred_dist(queries).params
    return np.asarray(ndtr((values - normal["loc"][:, None]) / normal["scale"][:, None]))


def sbi_npe(train: Array, queries: Array, values: Array) -> Array:
    """A neural spline flow. In one dimension it increases, so its noise gives the exact CDF."""
    torch.manual_seed(0)
    rows = torch.tensor(train, dtype=torch.float32)
    with (
        tempfile.TemporaryDirectory() as logs,
        contextlib.chdir(logs),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        trainer = NPE(density_estimator="nsf", show_progress_bars=False)
        trainer.append_simulations(rows[:, :1], rows[:, 1:])
        flow = trainer.train(training_batch_size=max(50, min(len(train) // 5, 1000)))
    with torch.no_grad():
        noise = flow.net.transform_to_noise(
            torch.tensor(np.tile(values, len(queries))[:, None], dtype=torch.float32),
            torch.tensor(queries.repeat(len(values), 0), dtype=torch.float32),
        )
    return np.asarray(ndtr(noise.reshape(len(queries), len(values)).double().numpy()))


def predict(program: Path, train: Array, rows: Array, column: str) -> Array:
    """One column of `condop predict`."""
    names = ["target", "first", "second"][: train.shape[1]]
    with tempfile.TemporaryDirectory() as folder:
        for name, table in (("train", train), ("rows", rows)):
            np.savetxt(Path(folder, name), table, "%.17g", ",", header=",".join(names), comments="")
        options = ["--target", "target", "--given", ",".join(names[1:]), "--rows", "rows"]
        text = subprocess.check_output([program, "predict", "train", *options], cwd=folder)
    lines = text.decode().splitlines()
    return np.loadtxt(lines[1:], delimiter=",", usecols=lines[0].split(",").index(column))


def condop(program: Path) -> Estimator:
    def run(train: Array, queries: Array, values: Array) -> Array:
        rows = np.column_stack([np.tile(values, len(queries)), queries.repeat(len(values), 0)])
        return predict(program, train, rows, "cdf").reshape(len(queries), -1)

    return run


PEERS: dict[str, Estimator] = {
    "Gaussian mixture": standardised(gaussian_mixture),
    "quantile forest": standardised(quantile_forest),
    "fastKDE": standardised(fastkde),
    "NGBoost": standardised(ngboost),
    "sbi NPE": standardised(sbi_npe),
    "np": r_np,
    "statsmodels": standardised(statsmodels),
}
