"""One colour for each kind of thing, chosen to stay distinct under colour-blindness."""

import contextlib
import functools
from typing import Any

import matplotlib as mpl
import matplotlib.style
from IPython.core.getipython import get_ipython
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib_inline.backend_inline import set_matplotlib_formats

from mllib_course.plots.showing import as_png

INK = "#24292f"
DATA = "#0072b2"  # examples
MODEL = "#d55e00"  # the current model, wherever it appears: its line, its (w, b), its cost
PATH = "#5b3a94"  # where descent has been, and its cost curve
OPTIMUM = "#00845f"  # the best possible: a star, or a dashed line
GHOST = "#868e96"  # the right answer, behind a learner's
GHOSTLY: dict[str, Any] = {"color": GHOST, "linewidth": 5, "alpha": 0.6, "zorder": 1.8}
THIN: dict[str, Any] = {"color": INK, "linewidth": 1.4}  # a cost, or any curve to be read off
BEST: dict[str, Any] = {"color": OPTIMUM, "linestyle": "--", "linewidth": 1.2}
ERROR = "#b8567f"  # residuals, mistakes and held-out error
# The amber is dark enough to stand out from its own shading, and to stay bright in a dark theme.
CLASS_COLOURS = (DATA, "#bd7b00", "#cc79a7", "#56b4e9", "#6b4f1d", "#555555")
CLASS_SHADES = (DATA, "#e69f00", *CLASS_COLOURS[2:])  # for the ground behind each class
CLASS_MARKERS = ("o", "^", "D", "v", "P", "p")  # no square, which marks a start
CONTOUR = "#93abc3"
TERRAIN = LinearSegmentedColormap.from_list("terrain_of_cost", ["#ffffff", "#b9d0e6"])  # low: pale

_RC: dict[Any, Any] = {
    "figure.figsize": (6, 3.3),
    "figure.dpi": 100,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.w_pad": 0.08,
    "figure.constrained_layout.h_pad": 0.06,
    "font.size": 9.5,
    "text.color": INK,
    "axes.titlesize": 10.5,
    "axes.titley": 1,  # or every draw measures all the ticks again, to place the title
    "axes.labelcolor": INK,
    "axes.edgecolor": "#8c959f",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.limits": (-4, 7),
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=(DATA, MODEL, PATH, OPTIMUM, ERROR)),
    "xtick.color": "#8c959f",
    "ytick.color": "#8c959f",
    "xtick.labelcolor": "#57606a",
    "ytick.labelcolor": "#57606a",
    "xtick.labelsize": 8.5,
    "ytick.labelsize": 8.5,
    "legend.fontsize": 8.5,
    "legend.edgecolor": "none",
}


def use_style() -> None:
    """Give every later picture the course's look, sharp on a high-resolution screen."""
    mpl.rcParams.update(_RC)
    if shell := get_ipython():
        set_matplotlib_formats("png")  # first, or starting pyplot would undo the next line
        shell.display_formatter.formatters["image/png"].for_type(Figure, as_png)  # type: ignore[union-attr]


def course_style() -> contextlib.AbstractContextManager[None]:
    """While this lasts, pictures have the course's look, whatever style the notebook has chosen."""
    changes = {key: value for key, value in _whole_style().items() if mpl.rcParams[key] != value}
    return mpl.rc_context(changes) if changes else contextlib.nullcontext()


@functools.cache
def _whole_style() -> dict[Any, Any]:
    with matplotlib.style.context(["default", _RC]):
        # These two are no part of a style, and reading the first would start pyplot.
        keys = set(mpl.rcParams) - {"backend", "interactive"}
        return {key: mpl.rcParams[key] for key in keys}
