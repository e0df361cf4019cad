"""Lines and labels that are much quicker to make than matplotlib's, as a frame may have dozens.

Most of the time goes on styling. So the first mark with a given look is kept as a template, and
later ones are copies of it. The live pictures' renderer has a `draw_like` method, which also
reuses the way that the first was drawn. To any other renderer these are ordinary artists.
"""

import copy
import functools
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text
from numpy.typing import ArrayLike

PLATE = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 2}  # behind a label
# These options change which points are drawn, so a mark with one cannot be drawn like another.
_RESHAPING = {"drawstyle", "ds", "markevery", "clip_box", "visible"}


class _Copy(Artist):
    # What the renderer recorded for the first mark with this look. All its copies share the list.
    example: list[Any] | None = None

    def draw(self, renderer: Any) -> None:
        if self.example is None or not hasattr(renderer, "draw_like"):
            super().draw(renderer)
        else:
            renderer.draw_like(self, self.example, super().draw)


class _Line(_Copy, Line2D): ...


class _Label(_Copy, Text): ...


def line(axes: Axes, xs: ArrayLike, ys: ArrayLike, look: dict[str, Any]) -> None:
    """Like `axes.plot`, but it leaves the limits alone however far the points go."""
    mark = _copy_or_new(_Line, ((), ()), look)
    mark.set_data(xs, ys)
    _add(axes, mark)


def label(axes: Axes, x: float, y: float, text: str, transform: Any = None, **look: Any) -> None:
    """Like `axes.text`, but never read as a formula. `plate=True` puts it on white."""
    mark = _copy_or_new(_Label, (0, 0, text), {"parse_math": False, "clip_on": False} | look)
    mark.set_position((x, y))
    mark.set_transform(transform or axes.transData)
    _add(axes, mark)


def _copy_or_new(kind: Any, arguments: tuple[Any, ...], look: dict[str, Any]) -> Any:
    is_hashable = all(isinstance(value, str | int | float | Path) for value in look.values())
    if _RESHAPING & look.keys() or not is_hashable:
        return _new(kind, arguments, **look)
    return copy.copy(_template(kind, arguments, **look))


def _new(kind: Any, arguments: tuple[Any, ...], plate: bool = False, **look: Any) -> Any:
    if plate:
        look = {"bbox": PLATE} | look
    return kind(*arguments, **look)


@functools.lru_cache(1024)
def _template(kind: Any, arguments: tuple[Any, ...], **look: Any) -> Any:
    mark = _new(kind, arguments, **look)
    mark.example = []
    return mark


def _add(axes: Axes, mark: _Copy) -> None:
    axes.add_artist(mark)
    # A mark that is restyled afterwards no longer looks like its template.
    mark.stale_callback = lambda changed, _: setattr(changed, "example", None)
