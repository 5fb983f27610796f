"""Draws the extension's map of a conditional, in matplotlib."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ._frames import Array


def plain(text: str) -> str:
    """matplotlib would read dollar signs as mathematics."""
    return text.replace("$", r"\$")


def draw(shown: dict[str, Any], quantiles: Sequence[float], ax: Axes | None) -> Axes:
    given, left, right, levels, time = shown["given"]
    target, bottom, top, _, _ = shown["target"]
    colour, _, peak, _, _ = shown["colour"]

    def across(values: Array) -> NDArray[Any]:
        return (values * 1e6).astype("datetime64[us]") if time else values

    if ax is None:
        ax = plt.subplots(layout="constrained")[1]
    columns, rows = shown["values"].shape
    x, y = across(np.linspace(left, right, columns + 1)), np.linspace(bottom, top, rows + 1)
    norm = PowerNorm(0.5, 0, peak)
    mesh = ax.pcolormesh(x, y, shown["values"].T, cmap="GnBu", norm=norm, rasterized=True)
    ax.figure.colorbar(mesh, ax=ax, label=colour)
    dots = shown["dots"]
    ax.scatter(across(dots[:, 0]), dots[:, 1], s=2, c="black", alpha=0.4, linewidths=0)
    for level, curve in zip(quantiles, shown["curves"], strict=True):
        style, label = "k-" if level == 0.5 else "k--", f"{100 * level:g}% quantile"
        ax.plot(across(curve[:, 0]), curve[:, 1], style, linewidth=1, label=label)
    if levels:
        ax.set_xticks(range(len(levels)), [plain(level) for level in levels])
    if time:
        ax.xaxis.set_major_formatter(ConciseDateFormatter(AutoDateLocator()))
    ax.set(xlim=x[[0, -1]], ylim=(bottom, top), xlabel=plain(given), ylabel=plain(target))
    ax.set_title(plain(shown["title"]))
    if len(quantiles) > 0:
        ax.legend(loc="upper right", fontsize="small")
    return ax


def draw_overview(
    importances: list[tuple[str, float]], maps: list[dict[str, Any]], quantiles: Sequence[float]
) -> Figure:
    rows = len(maps) // 2 + 1
    figure = plt.figure(figsize=(12, 4 * rows), layout="constrained")
    bars = figure.add_subplot(
        rows, 2, 1, title="Which givens matter", xlabel="loss when shuffled, in nats"
    )
    names, nats = zip(*reversed(importances), strict=True)
    bars.barh(range(len(names)), nats, tick_label=[plain(name) for name in names])
    for place, shown in enumerate(maps, start=2):
        draw(shown, quantiles, figure.add_subplot(rows, 2, place))
    return figure


def draw_corner(draws: Array, names: Sequence[str]) -> Figure:
    count = len(names)
    figure = plt.figure(figsize=(2.4 * count + 1, 2.4 * count + 0.6), layout="constrained")
    # A few remote draws are left outside.
    lower, upper = np.quantile(draws, [0.002, 0.998], axis=0)
    margin = np.where(upper > lower, (upper - lower) / 20, np.maximum(1, abs(lower)))
    limits = list(zip(lower - margin, upper + margin, strict=True))
    for k in range(count):
        for j in range(k + 1):
            ax = figure.add_subplot(count, count, k * count + j + 1, xlim=limits[j])
            ax.set_xlabel(plain(names[j]) if k == count - 1 else "")
            if j == k:
                ax.hist(draws[:, k], 40, limits[k], histtype="stepfilled", alpha=0.6)
                ax.set_yticks([])
            else:
                ax.scatter(draws[:, j], draws[:, k], s=3, alpha=0.3, linewidths=0, rasterized=True)
                ax.set(ylim=limits[k], ylabel=plain(names[k]) if j == 0 else "")
    return figure
