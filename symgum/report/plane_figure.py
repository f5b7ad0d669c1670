"""Paints overlapping sets of the plane, or of a line."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from symgum.proof.drawings import PlaneSets, Point, Shape
from symgum.report.figures import label
from symgum.syntax.latex_boxes import text_width

# Fill and edge of sets with area; then the colours of sets that are only curves. They differ in grey print too.
_AREAS = (("#d6e6f4", "#4a7fb0"), ("#7fa9d1", "#1d4670"), ("#b7dcb2", "#2f7a3b"), ("#d9c2e3", "#74418c"))
_CURVES = ("#e8710a", "#111111", "#1b9e77", "#c2277e")
_DASHES = (0, (3, 2))
_LEFT, _RIGHT, _TOP, _AXIS, _LEGEND_ROW, _SET_ROW = 0.52, 0.1, 0.08, 0.42, 0.19, 0.28  # inches
_EM = 9 / 72


def paint(figure: Figure, drawing: PlaneSets, notation: Mapping[str, str]) -> None:
    shapes, on_line = drawing.shapes, drawing.y is None
    labelled = [shape for shape in shapes if shape.label]
    width = figure.get_figwidth()
    entry = (max((text_width(shape.label) for shape in labelled), default=0) + 3.5) * _EM
    columns = max(1, min(len(labelled), int(width / entry)))
    rows = -(-len(labelled) // columns)
    bottom = _AXIS + _LEGEND_ROW * rows
    left = 0.2 if on_line else _LEFT
    plot_height = _SET_ROW * (len(shapes) + 0.5) if on_line else width - left - _RIGHT
    height = bottom + plot_height + _TOP
    figure.set_size_inches(width, height)
    axes = figure.add_axes((left / width, bottom / height, 1 - (left + _RIGHT) / width, plot_height / height))
    _frame(axes, drawing, notation)

    # A later set's lines are thinner, so a line that several sets share shows every colour.
    lined = [shape for shape in shapes if any(stroke.isolated for stroke in shape.strokes)]
    areas = curves = 0
    handles = []
    for position, shape in enumerate(shapes):
        if shape.patches:
            fill, edge = _AREAS[areas % len(_AREAS)]
            areas += 1
        else:
            fill, edge = "none", _CURVES[curves % len(_CURVES)] if areas else _AREAS[curves % len(_AREAS)][1]
            curves += 1
        thinner = sum(any(other is later for later in shapes[position + 1 :]) for other in lined)
        weight = 2.5 if on_line else 1.1 + 1.5 * min(thinner, 3)
        handle = _shape(axes, shape, fill, edge, weight, -position if on_line else 0)
        handles += [handle] * bool(shape.label)
    if handles:
        names = [label(shape.label) for shape in labelled]
        spacing: dict[str, Any] = {"handlelength": 1.6, "handletextpad": 0.5, "columnspacing": 1.2, "borderaxespad": 0}
        figure.legend(handles, names, loc="lower center", ncols=-(-len(handles) // rows), frameon=False, **spacing)


def _frame(axes: Axes, drawing: PlaneSets, notation: Mapping[str, str]) -> None:
    left, right, bottom, top = drawing.window
    axes.set_xlim(left, right)
    axes.set_xlabel(label(drawing.x, notation), labelpad=2)
    axes.tick_params(length=2.5, width=0.6)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    if drawing.y is None:
        axes.set_ylim(0.3 - len(drawing.shapes), 0.7)
        axes.set_yticks([])
        axes.spines[["left", "right", "top"]].set_visible(False)
    else:
        axes.set_ylim(bottom, top)
        axes.set_ylabel(label(drawing.y, notation), labelpad=4, rotation=0, va="center", ha="right")
        axes.grid(color="#e6e6e6", linewidth=0.4)
        axes.set_axisbelow(True)


def _shape(axes: Axes, shape: Shape, fill: str, edge: str, weight: float, lift: float) -> Artist:
    """Draws the shape, and returns its sample for the legend."""
    if polygons := [_anticlockwise(patch) for patch in shape.patches if len(patch) > 2]:
        # One path, so that no seam shows between tiles.
        axes.add_artist(PathPatch(Path.make_compound_path(*polygons), facecolor=fill, edgecolor=fill, linewidth=0.2))
    for stroke in shape.strokes:
        xs, ys = np.transpose(stroke.points)
        style: dict[str, Any] = {"linestyle": "-" if stroke.included else _DASHES, "solid_capstyle": "round"}
        axes.add_line(Line2D(xs, ys + lift, color=edge, linewidth=weight if stroke.isolated else 0.8, **style))
        if stroke.isolated and stroke.included and shape.patches and weight > 2:  # a thin strip of the set's area
            axes.add_line(Line2D(xs, ys + lift, color=fill, linewidth=weight - 0.8, **style))
    for dot in shape.dots:
        x, y = dot.point[0], dot.point[1] + lift
        marker: dict[str, Any] = {"marker": "o", "markersize": 3 + weight, "markeredgewidth": 0.8, "zorder": 3}
        axes.add_line(Line2D([x], [y], color=edge, markerfacecolor=edge if dot.included else "white", **marker))
        if dot.label:
            axes.annotate(label(dot.label), (x, y), (4, 4), textcoords="offset points")
    if shape.patches:
        return Patch(facecolor=fill, edgecolor=edge, linewidth=0.8)
    if shape.strokes:
        return Line2D([], [], color=edge, linewidth=weight)
    return Line2D([], [], color=edge, linestyle="", marker="o" if shape.dots else "", markersize=4)


def _anticlockwise(points: Sequence[Point]) -> Path:
    ring = np.array([*points, points[0]])
    area = np.sum(ring[:-1, 0] * ring[1:, 1] - ring[1:, 0] * ring[:-1, 1])
    return Path(ring if area >= 0 else ring[::-1], closed=True)
