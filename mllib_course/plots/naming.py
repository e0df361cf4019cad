"""A word beside a point, which keeps inside its panel and clear of the other marks."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from mllib.inputs import Array

FONT = FontProperties(family=["DejaVu Sans"], size=9, weight="bold")
# The sides of its point that a name may take, as (right, up), with the best first.
SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)])
GROUND = 1  # marks with a lower zorder than this, such as contours, may be written over
CLEARANCE = 6.5  # points between a name and the middle of any dot
LEAVING, COVERING_A_POINT, CROSSING_A_LINE = 100, 10, 1  # how bad each is


def name_point(axes: Axes, point: ArrayLike, text: str, colour: str, gap: float = 10) -> None:
    """Write `text` that many points from `point`, unless the panel already has that name."""
    if not any(name.text == text for name in _names(axes)):
        axes.add_artist(Name(point, text, colour, gap))


class Name(Artist):
    """It chooses its side as it is drawn, since only then are all the other marks known."""

    zorder = 7
    axes: Axes

    def __init__(self, point: ArrayLike, text: str, colour: str, gap: float) -> None:
        super().__init__()
        self.text = text
        self.box: Bbox | None = None  # where it was last drawn, in pixels
        self._point = point
        self._colour = colour
        self._gap = gap
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        anchor = self.axes.transData.transform(self._point)
        if not self.axes.bbox.padded(1).contains(*anchor):
            return
        pixels = renderer.points_to_pixels(1)
        width, _, _ = renderer.get_text_width_height_descent(self.text, FONT, ismath=False)
        half = np.array([width, pixels * FONT.get_size()]) / 2
        gaps = pixels * self._gap / np.hypot(*SIDES.T)[:, None]
        # The second choice is well above or below, which suits a point in a corner of the panel.
        offsets = np.vstack([SIDES * (half + gaps), SIDES[2:] * (half + gaps[2:] * (0.1, 2.3))])
        boxes = (Bbox([centre - half, centre + half]) for centre in anchor + offsets)
        self.box = self._clearest(boxes, renderer)

        pen = renderer.new_gc()
        pen.set_foreground(self._colour)
        baseline = self.box.y0 + 0.2 * self.box.height
        if renderer.flipy():
            baseline = renderer.get_canvas_width_height()[1] - baseline
        renderer.draw_text(pen, self.box.x0, baseline, self.text, FONT, 0)

    def _clearest(self, boxes: Iterable[Bbox], renderer: Any) -> Bbox:
        axes = self.axes
        names = _names(axes)
        words = [name.box for name in names[: names.index(self)] if name.box]
        words += [note.get_window_extent(renderer) for note in axes.texts if note.get_bbox_patch()]
        points, lines = _obstacles(axes)
        margin = renderer.points_to_pixels(CLEARANCE)

        def harm(box: Bbox) -> float:
            covered = box.count_overlaps(words) + box.padded(margin).count_contains(points)
            total = COVERING_A_POINT * min(covered, 3)
            if axes.bbox.count_contains(box.get_points()) < 2:
                total += LEAVING
            if lines.intersects_bbox(box, filled=False):
                total += CROSSING_A_LINE
            return total

        harms = {}
        for box in boxes:
            harms[box] = harm(box)
            if not harms[box]:
                break
        return min(harms, key=lambda box: harms[box])


def _obstacles(axes: Axes) -> tuple[Array, Path]:
    """The panel's separate points, and its lines as one path, in pixels."""
    gap = np.full((1, 2), np.nan)
    points: list[Any] = [gap]
    lines: list[Any] = [gap]
    for line in axes.lines:
        if line.get_zorder() > GROUND and line.get_transform() is axes.transData:
            kind = points if line.get_linestyle() == "None" else lines
            kind += [line.get_xydata(), gap]
    # Plain text is short, such as a number on a scale, so it counts as a point.
    points += [
        [text.get_position()] for text in axes.texts if text.get_transform() is axes.transData
    ]
    to_pixels = axes.transData.transform
    return to_pixels(np.vstack(points)), Path(to_pixels(np.vstack(lines)))


def _names(axes: Axes) -> list[Name]:
    return [artist for artist in axes.artists if isinstance(artist, Name)]
