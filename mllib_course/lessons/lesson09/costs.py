"""The log loss with one feature: along w, as a map and a surface, and beside squared error."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import logistic
from mllib.descent import descend
from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.lessons.lesson09.curve import crossing
from mllib_course.lessons.lesson09.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.curves import Parabola
from mllib_course.watch.learners_descent import Descent
from mllib_course.watch.maps import Map, name_minimum
from mllib_course.watch.panels import Fit, logit
from mllib_course.watch.problem import Classification, alpha_slider
from mllib_course.watch.walking import walk
from mllib_course.words import number, rounded

STEPS = 60


@live.follows_edits
def your_cost(x: ArrayLike, y: ArrayLike, cost: Function) -> live.Explorer:
    """The learner's cost(X, y, w, b) along w, out to weights large enough to meet log(0)."""
    problem = _problem(x, y)
    cost = Answer(cost, EXERCISES["logistic_cost"], finite=False)
    sign = 1 if problem.J.best[0] >= 0 else -1
    span = sorted(problem.from_z_scores(sign * w, 0)[0] for w in (-4, 30))
    w, b = problem.from_z_scores(sign, 0)
    reach = 4 + 29 * abs(b)

    def backdrop(figure: Figure) -> tuple[Fit, Parabola]:
        fit, curve = figure.subplots(1, 2, width_ratios=(1, 1.15))
        along = Parabola(curve, problem, "The cost along w", span, (b - reach / 2, b + reach / 2))
        return Fit(fit, problem, "The model"), along

    @compared(cost, exercise=True)
    def draw(panels: tuple[Fit, Parabola], w: float, b: float) -> str:
        fit, along_w = panels
        fit.mark((w, b))
        return along_w.beside_ghost(cost, w, b)

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.1),
        drag={1: live.sets("w")},
        alt="The model's curve over the examples, and your cost plotted against w.",
        w=live.span_slider("w", w, *span, colour=plots.MODEL),
        b=live.span_slider("b", b, b - reach, b + reach, stops=80, colour=plots.MODEL),
    )


@live.follows_edits
def curve_and_cost(x: ArrayLike, y: ArrayLike, predict: Function, cost: Function) -> live.Explorer:
    """predict(X, w, b) over the data, beside a contour map of cost(X, y, w, b)."""
    problem = _problem(x, y).widened(1.35)
    cost = Answer(cost, EXERCISES["logistic_cost"], finite=False)
    predict = Answer(predict, logistic.predict, "prediction")
    rows = problem.sample(400)

    def backdrop(figure: Figure) -> tuple[Fit, Map]:
        fit, ground = figure.subplots(1, 2, width_ratios=(1, 1.15))
        contours = Map(ground, problem, "The cost: click or drag", drag="xy")
        contours.draw_cost(problem.J, problem.heights_by(cost))
        return Fit(fit, problem, "The model, and its residuals"), contours

    @compared(predict, cost)
    def draw(panels: tuple[Fit, Map], w: float, b: float) -> str:
        fit, contours = panels
        x = problem.x[rows]
        point = np.array([w, b])
        f = predict(np.append(x, fit.xs)[:, None], point[:1], b)
        fit.shade(fit.xs, logit(f[len(x) :]))
        plots.segments(fit.axes, x, problem.y[rows], x, f[: len(x)], alpha=0.6)
        plots.curve(fit.axes, fit.xs, f[len(x) :])
        contours.mark(point)
        here = cost(problem.X, problem.y, point[:1], b)
        best = f"; at the star it is {number(problem.J.lowest)}" if problem.J.has_minimum else ""
        return (
            f"The cost is {number(here)}{best}. {crossing(w, b)} It puts "
            f"{problem.mistakes(point):,} of {problem.m:,} examples on the wrong side of 0.5."
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 4),
        drag={1: live.sets("w", "b")},
        alt="A sigmoid over the examples with its residuals, and a contour map of the log loss.",
        **problem.sliders(problem.from_z_scores(1, 2)),
    )


@live.follows_edits
def surface(x: ArrayLike, y: ArrayLike, descend: Function) -> live.Explorer:
    """The path of descend(X, y, w, b, alpha, steps) on the surface of the log loss."""
    problem = _problem(x, y)
    alpha = alpha_slider(problem.J.limit, 0.25, high=12, low=0.012)
    descent = Descent.by_loop(problem, descend, STEPS)
    return descent.on_surface(problem.place(0.15, 0.9), alpha=alpha)


@live.follows_edits
def two_costs(x: ArrayLike, y: ArrayLike, gradient: Function) -> live.Explorer:
    """Descent from one start on the log loss, by gradient(X, y, w, b), and on squared error."""
    problem = _problem(x, y)
    alpha = rounded(problem.J.limit / 4)
    rows = problem.sample(2000)
    by_logs = Descent.by_gradient(problem, Answer(gradient, EXERCISES["logistic_gradient"]), STEPS)
    with_ones = np.column_stack([problem.x, np.ones(problem.m)])[rows]
    y = problem.y[rows]

    def squared_error(points: Array) -> Array:
        return ((logistic.sigmoid(points @ with_ones.T) - y) ** 2).mean(axis=-1) / 2

    def its_gradient(X: Array, y: Array, point: Array, _: float) -> tuple[Array, float]:
        f = 1 / (1 + np.exp(-X.dot(point)))
        return ((f - y) * f * (1 - f)).dot(X) / len(y), 0

    def backdrop(figure: Figure) -> list[Any]:
        left, right, fit = figure.subplots(1, 3, width_ratios=(1, 1, 0.72))
        maps = (
            Map(left, problem, "Log loss: drag the start", drag="xy"),
            Map(right, problem, "Squared error", drag="xy"),
        )
        for each, height in zip(maps, (None, squared_error), strict=True):
            _, grid, heights = each.survey(problem.J, height, 61)
            plots.contours(each.axes, grid[..., 0], grid[..., 1], heights, rings=12, even=True)
        if problem.J.has_minimum:
            plots.optimum(left, *problem.J.best)
        return [*maps, Fit(fit, problem, "Where each ends")]

    @compared(by_logs.answer)
    def draw(panels: list[Any], w: float, b: float) -> str:
        # Four times the alpha, since f(1 − f) is at most a quarter.
        states = descend(with_ones, y, np.array([w, b]), 0, 4 * alpha, its_gradient)
        squared_path = walk(states, STEPS)[:, :2]
        log_path = by_logs.history(alpha, w, b).path
        log_map, squared_map, fit = panels
        for contours, path, dashes in ((log_map, log_path, "-"), (squared_map, squared_path, ":")):
            contours.show(None, path, None)
            fit.mark(path[-1], linestyle=dashes)
        if problem.J.has_minimum:
            name_minimum(log_map.axes, problem.J.best)
        return (
            f"After {len(log_path) - 1} steps, the log loss (solid curve) gets "
            f"{problem.mistakes(log_path[-1]):,} of {problem.m:,} examples wrong, and squared "
            f"error (dotted) gets {problem.mistakes(squared_path[-1]):,} wrong."
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.5),
        drag={0: live.sets("w", "b"), 1: live.sets("w", "b")},
        alt="Descent on maps of the log loss and of squared error, and the two models it ends at.",
        **problem.start_sliders(problem.place(0.15, 0.95)),
    )


def _problem(x: ArrayLike, y: ArrayLike) -> Classification:
    return Classification(x, y, features=1, flat=False)
