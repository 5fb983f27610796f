"""Draws the extension's map of a conditional, in matplotlib."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import PowerNorm
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from ._frames import Array


def plain(text: str) -> str:
    """matplotlib would read dollar signs as mathematics."""
    return text.replace("$", r"\$")


class Scale(NamedTuple):
    """That of io/plot/scale.h."""

    label: str
    lower: float
    upper: float
    logarithmic: bool
    names: list[str]
    time: bool
    whole: bool

    def placed(self, values: Array) -> NDArray[Any]:
        return (values * 1e6).astype("datetime64[us]") if self.time else values

    def edges(self, cells: int) -> NDArray[Any]:
        space = np.geomspace if self.logarithmic else np.linspace
        return self.placed(space(self.lower, self.upper, cells + 1))

    def label_axis(self, axis: Axis) -> None:
        axis.set_label_text(plain(self.label))
        if self.names:
            axis.set_ticks(range(len(self.names)), [plain(name) for name in self.names])
        elif self.time:
            axis.set_major_formatter(ConciseDateFormatter(AutoDateLocator()))
        elif self.whole and not self.logarithmic:
            axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def tag_curves(ax: Axes, given: Scale, levels: Sequence[float], curves: list[Array]) -> None:
    """Writes each level at its curve's end. Curves that end together share a tag."""
    ends: dict[tuple[float, float], list[str]] = {}
    for level, curve in zip(levels, curves, strict=True):
        for x, y in curve[np.isfinite(curve[:, 1])][-1:]:
            ends.setdefault((x, y), []).append(f"{100 * level:g}%")
    style: dict[str, Any] = {"textcoords": "offset points", "ha": "right", "fontsize": "small"}
    style["bbox"] = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.5}
    for (x, y), tags in ends.items():
        ax.annotate(", ".join(tags), (given.placed(np.array([x]))[0], y), (0, 3), **style)


def draw(shown: dict[str, Any], quantiles: Sequence[float], ax: Axes | None) -> Axes:
    given, target, colour = (Scale(*shown[key]) for key in ("given", "target", "colour"))
    if ax is None:
        ax = plt.subplots(layout="constrained")[1]
    if given.logarithmic:
        ax.set_xscale("log")
    if target.logarithmic:
        ax.set_yscale("log")
    columns, rows = shown["values"].shape
    x, y = given.edges(columns), target.edges(rows)
    norm = PowerNorm(0.5, 0, colour.upper)
    mesh = ax.pcolormesh(x, y, shown["values"].T, cmap="GnBu", norm=norm, rasterized=True)
    ax.figure.colorbar(mesh, ax=ax, label=colour.label)
    dots = shown["dots"]
    ax.scatter(given.placed(dots[:, 0]), dots[:, 1], s=2, c="black", alpha=0.4, linewidths=0)
    for level, curve in zip(quantiles, shown["curves"], strict=True):
        style, label = "k-" if level == 0.5 else "k--", f"{100 * level:g}% quantile"
        ax.plot(given.placed(curve[:, 0]), curve[:, 1], style, linewidth=1, label=label)
    tag_curves(ax, given, quantiles, shown["curves"])
    given.label_axis(ax.xaxis)
    target.label_axis(ax.yaxis)
    ax.set(xlim=x[[0, -1]], ylim=y[[0, -1]])
    ax.set_title(plain(shown["title"]))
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
                # No bar reaches into the margins, where it would suggest values beyond a bound.
                inside = draws[:, k][draws[:, k] == draws[:, k].clip(*limits[k])]
                ax.hist(inside, 40, histtype="stepfilled", alpha=0.6)
                ax.set_yticks([])
            else:
                ax.scatter(draws[:, j], draws[:, k], s=3, alpha=0.3, linewidths=0, rasterized=True)
                ax.set(ylim=limits[k], ylabel=plain(names[k]) if j == 0 else "")
    return figure
