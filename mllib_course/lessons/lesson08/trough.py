"""Two features that say the same thing: the trough they make, and how a penalty mends it."""

import functools
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import linear
from mllib.inputs import Array
from mllib_course import learner, live, plots
from mllib_course.lessons.lesson08.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.maps import around_large, name_minimum
from mllib_course.watch.names import Name
from mllib_course.watch.panels import Fit, Match, around
from mllib_course.watch.problem import WIDE, Regression
from mllib_course.words import number, rounded

REFITS = 10  # each leaves out a different tenth of the examples
DASHES = {"b": "-", "w₁": "--", "w₂": ":"}
TRACKS = {name: {"color": plots.PATH, "linestyle": dashes} for name, dashes in DASHES.items()}
CROSSES: dict[str, Any] = {"color": plots.MODEL, "marker": "x", "markeredgewidth": 1.3, "zorder": 3}


def measured_twice(x: Array, error: float) -> Array:
    """x beside a second measurement of it, which is typically out by `error`."""
    return np.column_stack([x, x + error * np.random.default_rng(2).standard_normal(len(x))])


@live.follows_edits
def redundancy(x: ArrayLike, y: ArrayLike, normal_equation: Function) -> live.Explorer:
    """normal_equation(X, y) on x and a second measurement of x, as the two come to agree."""
    problem = Regression(x, y, features=1)
    equation = Answer(normal_equation, EXERCISES["normal_equation"])
    x = problem.x
    y = problem.y
    name = problem.names[0]
    total = problem.J.best[0]
    kept = np.arange(problem.m) % REFITS != np.arange(REFITS)[:, None]  # the rows of each refit
    unit = name.unit.removeprefix("1000 ")  # errors are small, so they suit the smaller unit
    scale = 1 if unit == name.unit else 1000
    deviation = x.std() or 1

    def backdrop(figure: Figure) -> list[Any]:
        pairs, ground, match = around_large(figure)
        labels = map(name.with_unit, ("x₁", "x₂"))
        ends = around(x, 0.25)
        plots.frame(pairs, "The two measurements", *labels, xlim=ends, ylim=ends)
        reach = np.array([-3, 3]) * problem.spread / deviation
        view = {"xlim": total / 2 + WIDE * reach, "ylim": total / 2 + reach, "box_aspect": 1 / WIDE}
        plots.frame(ground, "The cost, with b at its best", "w₁", "w₂", **view)
        return [pairs, ground, Match(match, problem)]

    @compared(equation)
    def draw(panels: list[Any], error: float) -> str:
        pairs, ground, match = panels
        X = measured_twice(x, error / scale)
        plots.dots(pairs, *X[match.rows].T, alpha=0.75)
        best = linear.normal_equation(X, y).w if error else np.full(2, total / 2)
        plots.ellipses(ground, best, np.cov(X.T, ddof=0), 12 * problem.spread**2)
        if error == 0:
            plots.line(ground, -1, total, color=plots.OPTIMUM, linestyle="--")
            match.mark(problem.J.best)
            lowest = number(problem.J.lowest)
            outcome = _in_the_trough(equation, X, y)
            return (
                "The columns are the same, so there is no single answer. Every point on the dashed "
                f"line, w₁ + w₂ = {number(total)}, has the lowest cost, {lowest}. {outcome}"
            )
        b, *w = equation(X, y)
        refits = equation.guarding(lambda: [equation.bare(X[k], y[k])[1:] for k in kept], [X])
        w1, w2 = np.transpose(refits)
        match.place(X[match.rows] @ w + b)
        plots.optimum(ground, *w)
        name_minimum(ground, w)
        plots.dots(ground, w1, w2, **CROSSES)
        plots.note_if_outside(ground, np.transpose([w, *refits]), "some fits are off the map")
        return (
            f"w₁ = {number(w[0])} and w₂ = {number(w[1])}, which add up to {number(sum(w))}. "
            f"The cost is {number(linear.cost(X, y, w, b))}. With a tenth of the examples left "
            f"out, w₁ is anywhere from {number(w1.min())} to {number(w1.max())}."
        )

    alt = "Two measurements of one feature, the contour map of their weights, and the predictions."
    start = rounded(0.6 * deviation * scale)
    label = Name("", unit=unit).with_unit("error in x₂")
    error = live.log_slider(
        label, start, rounded(start / 1000), rounded(1.4 * start, 2), also=(0,), colour=plots.DATA
    )
    return live.Explorer(backdrop, draw, alt=alt, error=error)


