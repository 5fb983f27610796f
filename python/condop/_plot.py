"""The figure of a fitted conditional, in matplotlib."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm

from . import _core
from ._columns import Array, Levels

CELLS, MOST_ROWS = 240, 3000


def edges_of(values: Array) -> Array:
    """Spans the values, without a remote few that would squeeze the rest into a corner."""
    low, high = np.quantile(values, [0.01, 0.99], method="nearest")
    reach = 0.75 * (high - low) or np.inf
    kept = values[(values >= low - reach) & (values <= high + reach)]
    margin = 0.04 * np.ptp(kept) or 0.1 * abs(kept[0]) or 1
    return np.linspace(kept.min() - margin, kept.max() + margin, CELLS + 1)


def plain(text: str) -> str:
    """matplotlib would read dollar signs as mathematics."""
    return text.replace("$", r"\$")


def draw(
    fit: _core.Fit,
    target_name: str,
    names: list[str],
    levels: list[Levels],
    held: float | None,
    quantiles: Sequence[float],
    ax: Axes | None,
) -> Axes:
    target, given, weight = fit.rows()
    shown = np.arange(len(target)) if weight is None else np.flatnonzero(weight)
    x = edges_of(given[0][shown]) if levels[0] is None else np.arange(len(levels[0]) + 1) - 0.5
    y = edges_of(target[shown])
    points = ((x[1:] + x[:-1]) / 2)[:, None]
    title = f"p({target_name} | {names[0]}"
    if len(given) == 2:
        second = given[1][shown]
        if held is None and levels[1] is None:
            held = float(np.median(second))
        elif held is None:
            held = float(np.bincount(second.astype(int)).argmax())
        distances = np.abs(second - held)
        shown = shown[distances <= (np.quantile(distances, 0.2) if levels[1] is None else 0)]
        label = f"{held:g}" if levels[1] is None else levels[1][int(held)] if held >= 0 else "(new)"
        title += f", {names[1]} = {label}"
        points = np.column_stack([points, np.full(len(points), held)])

    cdf = fit.cdf(points.repeat(len(y), axis=0), np.tile(y, len(points))).reshape(-1, len(y))
    density = np.diff(cdf) / np.diff(y)
    unsupported = fit.extrapolates(points) > 0
    if not unsupported.all():
        density[unsupported] = np.nan
    # Point masses and a few sharp columns may saturate, so that the rest keeps its contrast.
    smooth = np.delete(density, np.digitize(fit.point_masses(), y[1:-1]), axis=1)
    peaks = (density if fit.target_type() == "discrete" else smooth).max(axis=1)
    top = min(np.nanmax(peaks), 2 * np.nanquantile(peaks, 0.75)) or 1

    if ax is None:
        ax = plt.subplots(layout="constrained")[1]
    mesh = ax.pcolormesh(x, y, density.T, cmap="GnBu", norm=PowerNorm(0.5, 0, top), rasterized=True)
    ax.figure.colorbar(mesh, ax=ax, label="conditional density")
    rng = np.random.default_rng(0)
    shown = rng.permutation(shown)[:MOST_ROWS]
    jitter = 0 if levels[0] is None else rng.uniform(-0.35, 0.35, len(shown))
    ax.scatter(given[0][shown] + jitter, target[shown], s=2, c="black", alpha=0.4, linewidths=0)
    for level in quantiles:
        curve = fit.quantile(points, np.full(len(points), level))
        curve[np.isnan(density[:, 0])] = np.nan
        style = ("k-" if level == 0.5 else "k--") if levels[0] is None else "k_"
        ax.plot(points[:, 0], curve, style, linewidth=1, label=f"{100 * level:g}% quantile")
    if levels[0] is not None:
        ax.set_xticks(points[:, 0], [plain(str(level)) for level in levels[0]])
    ax.set(xlim=x[[0, -1]], ylim=y[[0, -1]], xlabel=plain(names[0]), ylabel=plain(target_name))
    ax.set_title(plain(title + ")"))
    if len(quantiles) > 0:
        ax.legend(loc="upper right", fontsize="small")
    return ax
