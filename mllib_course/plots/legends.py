"""Legends, which go under their panel so that no data and no moving mark can be behind them."""

from collections.abc import Mapping
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend_handler import HandlerBase
from matplotlib.patches import Rectangle
from matplotlib.transforms import offset_copy

from mllib_course.plots.shading import shades

FONT_SIZE = 8.5
BELOW = 33  # points from the foot of the panel, past its ticks and the name of its axis
OVERHANG = 65  # points by which a legend may be wider than its panel, as the axes are
SMALLEST_MARKER = 5.5  # points; any smaller and its shape cannot be made out
# These widths are multiples of the font's size.
LETTER = 0.54  # on average
HANDLE = 1.7  # the sample of a mark
SCALE = 3.5  # the sample of the shades
GAP = 0.4  # between a sample and its name
SPACING = 1.2  # between columns


def legend(
    axes: Axes, looks: Mapping[str, Mapping[str, Any]] | None = None, shading: str = ""
) -> None:
    """Name the panel's labelled marks, and marks with these `looks` that are still to be drawn.

    `shading` says what the shades of `plots.shade` stand for, in a panel that has them.
    """
    for name, look in (looks or {}).items():
        axes.plot([], [], label=name, **look)
    marks, names = axes.get_legend_handles_labels()
    widths = [HANDLE + LETTER * len(name) for name in names]
    scale = Artist()
    if shading:
        marks.append(scale)
        names.append(shading)
        widths.append(SCALE + LETTER * len(shading))
    figure: Any = axes.figure
    key = axes.legend(
        marks,
        names,
        handler_map={scale: _ScaleOfShades()},
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=offset_copy(axes.transAxes, figure, y=-BELOW, units="points"),
        ncols=_columns(widths, room=72 * axes.bbox.width / figure.dpi + OVERHANG),
        fontsize=FONT_SIZE,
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
        line.set_solid_capstyle("butt")  # or a wide line would reach its name


class _ScaleOfShades(HandlerBase):
    def legend_artist(self, legend: Any, orig_handle: Any, fontsize: float, handlebox: Any) -> Any:
        colours = shades()
        handlebox.width = SCALE * fontsize
        width = handlebox.width / len(colours)
        for k, colour in enumerate(colours):
            cell = Rectangle((k * width, -1), width, fontsize, facecolor=colour, linewidth=0)
            handlebox.add_artist(cell)
        return cell


def _columns(widths: list[float], room: float) -> int:
    """The most columns of entries with these widths that fit in that many points."""
    for rows in range(1, len(widths)):
        columns = [widths[first : first + rows] for first in range(0, len(widths), rows)]
        total = sum(max(column) + GAP + SPACING for column in columns)
        if FONT_SIZE * total < room:
            return len(columns)
    return 1
