"""Where the slopes of a line's cost are zero, and how long descent takes to get there."""

import functools
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib_course import live, plots
from mllib_course.lessons.lesson08.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.maps import Map, around_large
from mllib_course.watch.panels import MOVING_DOTS, Fit, some
from mllib_course.watch.problem import Regression, alpha_slider
from mllib_course.watch.walking import drawable, spaced
from mllib_course.words import listed, number

STEPS = 600


@live.follows_edits
def level_ground(x: ArrayLike, y: ArrayLike, gradient: Function) -> live.Explorer:
    """gradient(X1, y, theta) anywhere on the map, with the lines on which each slope is zero."""
    problem = Regression(x, y, features=1).widened()
    gradient = Answer(gradient, lambda X1, y, theta: X1.T @ (X1 @ theta - y) / len(y), "gradient")
    X1 = np.insert(problem.X, 0, 1, axis=1)
    J = problem.J
    widths = problem.widths
    start = problem.in_view(problem.place(0.39, 2 / 3))
    units = widths[1] / widths  # in which the two slopes can share an axis
    top = max(1.15 * np.abs(J.gradient(start) / units).max(), problem.spread / 2)

    def backdrop(figure: Figure) -> list[Any]:
        fit, ground, gauge = around_large(figure)
        for name, (by_w, by_b), dashes in zip("bw", J.hessian[::-1], ("-", "--"), strict=True):
            along = np.array([by_b, -by_w]) / np.abs([by_b, by_w] / widths).max()
            ends = np.transpose([J.best - along, J.best + along])
            plots.curve(ground, *ends, label=f"level along {name}", linestyle=dashes, **plots.THIN)
        plots.legend(ground)
        gauge.axhline(0, color=plots.INK, linewidth=0.8)
        divided = f"\n÷ {number(units[0])}" if units[0] != 1 else ""
        gauge.set_xticks([0, 1], ["along b", f"along w{divided}"])
        plots.frame(gauge, ylabel="slope", title="The gradient", xlim=(-0.7, 1.7), ylim=(-top, top))
        contours = Map(ground, problem, drag="xy")
        contours.draw_cost(J)
        return [Fit(fit, problem, "The fit and its residuals"), contours, gauge]

    @compared(gradient)
    def draw(panels: list[Any], w: float, b: float) -> str:
        fit, contours, gauge = panels
        fit.residuals((w, b))
        contours.mark((w, b))
        dj_db, dj_dw = gradient(X1, problem.y, np.array([b, w]))
        bars = np.array([dj_db / units[1], dj_dw / units[0]])
        plots.bars(gauge, [0, 1], 0, bars, color=plots.PATH, linewidth=26)
        plots.note_if_outside(gauge, (0, bars), corner="upper left" if dj_db < 0 else "lower left")
        level = listed(name for name, bar in zip("bw", bars, strict=True) if abs(bar) < top / 200)
        state = f"The ground is all but level along {level}." if level else ""
        return f"The slope along b is {number(dj_db)}, and along w it is {number(dj_dw)}. {state}"

    alt = "The fit, a contour map with two lines that cross at the minimum, and the two slopes."
    notches = np.minimum(problem.notches, widths / 500)  # fine enough to land on a line
    stops = (problem.high - problem.low) / notches
    slider = functools.partial(live.span_slider, colour=plots.MODEL)
    w, b = map(slider, "wb", start, problem.low, problem.high, stops)
    return live.Explorer(backdrop, draw, drag={1: live.sets("w", "b")}, alt=alt, w=w, b=b)


