"""Lays out and draws an ordinary axis as matplotlib would, which halves the cost of a backdrop.

matplotlib makes five artists for each tick, and places and measures them all eleven times for one
figure. Here its first tick is stamped along the axis, and each label's text is measured once.
"""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from mllib_course.live.recorder import Recorder

_SIDES = {"x": "bottom", "y": "left"}


class Tick(NamedTuple):
    value: float
    text: str
    box: Bbox  # of its label, in pixels


@contextlib.contextmanager
def quick_rulers(panels: list[Axes]) -> Iterator[None]:
    """While this lasts, each ordinary axis of these panels is measured and drawn by a Ruler."""
    with contextlib.ExitStack() as undo:
        for axes in panels:
            for axis in filter(_is_ordinary, (axes.xaxis, axes.yaxis)):
                ruler = Ruler(axis)
                for method in ("get_tightbbox", "draw"):
                    setattr(axis, method, getattr(ruler, method))
                    undo.callback(delattr, axis, method)
                # A spine would make every tick to measure itself, yet lies within the labels.
                for spine in axes.spines.values():
                    if spine.axis is axis and spine.get_in_layout():
                        spine.set_in_layout(False)
                        undo.callback(spine.set_in_layout, True)
        yield


def _is_ordinary(axis: Any) -> bool:
    """At the foot or the left of a plain panel, with level labels that all look alike."""
    axes = axis.axes
    if type(axes) is not Axes or not (axes.axison and axis.get_visible()):
        return False
    side = _SIDES[axis.axis_name]
    if axis.get_label_position() != side or not axis._autolabelpos or side not in axes.spines:
        return False
    # If there are more ticks than the first, each may have been given a look of its own.
    if len(axis.majorTicks) != 1 or len(axis.get_minorticklocs()):
        return False
    tick, formatter = axis.majorTicks[0], axis.get_major_formatter()
    formatter.format_ticks(axis.get_majorticklocs())  # only then does it know its offset
    return (
        axes.spines[side].get_position() == ("outward", 0)
        and tick.label1.get_visible()
        and not (tick.label2.get_visible() or tick.label1.get_rotation() or formatter.get_offset())
    )


class Ruler:
    def __init__(self, axis: Any) -> None:
        self._axis = axis
        self._stamp = axis.majorTicks[0]
        self._along = "xy".index(axis.axis_name)
        self._ticks: list[Tick] = []
        self._placed_for: tuple[float, ...] = ()

    def get_tightbbox(self, renderer: Any, *, for_layout_only: bool = False) -> Bbox | None:
        self._place(renderer)
        boxes = [tick.box for tick in self._ticks if tick.text]
        name = self._axis.label
        if name.get_visible() and name.get_text():
            corners = name.get_window_extent(renderer).get_points().copy()
            if for_layout_only:  # a name that is too long cannot be helped by a wider margin
                corners[:, self._along] = corners[:, self._along].mean() + np.array([-0.5, 0.5])
            boxes.append(Bbox(corners))
        return Bbox.union(boxes) if boxes else None

    def draw(self, renderer: Any) -> None:
        self._place(renderer)
        for tick in self._ticks:
            self._stamp.update_position(tick.value)
            self._stamp.label1.set_text(tick.text)
            self._stamp.draw(renderer)
        self._axis.label.draw(renderer)

    def _place(self, renderer: Any) -> None:
        """Find the ticks for the panel's present size, and put the axis's name beyond them."""
        axis, panel = self._axis, self._axis.axes.bbox
        if (place := (*panel.extents, *axis.get_view_interval())) == self._placed_for:
            return
        self._placed_for = place
        self._ticks = self._find_ticks()
        across = 1 - self._along
        edge = min([panel.min[across], *(tick.box.min[across] for tick in self._ticks)])
        position = list(axis.label.get_position())
        position[across] = edge - renderer.points_to_pixels(axis.labelpad)
        axis.label.set_position(position)

    def _find_ticks(self) -> list[Tick]:
        axis, label = self._axis, self._stamp.label1
        values = axis.get_majorticklocs()
        texts = axis.get_major_formatter().format_ticks(values)
        to_scale = axis.get_transform().transform
        low, high = sorted(to_scale(axis.get_view_interval()))
        margin = 1e-10 * (high - low)

        anchors = np.tile(np.array(label.get_position(), float), (len(values), 1))
        anchors[:, self._along] = values
        pixels = label.get_transform().transform(anchors)
        look = label.get_fontproperties().copy(), label.get_ha(), label.get_va()
        return [
            Tick(value, text, Bbox(pixel + _corners(text, *look, axis.figure.dpi)))
            for value, scaled, text, pixel in zip(
                values, to_scale(values), texts, pixels, strict=True
            )
            if low - margin <= scaled <= high + margin
        ]


@functools.lru_cache(maxsize=1024)
def _corners(text: str, font: FontProperties, ha: str, va: str, dpi: float) -> Any:
    """The corners of a label that is anchored at the origin."""
    figure, renderer = _scratch(dpi)
    label = Text(0, 0, text, fontproperties=font, ha=ha, va=va)
    label.set_figure(figure)
    return label.get_window_extent(renderer).get_points()


@functools.cache
def _scratch(dpi: float) -> tuple[Figure, Recorder]:
    figure = Figure(dpi=dpi)
    return figure, Recorder(figure)
