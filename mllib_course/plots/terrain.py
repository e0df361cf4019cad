"""Contour maps, traced directly: matplotlib's own call takes several milliseconds more."""

from typing import Any

import contourpy
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from mllib.inputs import Array
from mllib_course.plots import marks, style

LEVELS = np.geomspace(0.002, 1, 10)[:-1]  # as shares of the whole rise: they crowd near the bottom
_CIRCLE = Path.unit_circle()


class Tracer:
    """The contours of heights Z on the grid X, Y."""

    def __init__(self, X: ArrayLike, Y: ArrayLike, Z: ArrayLike) -> None:
        self._generator: Any = contourpy.contour_generator(
            X, Y, Z, line_type="ChunkCombinedNan", fill_type="ChunkCombinedCode"
        )

    def lines(self, *levels: float) -> Array:
        """A row of x and a row of y, with nan between the pieces."""
        gap = np.full((1, 2), np.nan)
        pieces = [gap]
        for level in levels:
            points = self._generator.lines(level)[0][0]
            if points is not None:
                pieces += [points, gap]
        return np.vstack(pieces).T

    def region(self, low: float, high: float) -> Path | None:
        """The ground whose height is between `low` and `high`, if there is any."""
        (points,), (codes,) = self._generator.filled(low, high)
        return None if points is None else Path(points, codes)

    def fill(self, axes: Axes, low: float, high: float, **look: Any) -> None:
        """Colour that ground."""
        if region := self.region(low, high):
            axes.add_artist(PathPatch(region, linewidth=0, zorder=0, **look))


def contours(
    axes: Axes, W: ArrayLike, B: ArrayLike, J: ArrayLike, rings: int = 9, even: bool = False
) -> Tracer:
    """A map of the cost, palest where lowest. Unless `even`, levels crowd near the bottom."""
    tracer = Tracer(W, B, J)
    J = np.ma.masked_invalid(J)
    spacing = np.linspace if even else np.geomspace
    shares = spacing(LEVELS[0], 1.001, rings + 1)
    levels = J.min() + (J.max() - J.min()) * shares
    for level, shade in zip(levels[::-1], np.linspace(1, 0, rings + 1), strict=True):
        tracer.fill(axes, -np.inf, level, facecolor=style.TERRAIN(shade))
    marks.curve(axes, *tracer.lines(*levels[:-1]), color=style.CONTOUR, linewidth=0.6, zorder=0.5)
    if axes.get_autoscale_on():
        axes.set(xlim=(np.min(W), np.max(W)), ylim=(np.min(B), np.max(B)))
    return tracer


def ellipses(axes: Axes, centre: Array, hessian: Array, rise: float) -> None:
    """A map of the bowl d·(hessian @ d) / 2 around `centre`, up to a height of `rise`.

    Its contours are exact ellipses, so there is no grid to make a narrow valley ragged.
    """
    stretch = axes.viewLim.size
    curvatures, directions = np.linalg.eigh(hessian * np.outer(stretch, stretch))
    outlines = []
    backdrop = 1e9  # a ring so high that it covers the whole panel
    for height in (rise or 1) * np.append(backdrop, LEVELS[::-1]):
        # A level direction has no end, and a ring far longer than the map looks the same.
        radii = np.sqrt(2 * height / np.maximum(curvatures, 2 * height / 30**2))
        points = centre + _CIRCLE.vertices * radii @ directions.T * stretch
        outlines.append(Path(points, _CIRCLE.codes))
    shades = style.TERRAIN(np.linspace(1, 0, len(outlines)))
    look: dict[str, Any] = {"edgecolors": style.CONTOUR, "linewidths": 0.6, "zorder": 0}
    axes.add_collection(PathCollection(outlines, facecolors=shades, **look), autolim=False)