@live.follows_edits
def your_equation(x: ArrayLike, y: ArrayLike, normal_equation: Function) -> live.Explorer:
    """The line from the learner's normal_equation(X, y), for the first few examples or for all."""
    problem = Regression(x, y, features=1)
    equation = Answer(normal_equation, EXERCISES["normal_equation"])
    fewest = int((problem.x != problem.x[0]).argmax()) + 1  # a line needs two different x

    def backdrop(figure: Figure) -> Fit:
        fit = Fit(figure.subplots(), problem, "Your line (the faded examples are left out)")
        fit.axes.lines[0].set_alpha(0.2 if problem.m < MOVING_DOTS else 0.06)
        return fit

    @compared(equation, exercise=True)
    def draw(fit: Fit, used: int) -> str:
        case = problem.X[:used], problem.y[:used]
        x, y = some(np.column_stack(case), MOVING_DOTS).T
        plots.dots(fit.axes, x, y)
        right_b, right_w = equation.right(*case)
        fit.mark_ghost((right_w, right_b))
        b, w = equation(*case)
        fit.mark((w, b))
        plots.segments(fit.axes, x, y, x, w * x + b)
        return f"For {used:,} examples your theta says b = {number(b)} and w = {number(w)}."

    alt = "The examples, your line with its residuals, and the best line in grey."
    used = live.slider("examples used", 10, fewest, problem.m, colour=plots.DATA)
    return live.Explorer(backdrop, draw, figsize=(9, 2.9), alt=alt, used=used)


@live.follows_edits
def race(x: ArrayLike, y: ArrayLike, normal_equation: Function) -> live.Explorer:
    """Gradient descent closing in on the answer from normal_equation(X, y)."""
    problem = Regression(x, y, features=1).widened()
    equation = Answer(normal_equation, EXERCISES["normal_equation"])
    exact = functools.cache(lambda: equation(problem.X, problem.y)[::-1])  # theta has b first
    powers = np.ceil(np.log10(problem.widths)).astype(int)
    ticks = 10.0 ** (powers[1] - np.arange(0, 13, 3))  # the last is safely above rounding error

    def in_full(point: Any) -> str:
        w, b = map(round, point, 9 - powers)  # to a billionth of the map
        return f"w = {number(w, 9)}, b = {number(b, 9)}"

    def backdrop(figure: Figure) -> list[Any]:
        fit, ground, gap = around_large(figure)
        view = {"xlim": (-0.03 * STEPS, 1.03 * STEPS), "ylim": (ticks[-1] / 10, 2 * ticks[0])}
        labels = {"xlabel": "step", "ylabel": "distance", "title": "Descent's distance (log)"}
        plots.frame(gap, yscale="log", yticks=ticks, **labels, **view)
        contours = Map(ground, problem, drag="xy")
        contours.draw_cost(problem.J)
        return [Fit(fit, problem, "Descent, and exact (dashed)"), contours, gap]

    @compared(equation)
    def draw(panels: list[Any], step: int, alpha: float, w: float, b: float) -> str:
        fit, contours, gap = panels
        steps = spaced(step, dense=80)
        path = drawable(problem.J.path(np.array([w, b]), alpha, steps))
        fit.mark(path[-1])
        contours.show(steps, path, None)
        fit.mark(exact(), zorder=4, **plots.BEST)
        plots.curve(contours.axes, *np.transpose([path[0], exact()]), **plots.BEST)
        plots.name_point(contours.axes, (path[0] + exact()) / 2, "the equation", plots.OPTIMUM, 4)
        misses = (path - exact()) * problem.widths[1] / problem.widths
        steps = steps[: len(path)]
        distances = np.maximum(np.hypot(*misses.T), ticks[-1] / 10)
        plots.curve(gap, steps, distances, color=plots.PATH, linewidth=1.8)
        plots.current(gap, steps[-1], distances[-1])
        now = f"At step {steps[-1]}, descent has {in_full(path[-1])}."
        return f"The equation gives {in_full(exact())}. {now}"

    return live.Explorer(
        backdrop,
        draw,
        drag={1: live.sets("w", "b")},
        play="step",
        interval=30,
        alt="Descent's line and path beside the exact answer, and the distance between the two.",
        step=live.slider("step", 150, 0, STEPS, colour=plots.MODEL),
        alpha=alpha_slider(problem.J.limit, 0.55, high=0.99, low=0.009),
        **problem.start_sliders(problem.start),
    )
