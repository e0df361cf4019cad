"""Whole descents, with more and more of them written by the learner."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.checker.squared_error import LINE_COST
from mllib_course.lessons.lesson02.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.descent import compare, history_along, show
from mllib_course.watch.learners_descent import Descent, path_answer, step_slider, three_panels
from mllib_course.watch.problem import Regression, alpha_slider
from mllib_course.watch.walking import walk
from mllib_course.words import counted, number, round_step, rounded

STEPS = 150


@live.follows_edits
def descent(x: ArrayLike, y: ArrayLike, cost: Function, descend: Function) -> live.Explorer:
    """The fit, path and cost curve of descend(x, y, w, b, alpha, steps)."""
    problem = _problem(x, y)
    learners = Descent.by_loop(problem, descend, STEPS, Answer(cost, LINE_COST))
    step = step_slider(STEPS)
    return learners.on_map(play="step", alpha=alpha_slider(problem.J.limit), step=step)


@live.follows_edits
def surface(x: ArrayLike, y: ArrayLike, descend: Function) -> live.Explorer:
    """The path of descend(x, y, w, b, alpha, steps) on the cost's 3-D surface."""
    problem = _problem(x, y)
    # Far up the valley and beyond the map, so that the path shows on the bowl's back wall.
    start = problem.place(-5 / 12, 11 / 6)
    alpha = alpha_slider(problem.J.limit, 0.85)
    return Descent.by_loop(problem, descend, STEPS).on_surface(start, alpha=alpha)


@live.follows_edits
def your_gradient(x: ArrayLike, y: ArrayLike, gradient: Function) -> live.Explorer:
    """Descent steered by the learner's gradient(x, y, w, b)."""
    problem = _problem(x, y)
    learners = Descent.by_gradient(problem, Answer(gradient, EXERCISES["line_gradient"]), STEPS)
    return learners.on_map(exercise=True, alpha=alpha_slider(problem.J.limit))


@live.follows_edits
def your_update(x: ArrayLike, y: ArrayLike, update: Function) -> live.Explorer:
    """Descent that repeats the learner's update(dj_dw, dj_db, w, b, alpha)."""
    problem = _problem(x, y)
    answer = Answer(update, EXERCISES["update"], w=(), b=())
    # The slopes are worked out in plain floats from the bowl's shape, which is quick.
    (ww, wb), (_, bb) = problem.J.hessian.tolist()
    best_w, best_b = problem.J.best.tolist()

    def dj_dw(w: float, b: float) -> float:
        return ww * (w - best_w) + wb * (b - best_b)

    def dj_db(w: float, b: float) -> float:
        return wb * (w - best_w) + bb * (b - best_b)

    def states(alpha: float, w: float, b: float) -> Iterator[tuple[float, float]]:
        answer(dj_dw, dj_db, w, b, alpha)
        while True:
            yield w, b
            w, b = update(dj_dw, dj_db, w, b, alpha)

    def route(start: Array, alpha: float, seconds: float) -> Array:
        return answer.guarding(lambda: walk(states(alpha, *start.tolist()), STEPS, seconds))

    learners = Descent(problem, answer, route, STEPS)
    return learners.on_map(exercise=True, alpha=alpha_slider(problem.J.limit, 0.55))


@live.follows_edits
def batches(x: ArrayLike, y: ArrayLike, descend: Function) -> live.Explorer:
    """descend(x, y, w, b, alpha, steps, batch_size), with the full-batch path as a ghost."""
    problem = _problem(x, y).widened()
    start = problem.start
    m = problem.m
    answer = path_answer(problem, descend)

    def run(alpha: float, steps: int, batch_size: int) -> Array:
        return answer(problem.x, problem.y, *start.tolist(), alpha, steps, batch_size)

    def backdrop(figure: Any) -> list[Any]:
        # Which examples are picked is up to the function, but with all of them there is no choice.
        alpha = problem.J.limit / 3
        if how := compare(problem, run(alpha, 3, m), start, alpha, 3):
            answer.differs(f"With every example in the batch, it is not plain descent. {how}")
        return three_panels(figure, problem, STEPS)

    @compared(answer)
    def draw(panels: list[Any], alpha: float, batch_size: int) -> str:
        whole = history_along(problem, problem.J.path(start, alpha, STEPS))
        show(panels, whole, ghost=True)
        history = history_along(problem, run(alpha, STEPS, batch_size))
        show(panels, history)
        rises = int((np.diff(history.costs) > 1e-12 * history.costs[1:]).sum())
        return (
            f"Each step looks at {batch_size:,} of the {m:,} examples, so {STEPS} steps compute "
            f"{STEPS * batch_size:,} residuals. The cost went up on {rises} of those steps, and "
            f"ends at {number(history.costs[-1])}. The whole batch gives {number(whole.costs[-1])}."
        )

    sizes = np.geomspace(1, m, 150).round() if m > 100 else np.arange(1, m + 1)
    return live.Explorer(
        backdrop,
        draw,
        alt="The fit, path and learning curve of mini-batch descent, over the whole batch's.",
        alpha=alpha_slider(problem.J.limit, high=0.87),
        batch_size=live.list_slider(
            "batch size", min(5, m), sorted(set(map(int, sizes))), colour=plots.PATH
        ),
    )


@live.follows_edits
def your_loop(x: ArrayLike, y: ArrayLike, descend_to: Function) -> live.Explorer:
    """The learner's descend_to(x, y, w, b, alpha, goal), which should stop at the goal."""
    problem = _problem(x, y).widened()
    answer = path_answer(problem, descend_to, EXERCISES["descend_to"])
    alpha = rounded(0.55 * problem.J.limit)
    full = history_along(problem, problem.J.path(problem.start, alpha, STEPS))
    # The lowest goal on the slider is one that descent just reaches.
    notch = round_step(max(problem.spread**2, 1e-6 * full.costs[-1]), 400)
    low = notch * np.ceil(full.costs[-1] / notch + 0.1)

    @compared(answer, exercise=True)
    def draw(panels: list[Any], goal: float) -> str:
        steps = int((full.costs < goal).argmax())
        show(panels, full.up_to(steps), ghost=True)
        _, _, curve = panels
        height = curve.heights(goal)
        plots.curve(curve.axes, curve.axes.get_xlim(), [height] * 2, linestyle=":", **plots.THIN)
        plots.name_point(curve.axes, (0.8 * STEPS, height), "goal", plots.INK, gap=2)
        path = answer(problem.x, problem.y, *problem.start.tolist(), alpha, goal)
        show(panels, history_along(problem, path))
        if how := compare(problem, path, problem.start, alpha, steps):
            answer.differs(how)
        elif len(path) > steps + 1:
            answer.differs("It goes on after the cost is below the goal.")
        return f"With alpha = {number(alpha)}, it stops after {counted(len(path) - 1, 'step')}."

    return live.Explorer(
        lambda figure: three_panels(figure, problem, STEPS),
        draw,
        alt="The fit, path and learning curve of your loop, up to where it stops at the goal.",
        goal=live.span_slider("goal", low + 3 * notch, low, low + 100 * notch),
    )


def _problem(x: ArrayLike, y: ArrayLike) -> Regression:
    return Regression(x, y, features=1, flat=True)
