"""A direction in the plane, as an angle that the reader can turn."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mllib.inputs import Array
from mllib_course import live, plots

ANGLES = range(181)


def direction(angle: float) -> Array:
    return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])


def angle_of(x: float, y: float) -> float:
    """From 0° to 180°, since a direction and its opposite lie along the same line."""
    return float(np.degrees(np.arctan2(y, x)) % 180)


def turn(pointer: live.Pointer) -> dict[str, float]:
    return {"angle": angle_of(pointer.x, pointer.y)}


def draw_plane(axes: Axes, X: Array, labels: tuple[str, str], title: str, **look: Any) -> Axes:
    """Examples round the origin, on equal scales so that right angles look right."""
    ends = 1.12 * np.abs(X).max() * np.array([-1, 1])
    plots.data(axes, X[:, 0], X[:, 1], **look)
    return plots.frame(axes, title, *labels, xlim=ends, ylim=ends, aspect=1)


def draw_angles(axes: Axes, ylabel: str, title: str, ylim: tuple[float, float]) -> Axes:
    axes.xaxis.set_major_formatter("{x:.0f}°")
    return plots.frame(axes, title, "angle", ylabel, xlim=(0, 180), xticks=ANGLES[::45], ylim=ylim)


def show_axis(axes: Axes, u: Array, **look: Any) -> None:
    """The line through the origin along u."""
    plots.curve(axes, *np.outer(2 * u, axes.get_xlim()), **look)


def show_handles(axes: Axes, u: Array, colour: str = plots.MODEL) -> None:
    """A handle near each end of the line along u, by which to turn it."""
    for end in axes.get_xlim():
        x, y = 0.88 * end * u
        plots.handle(axes, x, y, colour)
