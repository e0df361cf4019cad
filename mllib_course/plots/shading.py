"""A classifier's probability as shading: none where it is 0.5, and deeper as the model grows surer.

The shading is a pile of see-through layers, each covering the ground on which the model is at least
so sure. Their edges stay sharp however steep the model is, where an image's would blur.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

from mllib.inputs import Array
from mllib_course.plots import style
from mllib_course.plots.terrain import Tracer

LAYERS = 8  # for each class
DEEPEST = 0.35  # the opacity of them all together
OPACITY = 1 - (1 - DEEPEST) ** (1 / LAYERS)
_SHARES = (np.arange(LAYERS) + 0.5) / LAYERS  # how far from unsure to sure each layer begins
_LEVELS = np.log((1 + _SHARES) / (1 - _SHARES))  # the z there
TOLERANCE = 0.5  # pixels by which an edge may be straightened


def shade(axes: Axes, z: Tracer, colours: Sequence[str | None] = style.CLASS_SHADES[:2]) -> None:
    """Shade by the probability sigmoid(z), in the colours of class 0 and class 1.

    A class whose colour is None is left unshaded.
    """
    below, above = colours
    if below:
        axes.add_artist(_Layers([z.region(-np.inf, -level) for level in _LEVELS], below))
    if above:
        axes.add_artist(_Layers([z.region(level, np.inf) for level in _LEVELS], above))


def shade_by_amount(axes: Axes, amount: Tracer, most: float, colour: str) -> None:
    """Shade by something that is not a probability: none at 0, and deepest at `most`.

    If `most` is negative, it is the ground below 0 that is shaded.
    """
    bounds = (sorted([share * most, np.copysign(np.inf, most)]) for share in _SHARES)
    axes.add_artist(_Layers([amount.region(low, high) for low, high in bounds], colour))


def shades() -> list[tuple[float, float, float, float]]:
    """The colours that `shade` gives, from a probability of 0 to one of 1."""
    opacities: Array = 1 - (1 - OPACITY) ** np.arange(1, LAYERS + 1)
    below, above = ([to_rgba(colour, a) for a in opacities] for colour in style.CLASS_SHADES[:2])
    return [*below[::-1], to_rgba("none"), *above]


class _Layers(Artist):
    """Like a patch for each region, but several times quicker."""

    zorder = 0

    def __init__(self, regions: list[Path | None], colour: str) -> None:
        super().__init__()
        self.regions = [region for region in regions if region is not None]
        self.colour = to_rgba(colour, OPACITY)

    def draw(self, renderer: Any) -> None:
        pen = renderer.new_gc()
        pen.set_linewidth(0)
        pen.set_clip_rectangle(self.get_clip_box())
        for region in self.regions:
            region.simplify_threshold = TOLERANCE
            outline = region.cleaned(self.get_transform(), simplify=True)
            renderer.draw_path(pen, outline, IdentityTransform(), self.colour)
        pen.restore()
