"""Running an optimiser on a problem until it arrives, and saying how it did."""

import functools
from typing import Any, NamedTuple

import numpy as np

from mllib import logistic
from mllib.inputs import Array
from mllib_course import learner, live, plots
from mllib_course.checker.exercise import Exercise
from mllib_course.watch.answers import Function
from mllib_course.watch.descent import history_along
from mllib_course.watch.learners_descent import path_answer
from mllib_course.watch.problem import Problem
from mllib_course.words import number, rounded

STEPS = 500
STAY = 10  # steps below the finishing line, since a path with speed can fly through it


class Attempt(NamedTuple):
    """One optimiser's run at the finishing line."""

    path: Array
    costs: Array
    arrived: bool  # and if so, the path ends there
    examples: float  # read in each step


class Gradient:
    """The gradient from every example, or from the next batch of them in a shuffled order."""

    def __init__(self, problem: Problem[Any], with_ones: Array) -> None:
        self.problem = problem
        self._with_ones = with_ones
        self.examples = 0
        self._random = np.random.default_rng(0)
        self._unread = np.arange(0)

    def __call__(self, point: Array, batch_size: int | None = None) -> Array:
        if batch_size is None or batch_size >= self.problem.m:
            self.examples += self.problem.m
            return self.problem.J.gradient(np.asarray(point))
        if len(self._unread) < batch_size:
            self._unread = self._random.permutation(self.problem.m)
        rows = self._unread[:batch_size]
        self._unread = self._unread[batch_size:]
        self.examples += batch_size
        batch = self._with_ones.take(rows, 0)
        z = batch.dot(point)
        f = logistic.sigmoid(z) if self.problem.model is logistic else z
        return (f - self.problem.y[rows]).dot(batch) / batch_size


class Racer:
    """An optimiser(gradient, point, steps, **settings), and its runs on one problem."""

    def __init__(self, problem: Any, optimiser: Function, exercise: Exercise | None = None) -> None:
        @functools.wraps(optimiser)
        def call(gradient: Gradient, point: Array, steps: int, settings: dict[str, float]) -> Any:
            return optimiser(gradient, point, steps, **settings)

        self.problem = problem
        self.answer = path_answer(problem, call, exercise)
        self.answer.written = optimiser
        self.name = getattr(optimiser, "__name__", "yours")
        self.finish = getattr(problem, "finish", 1e-4)  # log loss has no units to allow for
        given = learner.signature(optimiser).parameters.values()
        self.defaults = {p.name: p.default for p in given if type(p.default) in (int, float)}
        self.with_ones = np.column_stack([problem.x, np.ones(problem.m)])
        self.run = functools.lru_cache(1)(self._run)  # scrubbing needs no new run

    def sliders(self, colour: str = plots.PATH) -> dict[str, Any]:
        """One for each number with a default, under a name that no other control can have."""
        return {
            f"its_{name}": _slider(name, value, colour) for name, value in self.defaults.items()
        }

    def visit(self, start: Any, steps: int, **sliders: float) -> Attempt:
        """Exactly that many steps, whether or not it arrives."""
        if self.answer.is_stub:
            raise learner.NotYet
        settings = {
            name: sliders.get(f"its_{name}", default) for name, default in self.defaults.items()
        }
        gradient = Gradient(self.problem, self.with_ones)
        path = self.answer(gradient, np.array(start, float), steps, settings)
        if path[0].tolist() != list(start) and not np.allclose(path[0], start):
            raise learner.LearnerError("The path should begin with the starting point.")
        history = history_along(self.problem, path[: steps + 1])
        return Attempt(
            history.path, history.costs, False, gradient.examples / max(len(path) - 1, 1)
        )

    @np.errstate(all="ignore")
    def _run(self, *start: float, **sliders: float) -> Attempt:
        """The run until it arrives, or for STEPS steps."""
        # Most races are short, and a run cannot be resumed, so we try ever longer ones.
        steps = 2 * STAY
        while True:
            run = self.visit(start, steps, **sliders)
            heights = (run.costs - self.problem.J.lowest) / self.finish  # the line is at 1
            arrival = _arrival(heights, stopped_early=len(heights) < steps)
            if arrival is not None:
                return Attempt(
                    run.path[: arrival + 1], run.costs[: arrival + 1], True, run.examples
                )
            # This also holds for a path that was cut off for being too far out to draw.
            is_still = (run.path[steps - STAY :] == run.path[-1]).all()
            if steps == STEPS or (is_still and self.has_diverged(run)):
                # One that took every step asked of it stays at its last point for the rest.
                length = STEPS + 1 if len(heights) > steps else len(heights)
                ks = np.arange(length).clip(0, steps)
                return Attempt(run.path[ks], run.costs[ks], False, run.examples)
            steps = _steps_to_try_next(heights, steps)

    def result(self, run: Attempt, step: int = STEPS) -> str:
        """How the run stands at that step, in words that follow the optimiser's name."""
        if run.arrived and step >= len(run.path) - 1:
            return f"arrives at step {len(run.path) - 1}"
        if self.has_diverged(run, step):
            return "diverges"
        return f"is {number(max(self._excess(run, step), 0), 2)} above the lowest"

    def _excess(self, run: Attempt, step: int) -> float:
        return run.costs[: step + 1][-1] - self.problem.J.lowest

    def has_diverged(self, run: Attempt, step: int = STEPS) -> bool:
        return self._excess(run, step) > 1000 * max(self._excess(run, 0), self.problem.J.lowest)


def _arrival(heights: Array, stopped_early: bool) -> int | None:
    """The first step that begins STAY in a row at or below the finishing line, if any does."""
    is_below = heights <= 1
    if stopped_early:  # so it stays where it stopped
        is_below = np.append(is_below, np.full(STAY, is_below[-1]))
    stays = np.convolve(is_below, np.ones(STAY), "valid") == STAY
    return int(stays.argmax()) if stays.any() else None


def _steps_to_try_next(heights: Array, steps: int) -> int:
    """Enough to fall to the line at the pace of the last two quarters, and a little more."""
    before, now = (np.log(part.max(initial=1)) for part in np.array_split(heights, 4)[2:])
    needed = steps + max(steps, 2 * STAY + 0.3 * steps * now / max(before - now, 1e-9))
    return int(needed) if needed < 0.6 * STEPS else STEPS


def _slider(name: str, value: float, colour: str) -> Any:
    """A slider that suits an optimiser's setting with this name and default."""
    if name.startswith("beta"):
        return live.list_slider(
            name, value, sorted({value, *(k / 100 for k in range(100))}), colour=colour
        )
    if name == "alpha" and value > 0:
        return live.log_slider(
            name, value, rounded(value / 100), rounded(value * 10), colour=colour
        )
    power = int(np.floor(np.log10(abs(value) or 0.01)))
    stops = {float(f"{digit}e{power + k}") for digit in (1, 2, 5) for k in range(-2, 3)}
    if isinstance(value, int):
        stops = {int(stop) for stop in stops if stop >= 1}
    else:
        stops.add(0)
    return live.list_slider(name, value, sorted(stops | {value}), colour=colour)