def _in_the_trough(equation: Answer, X: Array, y: Array) -> str:
    """What the function does with equal columns, as a sentence.

    A right one may refuse, pick a point, or be misled by rounding, so none of those is a fault.
    """
    try:
        b, *w = equation(X, y, theta=(3,))
    except learner.LearnerError as error:
        if not isinstance(error.__cause__, np.linalg.LinAlgError):
            raise
        return "The function finds no inverse, as expected."
    return f"The function picks w₁ = {number(w[0])}, costing {number(linear.cost(X, y, w, b))}."


@live.follows_edits
def your_regularised(x: ArrayLike, y: ArrayLike, regularised: Function) -> live.Explorer:
    """The learner's regularised(X, y, lambda_) on two nearly equal measurements of x."""
    problem = Regression(x, y, features=1)
    equation = Answer(regularised, EXERCISES["regularised_normal_equation"])
    deviation = problem.x.std() or 1
    X = measured_twice(problem.x, rounded(deviation / 40))
    y = problem.y
    # The penalty competes with the sum of squares of x, so that sets lambda's range.
    middle = 10 ** np.floor(np.log10(problem.m * deviation**2) - 1)
    start, low, high = (rounded(middle * each) for each in (0.003, 1e-4, 1e4))
    lambdas = np.geomspace(low, high, 41)
    unit = problem.widths[1] / problem.widths[0]
    cases = [(X, y, each) for each in lambdas]
    units = np.array([1, unit, unit])
    right = np.array([equation.right(*case) for case in cases])
    yours = functools.cache(lambda: equation.over(cases, right) * units)

    def backdrop(figure: Figure) -> tuple[Fit, Any]:
        fit, tracks = figure.subplots(1, 2, width_ratios=(1, 1.4))
        tracks.axhline(0, color=plots.GHOST, linewidth=0.8)
        tracks.plot(lambdas, right * units, **plots.GHOSTLY)
        plots.legend(tracks, TRACKS)
        ylabel = "value" if unit == 1 else f"b, and weights × {number(unit)}"
        view = {"xscale": "log", "ylim": around(right * units, 0.15), "xlabel": "lambda"}
        plots.frame(tracks, title="The three parameters", ylabel=ylabel, **view)
        return Fit(fit, problem, "The fit, where x₁ = x₂"), tracks

    @compared(equation, exercise=True)
    def draw(panels: tuple[Fit, Any], lambda_: float) -> str:
        fit, tracks = panels
        wanted = equation.right(X, y, lambda_)
        fit.mark_ghost((wanted[1:].sum(), wanted[0]))
        theta = equation(X, y, lambda_)
        b, w1, w2 = theta
        fit.mark((w1 + w2, b))
        for track, look in zip(yours().T, TRACKS.values(), strict=True):
            plots.curve(tracks, lambdas, track, linewidth=1.5, **look)
        plots.current(tracks, np.full(3, lambda_), theta * units)
        plots.note_if_outside(tracks, (lambda_, theta * units))
        return f"Your theta has b = {number(b)}, w₁ = {number(w1)} and w₂ = {number(w2)}."

    alt = "The fitted line, and your b and two weights as lambda grows."
    lambda_ = live.log_slider("lambda", start, low, high, colour=plots.MODEL)
    return live.Explorer(backdrop, draw, alt=alt, lambda_=lambda_)
