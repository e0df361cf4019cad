"""The marks that the lessons share. Extra keywords go to matplotlib and override the defaults."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.path import Path
from matplotlib.ticker import AutoLocator, LogFormatter, NullLocator, ScalarFormatter
from numpy.typing import ArrayLike, NDArray

from mllib_course.plots import quick, style
from mllib_course.words import number

_CORNERS = {"upper": 0.97, "lower": 0.03, "left": 0.03, "right": 0.97}  # as shares of the panel
CLASSES: list[dict[str, Any]] = [
    {"color": colour, "marker": marker}
    for colour, marker in zip(style.CLASS_COLOURS, style.CLASS_MARKERS, strict=True)
]


def frame(axes: Axes, *words: str, **settings: Any) -> Axes:
    """`axes.set`, with short numbers on the ticks. `words` are the title, xlabel and ylabel."""
    texts = dict(zip(("title", "xlabel", "ylabel"), words, strict=False))
    axes.set(**texts, **settings)
    for axis in (axes.xaxis, axes.yaxis):
        if axis.get_scale() == "log":
            axis.set_minor_locator(NullLocator())
        if isinstance(axis.get_major_formatter(), ScalarFormatter | LogFormatter):
            axis.set_major_formatter(lambda value, _: tick(value))
    if isinstance(axes.xaxis.get_major_locator(), AutoLocator):
        longest = max(len(tick(value)) for value in axes.get_xticks())
        if longest < 5:
            axes.locator_params(axis="x", nbins="auto")
        else:  # fewer ticks, so that long labels don't touch
            axes.locator_params(axis="x", nbins=4 if longest < 7 else 2)
    for text in (axes.title, axes.xaxis.label, axes.yaxis.label):
        text.set_parse_math(False)  # a column's name may have dollar signs
    return axes


def tick(value: float) -> str:
    """120k for 120,000, which leaves more room for the picture."""
    for size, letter in ((1e9, "bn"), (1e6, "M"), (1e3, "k")):
        is_in_range = max(size, 1e4) <= abs(value) < 1e3 * size
        if is_in_range and value % (size / 100) == 0:  # two decimals say it exactly
            return f"{value / size:g}{letter}".replace("-", "−")
    return number(value, 9).replace(" ", "")


def data(axes: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> None:
    """Examples that stand still, a dot for each."""
    defaults: dict[str, Any] = {
        "color": style.DATA,
        "marker": "o",
        "markersize": 4.5,
        "alpha": 0.75,
    }
    defaults |= {"linestyle": "none", "markeredgewidth": 0}
    axes.plot(x, y, **defaults | look)


def classes(
    axes: Axes, x1: ArrayLike, x2: ArrayLike, y: ArrayLike, names: Sequence[str], **look: Any
) -> None:
    """Examples whose y is 0, 1, ..., each class with its own colour, shape and legend label."""
    for k, name in enumerate(names):
        members = np.asarray(y) == k
        defaults = CLASSES[k] | {"label": name}
        data(axes, np.asarray(x1)[members], np.asarray(x2)[members], **defaults | look)


def line(axes: Axes, w: float, b: float, **look: Any) -> None:
    """The model f = wx + b, across the whole panel."""
    ends = np.array(axes.get_xlim())
    curve(axes, ends, w * ends + b, **look)


def level(axes: Axes, y: float, **look: Any) -> None:
    """A dashed line across the panel, at the best value possible."""
    axes.axhline(y, **style.BEST | look)


def segments(
    axes: Axes, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **look: Any
) -> None:
    """Many separate strokes, such as residuals, as one quick mark."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    xs = np.stack([x0, x1, gap], -1).ravel()
    ys = np.stack([y0, y1, gap], -1).ravel()
    quick.line(axes, xs, ys, {"color": style.ERROR, "linewidth": 0.9, "zorder": 1.5} | look)


