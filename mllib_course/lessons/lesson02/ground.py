"""What the ground's slope says: one step on a parabola, and a surface with two valleys."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import linear
from mllib.descent import descend
from mllib_course import learner, live, plots
from mllib_course.checker.squared_error import LINE_COST
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.curves import Parabola
from mllib_course.watch.maps import show_path
from mllib_course.watch.panels import Fit
from mllib_course.watch.problem import Regression, alpha_slider
from mllib_course.watch.walking import drawable, walk
from mllib_course.words import number


@live.follows_edits
def one_step(
    x: ArrayLike, y: ArrayLike, cost: Function, slope: Function, step: Function
) -> live.Explorer:
    """The tangent to J(w), and where step(x, y, w, alpha) goes next."""
    problem = Regression(x, y, features=1)
    x, y = problem.x, problem.y
    slider, (low, high) = Parabola.slider(problem, 0.1, stops=500)
    J = Answer(cost, LINE_COST)
    slope = Answer(slope, lambda x, y, w: linear.gradient(x, y, w, 0)[0], "slope")
    step = Answer(step, lambda x, y, w, alpha: w - alpha * slope.right(x, y, w), "step")

    def backdrop(figure: Figure) -> tuple[Fit, Parabola]:
        fit, bowl = figure.subplots(1, 2, width_ratios=(1, 1.6))
        parabola = Parabola(bowl, problem, "The cost J(w)", (low, high))
        parabola.plot(J)
        return Fit(fit, problem, "The line now, and next (dotted)"), parabola

    @compared(J, slope, step)
    def draw(panels: tuple[Fit, Parabola], w: float, alpha: float) -> str:
        fit, parabola = panels
        bowl = parabola.axes
        here = J(x, y, w, 0)
        fit.mark((w, 0))
        parabola.mark(w, here)
        steepness = slope(x, y, w)
        reach = np.array([-1, 1]) * (high - low) / 5
        plots.curve(bowl, w + reach, here + steepness * reach, linewidth=1.5)
        after = step(x, y, w, alpha)
        there = J(x, y, after, 0)
        way, arrow = ("right", ">") if after > w else ("left", "<")
        dotted: dict[str, Any] = {"color": plots.PATH, "linestyle": ":", "linewidth": 1.6}
        fit.mark((after, 0), **dotted)
        plots.curve(bowl, [after, after], [here, there], **dotted)
        plots.path(bowl, [w, after], [here] * 2, marker=arrow, markevery=[1], ms=7, linewidth=2)
        plots.current(bowl, after, there, color=plots.PATH, markersize=8, zorder=4.5)
        plots.name_point(bowl, (after, there), "next", plots.PATH, gap=8)
        plots.note_if_outside(bowl, (after, there), "the step lands off the chart", "lower right")
        return (
            f"At w = {number(w, 4)} the slope is {number(steepness)}, so w moves {way} by "
            f"{number(abs(after - w), 4)}, to {number(after, 4)}. "
            f"The cost goes from {number(here)} to {number(there)}."
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.6),
        drag={1: live.sets("w")},
        alt="A line through the data, and the cost as a parabola with its tangent and next step.",
        w=slider,
        alpha=alpha_slider(2 / (problem.sizes[0] ** 2 or 1), 0.25, high=1.22, low=0.007),
    )


@live.follows_edits
def two_valleys(height: Function, gradient: Function, steps: int = 60) -> live.Explorer:
    """Descent on the surface height(w, b), from wherever the reader starts it."""
    W, B = np.meshgrid(np.linspace(-2, 2, 161), np.linspace(-1.5, 1.5, 81))
    height = learner.Function(height, finite=False, height=None)
    slopes = Answer(gradient, None, dj_dw=(), dj_db=())

    def backdrop(figure: Figure) -> tuple[Any, ...]:
        above, side = figure.subplots(1, 2, width_ratios=(1.45, 1))
        Z = height(W, B, height=W.shape)
        rim = np.quantile(Z, 0.85)
        plots.contours(above, W, B, np.minimum(Z, rim), rings=14, even=True)
        deepest = W.flat[Z.argmin()], B.flat[Z.argmin()]
        plots.optimum(above, *deepest)
        plots.frame(above, xlabel="w", ylabel="b", title="From above", aspect=1)
        side.fill_between(W[0], Z.min(axis=0), Z.min() - 1, color=plots.TERRAIN(0.5))
        plots.curve(side, W[0], Z.min(axis=0), **plots.THIN)
        title = "From the side, over the lowest ground"
        plots.frame(side, title, "w", "height", xlim=(-2, 2), ylim=(Z.min() - 0.4, rim))
        return above, side, deepest, Z.min()

    @compared(slopes)
    def draw(panels: tuple[Any, ...], w: float, b: float, alpha: float) -> str:
        above, side, deepest, lowest = panels
        nudged = height(w + np.array([1, -1, 0, 0]) / 1e5, b + np.array([0, 0, 1, -1]) / 1e5)
        measured = (nudged[::2] - nudged[1::2]) / 2e-5  # the slopes along w and along b
        if not np.allclose(slopes(w, b), measured, rtol=1e-3, atol=1e-3):
            slopes.differs("It is not the slope that nudging the height gives.")
        # This surface has no data, so W and B only fill the places of X and y.
        states = descend(W, B, w, b, alpha, lambda _X, _y, w, b: gradient(w, b))
        path = drawable(slopes.guarding(lambda: walk(states, steps)))
        heights = height(*path.T)
        show_path(above, path, drag="xy")
        plots.name_point(above, deepest, "lowest point", plots.OPTIMUM)
        show_path(side, np.column_stack([path[:, 0], heights]))
        end = f"w = {number(round(path[-1, 0], 2))}, b = {number(round(path[-1, 1], 2))}"
        has_settled = len(path) > steps and np.hypot(*(path[-1] - path[-2])) < 0.05 * alpha
        if not has_settled:
            return f"After {len(path) - 1} steps descent has not settled: it is at {end}."
        if heights[-1] < lowest + 0.01:
            return f"Descent settles at {end}, the lowest point anywhere: the global minimum."
        return (
            f"Descent stops at {end}. The ground is level there, yet it is "
            f"{number(heights[-1] - lowest, 2)} higher than the lowest point."
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 4.1),
        drag={0: live.sets("w", "b")},
        alt="A surface with two valleys, from above and from the side, with descent's path.",
        w=live.slider("start w", 0.4, -1.7, 1.7, 0.02, colour=plots.PATH),
        b=live.slider("start b", 1.2, -1.5, 1.5, 0.02, colour=plots.PATH),
        alpha=live.log_slider("alpha", 0.05, 0.005, 0.1, colour=plots.PATH),
    )
