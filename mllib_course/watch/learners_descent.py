"""A lesson's descent, in which a learner's function has a part, and the explorers that show it."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from mllib.descent import descend
from mllib.inputs import Array
from mllib_course import learner, live, plots
from mllib_course.checker.exercise import Exercise
from mllib_course.watch import descent
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.curves import Curve, LogCurve
from mllib_course.watch.descent import (
    History,
    compare,
    completed,
    history_along,
    position,
    show,
    status_of,
    with_costs_drawn,
)
from mllib_course.watch.maps import Map, around_large
from mllib_course.watch.panels import Fit, Panel
from mllib_course.watch.problem import Problem
from mllib_course.watch.surface import Surface, Turntable
from mllib_course.watch.walking import walk

# Once a learner's code has been right for a whole run, later runs use it for only this many steps.
# If those are right too, our quicker maths does the rest.
SAMPLE = 200
THREE_PANELS = "The fit, descent's path on a contour map of the cost, and the cost curve."


class Descent:
    """A descent in which the learner's function, `answer`, has a part, and explorers of it.

    `route(start, alpha, seconds)` runs it and returns the path. A `timed` route stops when the
    seconds are up. A `sampled` one takes a fourth argument, a smaller number of steps to take.
    `cost` is the learner's cost function, if the cost curve should come from that.
    """

    def __init__(
        self,
        problem: Problem[Any],
        answer: Answer,
        route: Function,
        steps: int,
        timed: bool = True,
        cost: Answer | None = None,
        sampled: bool = False,
    ) -> None:
        self.problem = problem
        self.answer = answer
        self.steps = steps
        self._route = route
        self._cost = cost
        self._is_timed = timed
        self._is_sampled = sampled and steps > 2 * SAMPLE
        self._is_first_run = True
        # Moving the step slider needs no new run.
        self.history = functools.lru_cache(1)(self._run)
        self._right = functools.lru_cache(1)(self._run_right)

    @classmethod
    def by_loop(
        cls, problem: Problem[Any], loop: Function, steps: int, cost: Answer | None = None
    ) -> "Descent":
        """For loop(X, y, w, b, alpha, steps), which returns a list of (w, b)."""
        answer = path_answer(problem, loop)

        def route(start: Array, alpha: float, _seconds: float, steps: int = steps) -> Array:
            return answer(*problem.arguments(start), alpha, steps)

        return cls(problem, answer, route, steps, timed=False, cost=cost, sampled=True)

    @classmethod
    def by_gradient(
        cls, problem: Problem[Any], answer: Answer, steps: int, *rest: Any
    ) -> "Descent":
        """For answer(X, y, w, b, *rest), which returns (dj_dw, dj_db)."""

        def slopes(*case: Any) -> tuple[Any, Any]:
            dj_dw, dj_db = answer.bare(*case, *rest)
            if isinstance(dj_dw, list | tuple):
                dj_dw = np.asarray(dj_dw)
            return dj_dw, dj_db

        def route(start: Array, alpha: float, seconds: float, steps: int = steps) -> Array:
            case = problem.arguments(start)
            answer(*case, *rest)  # one call with every check, before many quick ones without
            states = descend(*case, alpha, slopes)
            return answer.guarding(lambda: walk(states, steps, seconds), case)

        return cls(problem, answer, route, steps, sampled=True)

    def draw(
        self, panels: Sequence[Panel], start: Any, alpha: float, step: int, exercise: bool = False
    ) -> str:
        """The run so far. The right one shows behind it in an `exercise`, or where they differ."""
        if exercise:
            right = self._right(alpha, *start).up_to(step)
            show(panels, right, ghost=True)
            if self.answer.is_stub and not right.costs[-1] <= 10 * right.costs[0]:
                plots.note(panels[0].axes, "grey diverges at this alpha", "lower right")
        history = self.history(alpha, *start).up_to(step)
        show(panels, history)
        if self.answer.fault and not exercise:
            show(panels, self._right(alpha, *start).up_to(step), ghost=True)
        outlook = "" if self.answer.fault else f" {status_of(self.problem, history, alpha)[1]}"
        return f"{position(self.problem, history)}{outlook} {history.note}"

    def explorer(
        self, backdrop: Callable[[Figure], list[Panel]], exercise: bool = False, **options: Any
    ) -> live.Explorer:
        """Controls named alpha, step, w and b are used, and any left out are held still."""
        start = options.pop("start", self.problem.start)

        answers = [self.answer, self._cost] if self._cost else [self.answer]

        @compared(*answers, exercise=exercise)
        def draw(panels: list[Panel], alpha: float, step: int = self.steps, **others: Any) -> str:
            point = (others["w"], others["b"]) if "w" in others else start
            return self.draw(panels, point, alpha, step, exercise)

        return live.Explorer(backdrop, draw, **options)

    def on_map(self, exercise: bool = False, **options: Any) -> live.Explorer:
        """For one feature: the fit, the contour map and the cost curve."""
        problem = self.problem.widened()

        def backdrop(figure: Figure) -> list[Any]:
            kind = Curve if self._has_wrong_cost() else LogCurve
            return three_panels(figure, problem, self.steps, drag="xy", kind=kind)

        return self.explorer(
            backdrop,
            exercise,
            drag={1: live.sets("w", "b")},
            alt=THREE_PANELS,
            **options,
            **problem.start_sliders(problem.start),
        )

    def on_surface(self, start: Array, **options: Any) -> live.Explorer:
        """For one feature: the fit, the cost as a 3-D surface, and the cost curve."""
        problem = self.problem.reaching(start)
        turntable = Turntable(self.problem)

        def backdrop(figure: Figure) -> list[Panel]:
            fit, surface, curve = around_large(figure)
            costs = LogCurve(curve, self.steps, 1.5 * float(problem.J(start)))
            bowl = Surface(surface, self.problem)
            return [Fit(fit, problem), bowl, *with_costs_drawn(problem, costs)]

        return self.explorer(
            backdrop,
            drag={1: turntable.drag},
            play="step",
            alt="Descent's path on a surface of the cost, beside the fit and the cost curve.",
            **options,
            step=step_slider(self.steps),
            **problem.start_sliders(start),
            **turntable.options(),
        )

    def _has_wrong_cost(self) -> bool:
        """If so, its lowest value is not known, and its curve needs ordinary axes."""
        with contextlib.suppress(learner.LearnerError):  # which the frame will report
            return bool(self._cost and self.problem.heights_by(self._cost))
        return False

    def _path(self, start: Array, alpha: float) -> Array:
        if self._is_first_run:
            self._is_first_run = False
            return self._route(start, alpha, descent.FIRST_SECONDS)
        if self._is_sampled and not self.answer.fault:
            path = self._route(start, alpha, descent.SECONDS, SAMPLE)
            is_whole_sample = len(path) > SAMPLE
            if self._is_timed and not is_whole_sample:  # a second try would get no further
                return path
            if is_whole_sample and not compare(self.problem, path, start, alpha, SAMPLE):
                rest = self.problem.J.path(path[-1], alpha, self.steps - SAMPLE)
                return np.vstack([path[:-1], rest])
        return self._route(start, alpha, descent.SECONDS)

    def _run(self, alpha: float, *start: float) -> History:
        path = self._path(np.array(start), alpha)
        # A timed route may stop early through no fault of the learner's.
        steps_due = len(path) - 1 if self._is_timed else self.steps
        if difference := compare(self.problem, path, np.array(start), alpha, steps_due):
            self.answer.differs(difference)
        if self._is_timed:
            history = completed(self.problem, path, alpha, self.steps, not self.answer.fault)
        else:
            history = history_along(self.problem, path)
        heights = self._cost and self.problem.heights_by(self._cost)
        return history._replace(costs=heights(history.path)) if heights else history

    def _run_right(self, alpha: float, *start: float) -> History:
        return history_along(self.problem, self.problem.J.path(np.array(start), alpha, self.steps))


def path_answer(problem: Problem[Any], loop: Function, exercise: Exercise | None = None) -> Answer:
    """Wrap a loop that returns a list of (w, b), so that it gives an array with a row for each."""

    @functools.wraps(loop)
    def rows(*arguments: Any) -> Any:
        path = loop(*arguments)
        if isinstance(path, list) and not path:
            raise learner.LearnerError(
                "Your path is empty. It should begin with the starting point."
            )
        is_path = isinstance(path, list) and isinstance(path[0], tuple | list)
        return walk(path, len(path)) if is_path else path

    answer = Answer(rows, exercise, finite=False, path=(None, problem.n + 1))
    answer.written = loop
    return answer


def step_slider(steps: int, stride: int = 1) -> Any:
    """It starts at the last step, and has the colour of the model that it moves."""
    return live.slider("step", steps, 0, steps, stride, colour=plots.MODEL)


def three_panels(
    figure: Figure, problem: Problem[Any], steps: int, drag: str = "", kind: type[Curve] = LogCurve
) -> list[Any]:
    """For one feature: the fit, the contour map and the cost curve. The problem is a wide one."""
    fit, contours, curve = around_large(figure)
    costs = kind(curve, steps, 1.5 * float(problem.J(problem.start)))
    return with_costs_drawn(problem, Fit(fit, problem), Map(contours, problem, drag=drag), costs)
