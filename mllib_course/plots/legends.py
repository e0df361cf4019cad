"""Legends, which go under their panel so that no data and no moving mark can be behind them."""

import math
from collections.abc import Mapping
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

# Lengths are in points.
BELOW = 33  # from the foot of the panel, past its ticks and the name of its axis
LETTER = 0.54  # a letter's average width, as a share of the font's size
HANDLE, GAP, SPACING = 1.7, 0.4, 1.2  # also as shares of the font's size
SMALLEST_MARKER = 5.5  # any smaller and its shape cannot be made out


def legend(axes: Axes, looks: Mapping[str, Mapping[str, Any]] | None = None) -> None:
    """Name the panel's labelled marks, and marks with these `looks` that are still to be drawn."""
    for name, look in (looks or {}).items():
        axes.plot([], [], label=name, **look)
    _, names = axes.get_legend_handles_labels()
    figure: Any = axes.figure
    key = axes.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=offset_copy(axes.transAxes, figure, y=-BELOW, units="points"),
        ncols=_columns(names, room=72 * axes.bbox.width / figure.dpi),
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        labelspacing=0.3,
        handlelength=HANDLE,
        handletextpad=GAP,
        columnspacing=SPACING,
    )
    for text in key.get_texts():
        text.set_parse_math(False)  # a class's name may have dollar signs
    for line in key.get_lines():
        line.set_markersize(max(line.get_markersize(), SMALLEST_MARKER))


def _columns(names: list[str], room: float) -> int:
    """As many columns as fit in that many points."""
    widths = [LETTER * len(name) + HANDLE + GAP + SPACING for name in names]
    for rows in range(1, len(names)):
        columns = [widths[first : first + rows] for first in range(0, len(names), rows)]
        # A legend may reach a little beyond its panel, under the numbers at the side.
        if rcParams["font.size"] * sum(map(max, columns)) < 1.3 * room:
            return math.ceil(len(names) / rows)
    return 1
