"""The epsilon test: the learner's version, and a plateau that fools it."""

import bisect
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib_course import learner, live, plots
from mllib_course.lessons.lesson03.exercises import EXERCISES
from mllib_course.lessons.lesson03.race import finishing_cost
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.curves import Curve
from mllib_course.watch.descent import history_along, show
from mllib_course.watch.maps import Map
from mllib_course.watch.problem import Regression, alpha_slider
from mllib_course.words import number, rounded


@live.follows_edits
def your_stop(x: ArrayLike, y: ArrayLike, stop: Function, steps: int = 600) -> live.Explorer:
    """Where the learner's stop(costs, epsilon) ends a run."""
    problem = Regression(x, y, features=1)
    stop = Answer(stop, EXERCISES["epsilon_stopping_step"], step=())

    def backdrop(figure: Figure) -> list[Any]:
        falls, contours = figure.subplots(1, 2, width_ratios=(1.35, 1))
        _frame_falls(falls, problem, 1e-5, xlim=(-0.02 * steps, 1.02 * steps))
        ground = Map(contours, problem, "The path, up to the stop")
        ground.draw_cost(problem.J)
        return [falls, ground]

    @compared(stop)
    def draw(panels: list[Any], epsilon: float, alpha: float) -> str:
        falls, contours = panels
        history = history_along(problem, problem.J.path(problem.start, alpha, steps))
        right = stop.right(history.costs.tolist(), epsilon)
        last = len(history.costs) - 1
        if history.costs[-1] > history.costs[0]:
            plots.note(falls, "the cost is rising, so there is no fall to show", "lower left")
            plots.note(contours.axes, "descent diverges", "lower right")
        else:
            plots.curve(
                falls, np.arange(last) + 1, -np.diff(history.costs), color=plots.PATH, linewidth=1.8
            )
            show([contours], history.up_to(right), ghost=True)
        _show_epsilon(falls, epsilon)
        plots.ghost(falls, [right, right], falls.get_ylim())
        k = stop(history.costs, epsilon)
        if k != right:
            stop.differs()
        if k not in range(last + 1):
            outside = f"Your step is {number(k)}, but the steps run from 0 to {last}."
            raise learner.LearnerError(f"{stop.fault} {outside}")
        plots.curve(falls, [k, k], falls.get_ylim(), linewidth=1.8)
        k = int(k)
        show([contours], history.up_to(k))
        if k == right == last:
            return f"No earlier step passes, so your test rightly runs on to the last, step {k}."
        remark = "as it should" if k == right else f"but the right step is {right}"
        excess = number(history.costs[k] - problem.J.lowest)
        return f"Your test stops at step {k}, {remark}. Its cost is {excess} above the lowest."

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.8),
        drag={0: live.sets(y="epsilon")},
        alt="The fall in cost at each step against epsilon, and the path up to where it stops.",
        lines=3,
        epsilon=_epsilons(problem, 1e-4, 1000),
        alpha=alpha_slider(problem.J.limit, high=1.1, low=0.03),
    )


@live.follows_edits
def plateau(x: ArrayLike, y: ArrayLike, alpha: float, has_settled: Function) -> live.Explorer:
    """A long run from zero, and where has_settled(before, after, epsilon) would end it."""
    problem = Regression(x, y, features=1)
    notice = ""
    J = problem.J
    test = Answer(has_settled, lambda old, new, epsilon: 0 <= old - new <= epsilon)
    if not 0 < alpha < J.limit:
        safe = rounded(J.limit / 4)
        notice = f"Alpha = {number(alpha)} fails here, so this uses {number(safe)}. "
        alpha = safe
    rates = alpha * J.curvatures
    # Enough steps for the slowest direction to settle, as a power of ten.
    slowest = min(*rates, 2 - rates[1])
    last = 10 ** np.clip(np.ceil(-np.log10(slowest / 10)), 2, 24)
    ks = np.unique(np.geomspace(1, last, 4000).round())
    path = J.path(0, alpha, ks)
    # Subtracting one cost from the next would lose the smallest falls in rounding.
    costs = J(path)
    falls = J.heights(J.path(0, alpha, ks - 1)) @ (rates * (2 - rates))

    def backdrop(figure: Figure) -> tuple[Axes, Axes]:
        # A few cases on each side of the test, to find out whether it is right.
        test.over([(5.0, after, 0.5) for after in (3.0, 4.9, 5.0, 5.1)])
        left, right = figure.subplots(1, 2, width_ratios=(1, 1.2))
        curve = Curve(left, last, 1, "The foot of the cost curve")
        curve.use_log_steps(last)
        left.set_ylim(J.lowest + max(J.heights(0)[0], 10 * problem.finish) * np.array([-0.3, 2.5]))
        curve.draw_cost(J)
        curve.trace(ks, costs)
        _frame_falls(right, problem, 1e-9, xscale="log", xlim=left.get_xlim())
        plots.curve(right, ks, falls, color=plots.PATH, linewidth=1.8)
        return left, right

    @compared(test)
    def draw(panels: tuple[Axes, Axes], epsilon: float) -> str:
        def passes(i: int) -> bool:
            return bool(has_settled(costs[i] + falls[i], costs[i], epsilon))

        # The falls only ever shrink, so every step after the first to pass does too.
        i = test.guarding(lambda: bisect.bisect(range(len(ks) - 1), False, key=passes))
        _, falls_panel = panels
        _show_epsilon(falls_panel, epsilon)
        for axes, height in zip(panels, (costs[i], falls[i]), strict=True):
            plots.current(axes, ks[i], np.clip(height, *axes.get_ylim()))
        when = f"step {i + 1}" if ks[i] == i + 1 else f"about step {number(rounded(ks[i], 2))}"
        ending = "stops at" if i < len(ks) - 1 else "has still not passed at"
        excess = number(costs[i] - J.lowest)
        state = f"The cost could fall by another {excess}: the best b is {number(J.best[1])}."
        if costs[i] <= finishing_cost(problem):
            state = "That is the minimum, or very near it."
        return f"{notice}The test {ending} {when}, with {problem.describe(path[i])}. {state}"

    return live.Explorer(
        backdrop,
        draw,
        drag={1: live.sets(y="epsilon")},
        alt="The foot of the learning curve, and the fall at each step compared with epsilon.",
        epsilon=_epsilons(problem, 1e-8, 100),
    )


def _epsilons(problem: Regression, low: float, high: float) -> Any:
    """A slider for epsilon, from `low` to `high` times the problem's finishing margin."""
    start, low, high = (rounded(k * problem.finish) for k in (0.001, low, high))
    return live.log_slider("epsilon", start, low, high)


def _frame_falls(axes: Axes, problem: Regression, least: float, **view: Any) -> None:
    ylim = least * problem.finish, 10 * problem.J(np.array([problem.start, (0, 0)])).max()
    labels = {
        "xlabel": "step",
        "ylabel": "fall in cost",
        "title": "How much each step gains (log scale)",
    }
    plots.frame(axes, yscale="log", ylim=ylim, **labels, **view)


def _show_epsilon(axes: Axes, epsilon: float) -> None:
    plots.curve(axes, axes.get_xlim(), [epsilon] * 2, color=plots.INK, linestyle=":", linewidth=0.9)
    across, _ = (axes.transScale + axes.transLimits).inverted().transform((0.45, 0))
    plots.handle(axes, across, epsilon, plots.INK, "y")
    plots.name_point(axes, (across, epsilon), "epsilon", plots.INK, gap=14)
