"""Paints exact curves with a simulation over them, one panel under another."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from symgum.proof.drawings import Panels
from symgum.report.figures import label

_EXACT, _SIMULATED = "#1d4670", "#e8710a"
_LEFT, _RIGHT, _PLOT, _AXIS, _LEGEND = 0.62, 0.1, 1.2, 0.48, 0.24  # inches
_WIDE_RANGE = 300


def paint(figure: Figure, drawing: Panels, notation: Mapping[str, str]) -> None:
    width, height = figure.get_figwidth(), len(drawing.panels) * (_PLOT + _AXIS) + _LEGEND
    figure.set_size_inches(width, height)
    for n, panel in enumerate(reversed(drawing.panels)):
        bottom = _AXIS + n * (_PLOT + _AXIS) - 0.06
        axes = figure.add_axes((_LEFT / width, bottom / height, 1 - (_LEFT + _RIGHT) / width, _PLOT / height))
        xs, ys = np.transpose(panel.exact)
        if panel.stems:
            axes.axhline(0, color="#999999", linewidth=0.5)
            axes.vlines(xs, 0, ys, color=_EXACT, linewidth=0.9)
            axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 4, 5, 10]))
        (exact,) = axes.plot(xs, ys, "." if panel.stems else "-", color=_EXACT, linewidth=1.1, markersize=4)
        marks: dict[str, Any] = {"markersize": 4, "markerfacecolor": "none", "markeredgewidth": 0.7}
        (simulated,) = axes.plot(*np.transpose(panel.simulated), "o", color=_SIMULATED, **marks)
        if not panel.stems and 0 < ys.max() / _WIDE_RANGE**3 < ys.min() < ys.max() / _WIDE_RANGE:
            axes.set_yscale("log")
        elif not panel.stems and ys.min() >= 0:
            axes.set_ylim(0, axes.get_ylim()[1] * 1.05)
        axes.set_xlabel(label(panel.x, notation), labelpad=2)
        axes.set_ylabel(label(panel.y, notation), labelpad=3)
        axes.tick_params(length=2.5, width=0.6)
        axes.spines[["right", "top"]].set_visible(False)
    figure.legend(
        [exact, simulated], ["derived", "simulated"], loc="upper center", ncols=2, frameon=False, borderaxespad=0
    )
