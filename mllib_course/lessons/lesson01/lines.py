"""A line through the data, its residuals, and its cost as w changes."""

import functools

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import linear
from mllib_course import live, plots
from mllib_course.checker.squared_error import LINE_COST
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.curves import Parabola
from mllib_course.watch.panels import Fit, around
from mllib_course.watch.problem import Regression
from mllib_course.words import number, round_step


@live.follows_edits
def by_eye(x: ArrayLike, y: ArrayLike, predict: Function) -> live.Explorer:
    """The line predict(x, w, b), with what w and b each do to it."""
    problem = Regression(x, y, features=1)
    predict = Answer(predict, linear.predict, "prediction")
    xlim = around(np.append(problem.x, 0), 0.13)
    # The slope is shown by a step across of a power of ten, towards the side where the data are.
    across = 10 ** np.floor(np.log10(round_step(xlim[1] - xlim[0], 4)))
    if sum(xlim) < 0:
        across = -across
    xs = np.union1d(np.linspace(*xlim, 30), [0, across, 2 * across])

    def backdrop(figure: Figure) -> Axes:
        ylim = around(np.r_[problem.y, 2 * problem.low[1], problem.high[1]], 0.04)
        title = "The examples, and the model f(x) = wx + b"
        axes = Fit(figure.subplots(), problem, title, xlim=xlim, ylim=ylim).axes
        axes.axhline(0, color=plots.GHOST, linewidth=0.6, zorder=1)
        axes.axvline(0, color=plots.GHOST, linewidth=0.6, zorder=1)
        return axes

    @compared(predict)
    def draw(axes: Axes, w: float, b: float) -> str:
        f = predict(xs, w, b)
        at_0, at_1, at_2 = np.interp([0, across, 2 * across], xs, f)
        plots.curve(axes, xs, f)
        plots.curve(axes, [0, across, across], [at_0, at_0, at_1], linestyle="--", **plots.THIN)
        plots.current(axes, 0, at_0)
        label = functools.partial(axes.annotate, textcoords="offset points", size=8.5, zorder=6)
        label(f"b = {number(b)}", (0, at_0), (-7, 7), ha="right", va="bottom")
        side, offset = ("top", -4) if at_1 >= at_0 else ("bottom", 3)
        rise = f"w = {number(w)}" if across == 1 else f"{number(across)} × w"
        label(f"across {number(across)}, up {rise}", (0, at_0), (8, offset), va=side)
        above = int((problem.y > np.interp(problem.x, xs, f)).sum())
        return (
            f"The line starts at {number(at_0)} and changes by {number((at_1 - at_0) / across)} "
            f"for each unit of x, so f({number(2 * across)}) = {number(at_2)}. "
            f"It passes below {above:,} of the {problem.m:,} examples."
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.8),
        alt="The examples, with a line whose slope is w and whose intercept is b.",
        **problem.sliders(problem.in_view(problem.place(1 / 3, 2 / 3))),
    )


@live.follows_edits
def one_parameter(x: ArrayLike, y: ArrayLike, cost: Function) -> live.Explorer:
    """A line through the origin, and its place on the curve of cost(x, y, w, 0)."""
    problem = Regression(x, y, features=1)
    cost = Answer(cost, LINE_COST)
    slider, (low, high) = Parabola.slider(problem, 0.2, stops=100)
    notch = round_step(high - low)
    ws = notch * np.arange(round(low / notch), round(high / notch) + 1)

    def backdrop(figure: Figure) -> tuple[Fit, Parabola, float]:
        fit, curve = figure.subplots(1, 2, width_ratios=(1, 1.35))
        parabola = Parabola(curve, problem, "The cost, a function of w", (low, high))
        return Fit(fit, problem, "The model, a function of x"), parabola, parabola.plot(cost, ws)

    @compared(cost)
    def draw(panels: tuple[Fit, Parabola, float], w: float) -> str:
        fit, parabola, best = panels
        fit.residuals((w, 0))
        here = cost(problem.x, problem.y, w, 0)
        plots.segments(parabola.axes, w, 0, w, here, color=plots.MODEL, linestyle=":")
        parabola.mark(w, here)
        state = f"A {'steeper' if abs(w) < abs(best) else 'flatter'} line would do better."
        if abs(w - best) < notch / 2:
            state = "No other w on the slider does better."
        return (
            f"With w = {number(w)} the line is too low for {(w * problem.x < problem.y).sum():,} "
            f"of the {problem.m:,} examples, and the cost is {number(here)}. {state}"
        )

    return live.Explorer(
        backdrop,
        draw,
        drag={1: live.sets("w")},
        alt="A line with its residuals, beside the cost as a parabola with a dot for that line.",
        w=slider,
    )


@live.follows_edits
def your_cost(x: ArrayLike, y: ArrayLike, cost: Function) -> live.Explorer:
    """The learner's cost(x, y, w, b) for every w, over the right curve."""
    problem = Regression(x, y, features=1, flat=True)
    cost = Answer(cost, LINE_COST)

    def backdrop(figure: Figure) -> tuple[Fit, Parabola]:
        fit, curve = figure.subplots(1, 2, width_ratios=(1, 1.35))
        span = problem.low[0], problem.high[0]
        bs = problem.low[1], problem.high[1]
        parabola = Parabola(curve, problem, "The cost for each w, at this b", span, bs)
        return Fit(fit, problem, "The line and its residuals"), parabola

    @compared(cost, exercise=True)
    def draw(panels: tuple[Fit, Parabola], w: float, b: float) -> str:
        fit, parabola = panels
        fit.residuals((w, b))
        return parabola.beside_ghost(cost, w, b)

    return live.Explorer(
        backdrop,
        draw,
        drag={1: live.sets("w")},
        alt="A line with its residuals, beside your cost and the right cost as curves against w.",
        **problem.sliders(problem.in_view(problem.place(1 / 3, 1 / 2))),
    )