def current(axes: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> None:
    """Where the model is now."""
    _point(axes, x, y, {"marker": "o", "markersize": 9, "color": style.MODEL, "zorder": 5} | look)


def handle(axes: Axes, x: float, y: float, colour: str = style.MODEL, ways: str = "xy") -> None:
    """Something that can be dragged. Its arrows point along `ways`: "x", "y" or both."""
    disc = {"marker": "o", "color": colour, "zorder": 4.6}
    _point(axes, x, y, disc | {"markersize": 24, "alpha": 0.22, "markeredgewidth": 0})
    _point(axes, x, y, disc | {"markersize": 17})
    arrows = {"marker": _arrows(ways), "color": "white", "markeredgewidth": 0}
    _point(axes, x, y, disc | arrows | {"markersize": 12.5})


@functools.cache
def _arrows(ways: str) -> Path:
    """An arrow from the middle in both directions along each of `ways`."""
    upper_half = np.array([(0, 0.08), (0.55, 0.08), (0.55, 0.33), (1, 0)])
    rightwards = np.vstack([upper_half, upper_half[::-1] * (1, -1), upper_half[:1]])
    along = {"x": rightwards, "y": rightwards[:, ::-1] * (-1, 1)}
    arrows = [Path(sign * along[way], closed=True) for way in ways for sign in (1, -1)]
    return Path.make_compound_path(*arrows)


def start(axes: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> None:
    """Where descent began."""
    hollow = {"markerfacecolor": "white", "markeredgecolor": style.PATH, "markeredgewidth": 1.6}
    _point(axes, x, y, {"marker": "s", "markersize": 7, "zorder": 4} | hollow | look)


def optimum(axes: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> None:
    """A star at the best possible."""
    defaults = {"marker": "*", "markersize": 17, "color": style.OPTIMUM, "zorder": 4}
    defaults["markeredgewidth"] = 0  # so that its points show from behind a dot
    _point(axes, x, y, defaults | look)


def path(axes: Axes, xs: ArrayLike, ys: ArrayLike, **look: Any) -> None:
    """The steps of a descent, a dot for each."""
    defaults = {"marker": "o", "markersize": 3.8, "markeredgewidth": 0, "linewidth": 1.3}
    quick.line(axes, xs, ys, defaults | {"color": style.PATH} | look)


def curve(axes: Axes, xs: ArrayLike, ys: ArrayLike, **look: Any) -> None:
    """A model that is not a straight line, or in another colour, any other curve."""
    quick.line(axes, xs, ys, {"color": style.MODEL, "linewidth": 2.2, "zorder": 3} | look)


def ghost(axes: Axes, xs: ArrayLike, ys: ArrayLike, **look: Any) -> None:
    """The right answer, as a wide grey curve behind the learner's."""
    quick.line(axes, xs, ys, style.GHOSTLY | look)


def dots(axes: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> None:
    """Like `data`, for examples that move: it is quicker, and leaves the limits alone."""
    path(axes, x, y, **{"color": style.DATA, "linestyle": "none", "markersize": 4.5} | look)


def rings(axes: Axes, x: ArrayLike, y: ArrayLike, colour: str = style.ERROR, **look: Any) -> None:
    """Circles around some examples. In the default colour they mark mistakes."""
    hollow = {"markerfacecolor": "none", "markeredgecolor": colour, "markeredgewidth": 1.1}
    dots(axes, x, y, **{"markersize": 9, "zorder": 4} | hollow | look)


def bars(axes: Axes, x: ArrayLike, bottom: ArrayLike, top: ArrayLike, **look: Any) -> None:
    """An upright bar at each x. Its width is `linewidth`, in points."""
    defaults = {"color": style.MODEL, "linewidth": 13, "solid_capstyle": "butt", "zorder": 2}
    segments(axes, x, bottom, x, top, **defaults | look)


def confusion(axes: Axes, names: Sequence[str], cells: ArrayLike) -> Axes:
    """An empty confusion matrix, with a few words at the foot of each cell."""
    k = len(names)
    for (truth, predicted), words in np.ndenumerate(np.asarray(cells)):
        colour = style.GHOST if truth == predicted else style.ERROR
        corner = (predicted - 0.48, truth - 0.48)
        axes.add_patch(Rectangle(corner, 0.96, 0.96, color=colour, alpha=0.18, linewidth=0))
        axes.text(predicted, truth + 0.25, words, ha="center", size=8)
    axes.spines[:].set_visible(False)
    axes.set_xticks(range(k), names, parse_math=False)
    return class_rows(axes, names, "The confusion matrix", "the model says", xlim=(-0.5, k - 0.5))


def class_rows(axes: Axes, names: Sequence[str], *words: str, **settings: Any) -> Axes:
    """A panel with a row for each true class."""
    axes.set_yticks(range(len(names)), names, rotation=90, va="center", parse_math=False)
    return frame(axes, *words, ylim=(len(names) - 0.5, -0.5), ylabel="the truth", **settings)


def gapped(lines: Any) -> NDArray[Any]:
    """Many lines, each of shape (k, 2), as one quick mark's x and y, with nan between them."""
    parts = []
    for points in lines:
        parts += [points, np.nan * points[:1]]
    return np.vstack(parts).T


def note(axes: Axes, text: str, corner: str = "upper right", **look: Any) -> None:
    """A few words in a corner. They are never read as a formula, whatever they contain."""
    row, side = corner.split()
    defaults: dict[str, Any] = {
        "ha": side,
        "va": "top" if row == "upper" else "bottom",
        "zorder": 6,
    }
    defaults |= {"fontsize": 8.5, "transform": axes.transAxes, "plate": True}
    quick.label(axes, _CORNERS[side], _CORNERS[row], text, **defaults | look)


def inside(axes: Axes, x: ArrayLike, y: ArrayLike) -> bool:
    """Whether every point is within the panel's limits."""
    return bool(_in_view(axes, x, y).all())


def note_strays(axes: Axes, xy: Any, corner: str) -> None:
    """A note in a corner, if some or all of the many points `xy` are out of view."""
    in_view = _in_view(axes, *xy)
    if not in_view.all():
        note(axes, f"{'some' if in_view.any() else 'all'} are off the chart", corner)


def note_if_outside(
    axes: Axes, xy: Any, text: str = "off the chart", corner: str = "upper right"
) -> None:
    """A note in a corner, if any of the points `xy` is out of view."""
    if not inside(axes, *xy):
        note(axes, text, corner)


def _in_view(axes: Axes, x: ArrayLike, y: ArrayLike) -> NDArray[np.bool_]:
    xlim, ylim = axes.viewLim.get_points().T.tolist()
    left, right = sorted(xlim)
    bottom, top = sorted(ylim)
    xs, ys = np.asarray(x), np.asarray(y)
    return (left <= xs) & (xs <= right) & (bottom <= ys) & (ys <= top)


def _point(axes: Axes, x: ArrayLike, y: ArrayLike, look: dict[str, Any]) -> None:
    defaults: dict[str, Any] = {
        "linestyle": "none",
        "markeredgecolor": "white",
        "markeredgewidth": 1,
    }
    defaults["clip_on"] = not inside(axes, x, y)  # a point on the edge shows whole
    quick.line(axes, np.atleast_1d(x), np.atleast_1d(y), defaults | look)
