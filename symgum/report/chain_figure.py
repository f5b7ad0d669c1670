"""Paints decaying curves, and a chain: its graph by class, the decay of its coefficients and its powers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.ticker import MaxNLocator, NullLocator

from symgum.proof.drawings import ChainPicture, Decay
from symgum.report.figures import label

_LINES = ("#1d4670", "#e8710a", "#1b9e77", "#c2277e", "#74418c", "#555555")
_CLOSED = ("#9cc0e4", "#b7dcb2", "#f6c48f", "#d9c2e3", "#f2a9b8", "#e8df8f")
_TRANSIENT = "#e4e4e4"
_NAMED, _WEIGHTED = 24, 14  # the most states that are named, and the most edges that show their probability


def paint(figure: Figure, drawing: Decay | ChainPicture, notation: Mapping[str, str]) -> None:
    if isinstance(drawing, Decay):
        figure.set_size_inches(figure.get_figwidth(), 2.9)
        _decay(figure, figure.add_axes((0.15, 0.33, 0.82, 0.64)), drawing, notation, (0.5, 0))
        return
    figure.set_size_inches(7, 5.4)
    _graph(figure.add_axes((0.01, 0.45, 0.46, 0.54)), drawing)
    _decay(figure, figure.add_axes((0.57, 0.56, 0.41, 0.41)), drawing.decay, notation, (0.77, 0.39))
    top, size = max(np.max(values) for _, values in drawing.maps), len(drawing.names)
    for n, (title, values) in enumerate(drawing.maps):
        axes = figure.add_axes((0.09 + 0.21 * n, 0.09, 0.18, 0.18 * 7 / 5.4))
        image = axes.imshow(
            values, cmap="Blues", norm=PowerNorm(1 if size <= 12 else 0.5, 0, top), interpolation="nearest"
        )
        axes.set_title(label(title, notation), pad=4)
        names = [label(name[:8]) for name in drawing.names] if size <= 12 else []
        axes.set_xticks(range(len(names)), names, fontsize=7, rotation=90 * any(len(name) > 2 for name in names))
        axes.set_yticks(range(len(names) * (n == 0)), names * (n == 0), fontsize=7)
        axes.tick_params(length=0)
    figure.colorbar(image, cax=figure.add_axes((0.92, 0.09, 0.015, 0.18 * 7 / 5.4))).ax.tick_params(labelsize=7)


def _decay(figure: Figure, axes: Axes, decay: Decay, notation: Mapping[str, str], legend: tuple[float, float]) -> None:
    for n, curve in enumerate(decay.curves):
        style: dict[str, Any] = {"linestyle": "--"} if curve.dashed else {"marker": "o", "markersize": 2}
        xs, ys = np.reshape(curve.points, (-1, 2)).T
        axes.plot(xs, ys, color=_LINES[n % len(_LINES)], linewidth=1, label=label(curve.label, notation), **style)
    heights = [y for curve in decay.curves for _, y in curve.points]
    if decay.logarithmic and 0 < min(heights, default=0) < 0.05:
        axes.set_yscale("log")
        axes.yaxis.set_minor_locator(NullLocator())
    else:
        axes.set_ylim(-0.03, max([1.0, *heights]) * 1.04)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.set_xlabel(label(decay.x, notation), labelpad=1)
    axes.set_ylabel(label(decay.y, notation), labelpad=2)
    axes.grid(color="#e6e6e6", linewidth=0.4)
    axes.tick_params(length=2.5, width=0.6)
    spacing: dict[str, Any] = {"handlelength": 1.6, "handletextpad": 0.5, "columnspacing": 1.2, "borderaxespad": 0}
    columns = 2 if len(decay.curves) <= 4 else 3
    figure.legend(
        handles=axes.lines, loc="lower center", bbox_to_anchor=legend, ncols=columns, frameon=False, **spacing
    )


def _graph(axes: Axes, drawing: ChainPicture) -> None:
    """The states stand on a circle, each class on an arc of its own."""
    size, gap = len(drawing.names), (0.5 if len(drawing.classes) > 1 else 0)
    angles, colours, keys = np.zeros(size), [""] * size, dict[tuple[str, str], Line2D]()
    for n, (kind, states) in enumerate(drawing.classes):
        colour = _TRANSIENT if kind == "transient" else _CLOSED[n % len(_CLOSED)]
        keys.setdefault((kind, colour), Line2D([], [], marker="o", linestyle="", color=colour, markeredgecolor="#444"))
        for state in states:
            angles[state], colours[state] = state + gap * n, colour
    angles = np.pi - angles * 2 * np.pi / (size + gap * len(drawing.classes))
    places = np.column_stack([np.cos(angles), np.sin(angles)])
    diameter = min(22, 330 / size)
    if size <= _NAMED:
        pairs = {edge[:2] for edge in drawing.edges}
        for edge in drawing.edges:
            i, j, _ = edge
            bent = (j, i) in pairs or (i > j and colours[i] == colours[j])  # or it would cross the states between
            _arrow(axes, places, edge, 0.25 * bent, diameter, len(drawing.edges) <= _WEIGHTED)
        for (x, y), name in zip(places, drawing.names, strict=True):
            font = min(9, 1.7 * diameter / len(name[:8]))
            axes.text(x, y, label(name[:8]), ha="center", va="center", fontsize=font, zorder=4)
    else:
        weights = np.array([weight for _, _, weight in drawing.edges])
        shades = [(0.2, 0.2, 0.2, alpha) for alpha in 0.05 + weights / weights.max() * min(0.6, 200 / len(weights))]
        axes.add_collection(
            LineCollection([places[[i, j]] for i, j, _ in drawing.edges], colors=shades, linewidths=0.4)
        )
    rim = "#444" if size <= 100 else "none"
    axes.scatter(
        places[:, 0], places[:, 1], s=max(diameter, 3) ** 2, c=colours, edgecolors=rim, linewidths=0.5, zorder=3
    )
    shown = list(keys)[:6]
    spacing: dict[str, Any] = {"handletextpad": 0, "columnspacing": 0.8, "frameon": False, "ncols": 3}
    spacing |= {"loc": "upper center", "bbox_to_anchor": (0.5, 0.02)}
    axes.legend(
        [keys[key] for key in shown],
        [kind for kind, _ in shown],
        **spacing,
    )
    axes.set(xlim=(-1.6, 1.6), ylim=(-1.45, 1.45), aspect="equal")
    axes.text(0, 1.45, label(drawing.graph_title), ha="center", va="top")
    axes.set_axis_off()


def _arrow(axes: Axes, places: Any, edge: tuple[int, int, float], bend: float, diameter: float, weighted: bool) -> None:
    i, j, weight = edge
    start, end, width = places[i], places[j], 0.3 + 1.2 * weight
    if i == j:
        reach = diameter / 150
        turn = np.linspace(0, 2 * np.pi, 40)
        loop = start * (1 + 1.3 * reach) + 0.8 * reach * np.column_stack([np.cos(turn), np.sin(turn)])
        axes.plot(*loop.T, color="#444", linewidth=width)
        middle = start * (1.14 + 2.1 * reach)
    else:
        ends: dict[str, Any] = {"shrinkA": diameter / 2, "shrinkB": diameter / 2 + 1, "mutation_scale": 9}
        axes.add_artist(
            FancyArrowPatch(
                start, end, arrowstyle="-|>", connectionstyle=f"arc3,rad={-bend}", color="#444", lw=width, **ends
            )
        )
        along = end - start
        middle = start + 0.45 * along - bend / 2 * np.array([along[1], -along[0]])
    if weighted:
        box = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
        axes.text(middle[0], middle[1], f"{weight:.3g}", ha="center", va="center", fontsize=7, bbox=box, zorder=2.5)
