"""Logistic regression on two features, where the model is a boundary between the classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import logistic
from mllib.inputs import Array
from mllib.scores import confusion as right_confusion
from mllib_course import live, plots
from mllib_course.lessons.lesson09.curve import name_sides
from mllib_course.lessons.lesson09.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.curves import Curve
from mllib_course.watch.descent import with_costs_drawn
from mllib_course.watch.learners_descent import Descent
from mllib_course.watch.panels import STILL_DOTS, Boundary, class_look, logit
from mllib_course.watch.problem import Classification, alpha_slider

STEPS = 70
CELLS = (("true negatives", "false positives"), ("false negatives", "true positives"))


@live.follows_edits
def descent(X: ArrayLike, y: ArrayLike, descend: Function) -> live.Explorer:
    """The boundary and cost curve of descend(X, y, w, b, alpha, steps), a list of (w, b)."""
    learners = Descent.by_loop(Classification(X, y, features=2), descend, STEPS)
    alpha = alpha_slider(learners.problem.J.limit, 0.05, high=17, low=0.002)
    step = live.slider("step", STEPS, 0, STEPS, colour=plots.MODEL)
    return _boundary_explorer(learners, play="step", interval=120, alpha=alpha, step=step)


@live.follows_edits
def your_gradient(X: ArrayLike, y: ArrayLike, gradient: Function) -> live.Explorer:
    """Descent steered by the learner's gradient(X, y, w, b)."""
    problem = Classification(X, y, features=2)
    learners = Descent.by_gradient(problem, Answer(gradient, EXERCISES["logistic_gradient"]), STEPS)
    alpha = alpha_slider(problem.J.limit, 0.045, high=0.8, low=0.0005)
    return _boundary_explorer(learners, exercise=True, alpha=alpha)


def _boundary_explorer(learners: Descent, **options: Any) -> live.Explorer:
    problem: Any = learners.problem
    start = problem.from_z_scores(-1, 1, 0)  # wrong enough that the boundary has to swing
    start = np.append(start[:-1], round(start[-1], 12))  # or a b of 0 would read as 10⁻¹⁷

    def backdrop(figure: Figure) -> list[Any]:
        plane, curve = figure.subplots(1, 2, width_ratios=(1.6, 1))
        costs = Curve(curve, STEPS, 1.3 * float(problem.J(start)))
        return with_costs_drawn(problem, Boundary(plane, problem), costs)

    alt = "Two classes with a straight boundary between them, and the cost curve."
    return learners.explorer(backdrop, start=start, figsize=(9, 3.7), alt=alt, **options)


@live.follows_edits
def threshold(
    X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float, confusion: Function
) -> live.Explorer:
    """A threshold on a fitted model's probabilities, and confusion(f, y, threshold)."""
    problem = Classification(X, y, features=2)
    confusion = Answer(confusion, right_confusion, "matrix")
    f = logistic.predict(problem.X, w, b)
    names = problem.target.classes
    rows = problem.sample(STILL_DOTS)
    heights = problem.y + np.random.default_rng(0).uniform(-0.33, 0.33, len(f))
    point = np.append(w, b)

    def backdrop(figure: Figure) -> list[Any]:
        plane, strip, table = figure.subplots(1, 3, width_ratios=(1.05, 1.5, 0.95))
        boundary = Boundary(plane, problem, shading="")  # the strip is the scale of its shades
        z = boundary.plane.tracer(boundary.z(point))
        plots.shade(plane, z)
        _draw_strip(strip, f[rows], heights[rows], problem.y[rows], names)
        return [plane, z, strip, plots.confusion(table, names, CELLS)]

    @compared(confusion)
    def draw(panels: list[Any], threshold: float) -> str:
        plane, z, strip, table = panels
        plots.curve(plane, *z.lines(logit(threshold)))
        plots.segments(strip, threshold, -1, threshold, 2, color=plots.MODEL, linewidth=2.2)
        plots.handle(strip, threshold, 0.5, ways="x")
        name_sides(strip, threshold, 0.5, names, gap=14)
        wrong = rows[(f[rows] >= threshold) != problem.y[rows]]
        plots.rings(strip, f[wrong], heights[wrong])
        counts = confusion(f, problem.y, threshold)
        for (truth, predicted), count in np.ndenumerate(counts):
            size = 17 if len(f) < 10_000 else 13
            table.text(predicted, truth, f"{count:,.0f}", ha="center", size=size)
        (_, alarms), (misses, _) = counts
        return (
            f"At a threshold of {threshold:g}, the model misses {misses:,.0f} of the "
            f"{counts[1].sum():,.0f} '{names[1]}' examples, and raises a false alarm for "
            f"{alarms:,.0f} of the {counts[0].sum():,.0f} others. "
            f"Accuracy is {counts.trace() / len(f):.1%}."
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.6),
        drag={1: live.sets("threshold")},
        alt="The boundary, every example's probability beside the threshold, and the four counts.",
        threshold=live.slider("threshold", 0.5, 0.01, 0.99, 0.01, colour=plots.MODEL),
    )


def _draw_strip(axes: Axes, f: Array, heights: Array, y: Array, names: Sequence[str]) -> None:
    """Each example at its probability, on the shade that the probability has."""
    plots.classes(axes, f, heights, y, names, **class_look(len(y)))
    plots.class_rows(axes, names, "Drag the threshold", "probability f", xlim=(-0.04, 1.04))
    across = np.linspace(*axes.get_xlim(), 200)
    plots.shade(axes, plots.Tracer(across, axes.get_ylim(), [logit(across)] * 2))
