"""Weights set by hand, and one example's prediction added up like a bill."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import linear
from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.costs import Bowl
from mllib_course.watch.panels import Match, around
from mllib_course.watch.problem import Regression
from mllib_course.words import listed, number

WEIGHTS_ON_SHOW = 2  # the other weights' sliders are folded away


def named(X: ArrayLike, y: ArrayLike, names: Sequence[str]) -> Regression:
    """The problem, once it is known to have a column for each name."""
    problem = Regression(X, y, flat=False)
    if problem.n != len(names):
        raise ValueError(f"To match the names, X needs shape (m, {len(names)}), not {np.shape(X)}.")
    return problem


@live.follows_edits
def weights(
    X: ArrayLike, y: ArrayLike, names: Sequence[str], predict: Function, cost: Function
) -> live.Explorer:
    """A slider for each weight in predict(X, w, b), and one prediction added up term by term."""
    problem = named(X, y, names)
    X = problem.X
    y = problem.y
    n = problem.n
    best = problem.J.best
    predict = Answer(predict, linear.predict, "prediction")
    cost = Answer(cost, linear.cost, "cost")
    alone = Bowl(problem.x, y)  # the cost with only the first feature
    start = np.insert(alone.best, 1, np.zeros(n - 1))
    top = 3 * alone.lowest or 1
    columns = np.arange(n + 2)  # of the bill: b, each feature's term, and the total
    keys = [*(f"w{j + 1}" for j in range(n)), "b"]
    labels = [f"w for {name}" for name in names]
    # Every slider can move the predictions equally far, whatever its feature's units.
    reach = 1.3 * max((np.abs([best, start]) * problem.sizes).max(), problem.spread)
    stops = np.clip(20 * reach / problem.spread, 100, 2000)
    ends = reach / np.where(problem.sizes, problem.sizes, 1)
    ranges = zip(keys, [*labels, "b"], start, ends, strict=True)
    sliders = {
        key: live.span_slider(label, at, -end, end, stops, colour=plots.MODEL)
        for key, label, at, end in ranges
    }
    for key in keys[WEIGHTS_ON_SHOW:-1]:
        live.rare(sliders[key])

    def backdrop(figure: Figure) -> tuple[Any, ...]:
        match, bill, gauge = figure.subplots(1, 3, width_ratios=(1.15, 1.3, 0.42))
        totals = [_running_totals(X, point).ravel() for point in (start, best)]
        bill.axhline(0, color="0.6", linewidth=0.8)
        bill.set_xticks(columns, ["b", *names, "total"], size=8, parse_math=False)
        bill.set(xlim=(-0.6, n + 1.6), ylim=around(np.hstack([0, y, *totals])))
        across = "b, then each weight × its feature"
        up = problem.target.with_unit("running total")
        plots.frame(bill, title="The ringed example, term by term", xlabel=across, ylabel=up)
        plots.level(gauge, alone.lowest, color=plots.GHOST)
        plots.level(gauge, problem.J.lowest)
        look: dict[str, Any] = {"size": 8.5, "ha": "right", "parse_math": False}
        gauge.text(1, alone.lowest + top / 50, f"{names[0]}\nalone", color=plots.GHOST, **look)
        foot = problem.J.lowest - top / 8
        gauge.text(1, foot + top / 70, "lowest\npossible", color=plots.OPTIMUM, **look)
        plots.frame(gauge, title="Cost J", xticks=[], xlim=(0, 1), ylim=(min(0, foot), top))
        return Match(match, problem, "Predicted against actual: click one"), bill, gauge

    @compared(predict, cost)
    def draw(panels: tuple[Any, ...], b: float, example: int, **others: float) -> str:
        match, bill, gauge = panels
        w = np.array(list(others.values()))
        i = example - 1
        predicted = predict(X, w, b)
        J = cost(X, y, w, b)
        f = predicted[i]
        truth = match.truth
        drawn = predicted[match.rows]
        plots.segments(match.axes, truth, truth, truth, drawn, alpha=0.5)
        match.place(drawn)
        plots.rings(match.axes, [y[i]], [f], plots.MODEL, markersize=12, markeredgewidth=2)
        _show_bill(bill, np.append(b, w * X[i]), f, y[i])
        plots.bars(gauge, 0.13, 0, min(J, top))
        plots.note_if_outside(gauge, (0, J), "↑ off the\nchart")
        return (
            f"The cost is {number(J)}, and the lowest possible is {number(problem.J.lowest)}. "
            f"Example {example:,} has features {listed(map(number, X[i]), 4)}. Its prediction is "
            f"{number(f)}, and its y is {number(y[i])} (the blue dot)."
        )

    def nearest(pointer: live.Pointer) -> dict[str, int]:
        f = problem.predict(np.array([pointer.values[key] for key in keys]))
        return {"example": int(np.hypot(y - pointer.x, f - pointer.y).argmin()) + 1}

    alt = "Predicted against actual values, one example's prediction term by term, and the cost."
    example = live.rare(live.slider("example", min(2, problem.m), 1, problem.m))
    return live.Explorer(
        backdrop, draw, figsize=(9, 3.6), drag={0: nearest}, alt=alt, **sliders, example=example
    )


def _running_totals(X: Array, point: Array) -> Array:
    """For each example: b, and then the total as each weight × its feature is added."""
    terms = np.insert(X * point[:-1], 0, point[-1], axis=1)
    return terms.cumsum(axis=1)


def _show_bill(axes: Axes, terms: Array, prediction: float, actual: float) -> None:
    """A bar for each term, starting where the one before ended, and a last bar for the total."""
    after = terms.cumsum()
    before = np.append(0, after[:-1])
    columns = np.arange(len(terms))
    for chosen, colour, arrow in ((after > before, "0.45", "^"), (after < before, "0.72", "v")):
        if chosen.any():
            at = columns[chosen]
            plots.bars(axes, at, before[chosen], after[chosen], color=colour)
            plots.current(axes, at, after[chosen], marker=arrow, color=plots.INK, markersize=8)
    plots.segments(axes, columns, after, columns + 1, after, color="0.45")
    plots.bars(axes, len(terms), 0, prediction)
    plots.current(axes, len(terms), actual, color=plots.DATA)
    plots.note_if_outside(axes, (0, after), "part is off the chart", "upper left")
