"""A race for any optimiser(gradient, point, steps, **settings) that returns its path."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib_course import learner, live, plots
from mllib_course.lessons.lesson15.exercises import EXERCISES
from mllib_course.lessons.lesson15.racer import (
    STEPS,
    Attempt,
    Racer,
)
from mllib_course.watch.answers import Function, compared
from mllib_course.watch.curves import Race
from mllib_course.watch.descent import with_costs_drawn
from mllib_course.watch.maps import BROAD, LARGE, Map, nearby, show_start
from mllib_course.watch.problem import Classification, Regression
from mllib_course.words import counted


class Look(NamedTuple):
    colour: str
    marker: str


RIVAL_COLOURS = (plots.PATH, *plots.CLASS_SHADES[:3], plots.INK, "olive")
RIVALS = [Look(colour, marker) for colour, marker in zip(RIVAL_COLOURS, "s^vDPX", strict=True)]


class RacePanels(NamedTuple):
    contours: Map
    curve: Race
    board: Axes  # the names and results


@live.follows_edits
def race(
    x: ArrayLike,
    y: ArrayLike,
    *optimisers: Function,
    start: Any = None,
    exercise: str | None = None,
) -> live.Explorer:
    """The optimisers' paths and costs, side by side. A y of 0s and 1s means logistic regression.

    The last optimiser gets sliders, and the rest keep their defaults. With an `exercise`, the last
    is compared with that exercise's solution, in grey.
    """
    if not optimisers or not all(map(callable, optimisers)):
        raise ValueError("Name the optimisers, with no brackets: race(x, y, plain, momentum).")
    kind = Classification if np.isin(y, (0, 1)).all() else Regression
    problem = kind(x, y, features=1).widened(BROAD)
    rivals = [Racer(problem, optimiser) for optimiser in optimisers[:-1]]
    last = Racer(problem, optimisers[-1], EXERCISES[exercise] if exercise else None)
    right = _right_racer(last)
    racers = [*rivals, last]
    looks = [*(RIVALS[k % len(RIVALS)] for k in range(len(rivals))), Look(plots.MODEL, "o")]

    def backdrop(figure: Figure, by_work: bool) -> RacePanels:
        layout: Any = [["map", "chart"], ["map", "board"]]
        rows = math.ceil(len(racers) / 2)
        shares: dict[str, Any] = {"width_ratios": (1.5, 1), "height_ratios": (6.5, rows)}
        contours, chart, board = figure.subplot_mosaic(layout, **shares).values()
        top = 10 * float(problem.J(problem.start))
        reach = STEPS * (problem.m if by_work else 1)
        # The line has no label, since the finishers would land on it.
        curve = Race(
            chart, reach, top, "Race to the dashed line (log scales)", finish=last.finish, label=""
        )
        chart.set_xlabel("examples read" if by_work else "step")
        board.set(xlim=(0, 2), ylim=(rows - 0.3, -0.25))
        board.set_axis_off()
        for k, (racer, (colour, marker)) in enumerate(zip(racers, looks, strict=True)):
            row, column = divmod(k, 2)
            plots.current(board, column + 0.03, row, color=colour, marker=marker)
            plots.label(board, column + 0.12, row, racer.name, va="center", weight="bold", size=9)
        ground = Map(contours, problem, "The paths")
        with_costs_drawn(problem, ground, curve)
        return RacePanels(ground, curve, board)

    def draw(
        panels: RacePanels, step: int, by_work: bool, w: float, b: float, **sliders: float
    ) -> str:
        show_start(panels.contours.axes, (w, b), drag="xy")
        panels.contours.name_minimum()
        if right:
            ghost = right.run(w, b, **sliders)
            _trace(panels, ghost, step, by_work, **plots.GHOSTLY)
            if right.has_diverged(ghost, step):
                plots.note(panels.contours.axes, "grey diverges at these settings", "lower right")
        reports = []
        last_error = ""
        for k, (racer, look) in enumerate(zip(racers, looks, strict=True)):
            settings = sliders if racer is last else {}
            try:
                run = racer.run(w, b, **settings)
            except learner.NotYet:
                result = work = "is not yet written"
            except learner.LearnerError as error:  # the others can still race
                if exercise:
                    raise
                result = work = "did not run"
                last_error = f"{racer.name}: {error}"
            else:
                _show_attempt(panels, run, step, by_work, look)
                result = racer.result(run, step)
                examples = round(min(step, len(run.path) - 1) * run.examples)
                work = f"has read {counted(examples, 'example')}"
            on_board = result.removeprefix("is ").replace("above the lowest", "too high")
            row, column = divmod(k, 2)
            plots.label(panels.board, column + 0.12, row + 0.42, on_board, va="center", size=8)
            reports.append(f"{racer.name} {work if by_work else result}")
        return last_error or f"By step {step}: {'; '.join(reports)}."

    return live.Explorer(
        backdrop,
        compared(last.answer, exercise=True)(draw) if exercise else draw,
        drag={0: live.sets("w", "b")},
        play="step",
        figsize=LARGE,
        alt=f"The paths of {', '.join(racer.name for racer in racers)} on one contour "
        "map, beside their costs falling towards a finishing line.",
        lines=3 if len(rivals) > 3 else 2,
        **last.sliders(plots.MODEL),
        step=live.slider("step", STEPS, 0, STEPS),
        **problem.start_sliders(problem.start if start is None else start),
        by_work=live.rare(live.toggle("count examples read")),
    )


def _right_racer(racer: Racer) -> Racer | None:
    """The solution of its exercise. While it is a stub, the sliders have only that to move."""
    exercise = racer.answer.exercise
    if racer.answer.is_stub and not exercise:
        exercise = EXERCISES.get(racer.name.removeprefix("my_"))
    return Racer(racer.problem, exercise.solution) if exercise else None


def _trace(panels: RacePanels, run: Attempt, step: int, by_work: bool, **look: Any) -> Any:
    """Draw a run so far, and return where its cost curve ends."""
    path = run.path[: step + 1]
    shown = nearby(panels.contours.axes, path)
    plots.path(panels.contours.axes, *shown.T, markersize=3.5 if len(path) < 60 else 0, **look)
    spent = np.arange(len(path)) * (run.examples if by_work else 1)
    return panels.curve.trace(spent, run.costs[: step + 1], **look)


def _show_attempt(panels: RacePanels, run: Attempt, step: int, by_work: bool, look: Look) -> None:
    """A run so far, with its marker at its end in both panels."""
    on_curve = _trace(panels, run, step, by_work, color=look.colour, linewidth=1.2)
    on_map = run.path[: step + 1][-1]
    for axes, end in ((panels.contours.axes, on_map), (panels.curve.axes, on_curve)):
        plots.current(axes, *end, color=look.colour, marker=look.marker, markersize=8)
        plots.note_if_outside(axes, end, "out of view", "lower left")
