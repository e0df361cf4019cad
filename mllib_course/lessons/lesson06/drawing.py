"""A bowl on a square map, a descent on it, and the words for both."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mllib.inputs import Array
from mllib_course import plots
from mllib_course.watch.costs import NEVER, Bowl
from mllib_course.watch.curves import Race
from mllib_course.watch.maps import name_minimum, show_path
from mllib_course.watch.problem import Regression
from mllib_course.watch.walking import drawable, spaced
from mllib_course.words import counted, number, rounded

RAW: dict[str, Any] = {"color": plots.INK, "linestyle": "--", "linewidth": 1.4}


def square_around(points: Any, least: float) -> tuple[Array, Array]:
    """The corners of a map round these points. With equal scales, a round bowl looks round."""
    width = max(1.5 * np.ptp(points, axis=0).max(), least)
    centre = (np.min(points, axis=0) + np.max(points, axis=0)) / 2
    low = (np.round(10 * centre / width) - 5) * width / 10
    return low, low + width


def frame_map(
    axes: Axes, title: str, low: Array, high: Array, labels: Any = ("w", "b"), shape: float = 1
) -> Axes:
    """A square from `low` to `high`, with more to each side until it is `shape` times as wide."""
    margins = (shape - 1) / 2 * (high - low) * (1, 0)
    xlim, ylim = zip(low - margins, high + margins, strict=True)
    return plots.frame(axes, title, *labels, xlim=xlim, ylim=ylim, box_aspect=1 / shape)


def two_maps_and_race(figure: Figure) -> list[Axes]:
    figure.set_size_inches(9, 3.6)
    return list(figure.subplots(1, 3, width_ratios=(1.65, 1.65, 1)))


def cost_panel(axes: Axes, problem: Regression, steps: float) -> Race:
    """A panel for cost curves on log axes, with the problem's finishing line."""
    top = 30 * float(problem.J(np.zeros_like(problem.J.best)))
    # Curves would run through a label on the line.
    curve = Race(axes, steps, top, "Cost curve (log)", problem.finish, label="")
    curve.draw_cost(problem.J)
    axes.locator_params(axis="x", numticks=4)
    plots.frame(axes)
    return curve


def race_panel(axes: Axes, problem: Regression, steps: float) -> Race:
    """A panel for a raw cost curve and a scaled one."""
    plots.legend(
        axes, {"raw": RAW, "scaled": {"color": plots.PATH, "linewidth": 1.8}, "arrived": plots.BEST}
    )
    return cost_panel(axes, problem, steps)


def show_contours(axes: Axes, bowl: Bowl, curvature: float = 1) -> None:
    """The map of the first two parameters, with rings spaced to suit that curvature."""
    rise = 0.4 * curvature * axes.viewLim.height**2
    plots.ellipses(axes, bowl.best[:2], bowl.hessian[:2, :2], rise)
    plots.optimum(axes, *bowl.best[:2])


def show_run(
    contours: Axes,
    curve: Race,
    bowl: Bowl,
    alpha: float,
    steps: int = 0,
    start: Any = 0,
    **look: Any,
) -> str:
    """Draw the whole cost curve, and the path for `steps` or else until it arrives.

    Returns words that follow "descent", such as "needs 12 steps".
    """
    needed = float(bowl.steps_to_arrive(start, alpha, curve.finish))
    if not steps:
        steps = int(min(needed, NEVER)) if alpha < bowl.limit else 30
    ks = np.union1d(spaced(int(curve.axes.get_xlim()[1]), dense=40), [steps])
    path = drawable(bowl.path(start, alpha, ks))
    ks, costs, so_far = ks[: len(path)], bowl(path), path[: ks.searchsorted(steps) + 1]
    curve.lowest = bowl.lowest
    curve.trace(ks, costs, **look)
    plots.current(curve.axes, *curve.trace(np.array([steps]), bowl(so_far[-1:])))
    show_path(contours, so_far[:, :2])
    name_minimum(contours, bowl.best[:2])
    return _outcome(bowl, alpha, needed)


def _outcome(bowl: Bowl, alpha: float, needed: float) -> str:
    if needed < 1e6:
        return f"needs {counted(int(needed), 'step')}"
    if needed < NEVER:
        return f"needs {number(rounded(needed / 1e6, 3), 2)} million steps"
    if np.isclose(alpha / bowl.limit, 1, rtol=1e-9, atol=0):
        return "never arrives"
    return "diverges" if alpha > bowl.limit else "needs over 10¹² steps"


def shape_of(bowl: Bowl) -> str:
    stretch = np.sqrt(bowl.curvatures[-1]) / np.sqrt(bowl.curvatures[0])
    if stretch < 1.05:
        return "The bowl is round."
    if not stretch < 1e7:
        return "The bowl is all but a level trough."
    return f"The bowl is {number(stretch, 2)} times as long as it is wide."
