"""Descent on several features, with a track for each parameter."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.lessons.lesson05.bill import named
from mllib_course.lessons.lesson05.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function
from mllib_course.watch.curves import LogCurve
from mllib_course.watch.descent import with_costs_drawn
from mllib_course.watch.learners_descent import Descent
from mllib_course.watch.panels import Match, Panel, around
from mllib_course.watch.problem import alpha_slider
from mllib_course.words import rounded


class Tracks(Panel):
    """Each parameter step by step, with a star at its best value."""

    def __init__(self, axes: Axes, best: Array, names: Sequence[str], steps: int) -> None:
        self.axes = axes
        low, high = around(np.append(best, 0), 0.14)
        view = {"xscale": "log", "xlim": (0.8, 1.5 * steps), "ylim": (low, high)}
        plots.frame(
            axes,
            title="The parameters, and their best values",
            xlabel="step",
            ylabel="value",
            **view,
        )
        axes.axhline(0, color="0.6", linewidth=0.8)
        plots.optimum(axes, np.full(len(best), steps), best, markersize=16)
        height = low
        for value, name in sorted(zip(best, names, strict=True)):
            height = max(value, height + (high - low) / 20)  # clear of the name below
            axes.text(1.7 * steps, height, name, va="center", size=8.5, parse_math=False)

    def show(self, ks: Array, path: Array, costs: Array) -> None:
        self._trace(ks, path, color=plots.PATH, linewidth=1.3)
        plots.current(self.axes, np.full(path.shape[1], ks[-1]), path[-1], markersize=7)

    def ghost(self, ks: Array, path: Array, costs: Array) -> None:
        self._trace(ks, path, **plots.GHOSTLY)

    def _trace(self, ks: Array, path: Array, **look: Any) -> None:
        # Steps from far outside would only scribble over the panel on their way across it.
        near = (ks > 0) & (np.abs(path).max(axis=1) < 10 * self.axes.viewLim.height)
        # All the tracks are one mark, with a nan after each to lift the pen.
        xs = np.append(ks[near], np.nan)
        ys = np.vstack([path[near], np.nan * path[0]])
        plots.curve(self.axes, np.tile(xs, path.shape[1]), ys.T.ravel(), **look)


@live.follows_edits
def descent(
    X: ArrayLike, y: ArrayLike, names: Sequence[str], descend: Function, steps: int = 5000
) -> live.Explorer:
    """The weights that descend(X, y, w, b, alpha, steps) visits, starting from zero."""
    return _from_zero(Descent.by_loop(named(X, y, names), descend, steps), names)


@live.follows_edits
def your_gradient(
    X: ArrayLike, y: ArrayLike, names: Sequence[str], gradient: Function, steps: int = 1000
) -> live.Explorer:
    """Descent steered by the learner's gradient(X, y, w, b)."""
    learners = Descent.by_gradient(
        named(X, y, names), Answer(gradient, EXERCISES["linear_gradient"]), steps
    )
    return _from_zero(learners, names, exercise=True)


def _from_zero(learners: Descent, names: Sequence[str], exercise: bool = False) -> live.Explorer:
    problem = learners.problem
    steps = learners.steps
    J = learners.problem.J
    stops = {steps, *(min(int(rounded(k, 2)), steps) for k in np.geomspace(1, steps, 300))}

    def backdrop(figure: Figure) -> list[Panel]:
        match, tracks, curve = figure.subplots(1, 3, width_ratios=(1, 1.45, 0.8))
        costs = LogCurve(curve, steps, 1.6 * float(J(np.zeros_like(J.best))))
        costs.use_log_steps(steps)
        parameters = Tracks(tracks, J.best, [*names, "b"], steps)
        return with_costs_drawn(problem, Match(match, problem), parameters, costs)

    alt = "Predicted against actual values, each parameter step by step, and the cost curve."
    step = live.list_slider("step", steps, sorted(stops), colour=plots.MODEL)
    alpha = alpha_slider(J.limit, 0.89)
    options = {
        "start": np.zeros_like(J.best),
        "figsize": (9, 3.6),
        "alt": alt,
        "lines": 3 if exercise else 2,
    }
    return learners.explorer(backdrop, exercise, **options, step=step, alpha=alpha)
