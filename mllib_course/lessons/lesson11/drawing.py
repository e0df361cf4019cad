"""The marks of k-means: examples in clusters, the ground of each, and centres' tracks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from mllib.inputs import Array
from mllib_course import plots

PENGUINS = ("flipper length (z-score)", "bill length (z-score)")
FAINT = {"markersize": 3, "alpha": 0.3}


def territory(centre: Array, centres: Array, reach: float = 100) -> Array:
    """The corners of the ground that is at least as near to `centre` as to any of `centres`."""
    outline = centre + reach * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    for other in centres:
        # Positive on the other centre's side of the line halfway between the two.
        beyond = ((outline - (centre + other) / 2) @ (other - centre)).tolist()
        kept = []
        for k, corner in enumerate(outline):
            if beyond[k - 1] * beyond[k] < 0:  # the edge that ends here crosses that line
                kept.append(
                    corner + (outline[k - 1] - corner) * beyond[k] / (beyond[k] - beyond[k - 1])
                )
            if beyond[k] <= 0:
                kept.append(corner)
        outline = np.array(kept)
    return outline


def corners(X: Array) -> tuple[Array, Array]:
    margin = np.ptp(X, axis=0) * (0.4, 0.06)
    return X.min(axis=0) - margin, X.max(axis=0) + margin


def draw_plane(axes: Axes, X: Array, title: str) -> Axes:
    xlim, ylim = zip(*corners(X), strict=True)
    # Equal scales, or the nearest centre would not look nearest.
    return plots.frame(axes, title, *PENGUINS, xlim=xlim, ylim=ylim, aspect=1)


def two_planes(figure: Figure, X: Array, titles: Sequence[str], faint: int) -> list[Axes]:
    """Two panels. The one numbered `faint` has the examples drawn faintly."""
    pair = figure.subplots(1, 2)
    panels = [draw_plane(axes, X, title) for axes, title in zip(pair, titles, strict=True)]
    plots.data(panels[faint], *X.T, **FAINT)
    return panels


def show_clusters(axes: Axes, X: Array, clusters: Array, centres: Array) -> None:
    for j, centre in enumerate(centres):
        tint = to_rgba(plots.CLASS_SHADES[j], 0.13)
        look: dict[str, Any] = {"edgecolor": plots.GHOST, "linewidth": 0.6, "zorder": 0}
        axes.add_artist(Polygon(territory(centre, centres), facecolor=tint, **look))
        plots.dots(axes, *X[clusters == j].T, markersize=4.5, alpha=0.85, **plots.CLASSES[j])


def show_tracks(axes: Axes, history: Array, can_drag: bool = False) -> None:
    plots.path(axes, *plots.gapped(history.swapaxes(0, 1)), linewidth=1.6)
    if can_drag:
        for x, y in history[0]:
            plots.handle(axes, x, y, plots.PATH)
    else:
        plots.start(axes, *history[0].T, markersize=9)
    if len(history) > 1:
        plots.current(axes, *history[-1].T)


def show_ghosts(axes: Axes, centres: Array) -> None:
    plots.current(axes, *centres.T, markersize=18, markeredgewidth=0, **plots.GHOSTLY)
