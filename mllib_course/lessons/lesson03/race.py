"""Reaching the minimum in the fewest steps: with one alpha, and with two taken in turn."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib.inputs import Array
from mllib_course import learner, live, plots
from mllib_course.lessons.lesson03.exercises import MOST_STEPS, best_fixed_alpha, two_alphas
from mllib_course.watch.answers import Function
from mllib_course.watch.costs import NEVER
from mllib_course.watch.curves import Race
from mllib_course.watch.descent import History, history_along, show, with_costs_drawn
from mllib_course.watch.maps import BROAD, Map
from mllib_course.watch.problem import Regression, alpha_slider
from mllib_course.watch.walking import drawable, spaced
from mllib_course.words import counted, number, rounded


def steps_needed(x: ArrayLike, y: ArrayLike) -> live.Explorer:
    """The number of steps that each fixed alpha takes to arrive."""
    problem = Regression(x, y, features=1)
    J, start = problem.J, problem.start
    quick, _ = _best_fixed(problem, start)
    slider = alphas(problem, 0.09, quick)
    stops = [stop for _, stop in slider.options]
    # The narrower the valley, the nearer the best alpha is to the limit.
    tried = np.union1d([*stops, quick], J.limit * (1 - np.geomspace(1e-13, 0.9, 300)))
    needed = J.steps_to_arrive(start, tried, problem.finish)
    fewest = needed.min()
    best = quick if needed[tried == quick] == fewest else tried[needed.argmin()]
    named = f"= {number(best)}" if best < 0.995 * J.limit else "just under the limit"
    record = f"The fewest possible is {number(fewest)}, with alpha {named}."

    def backdrop(figure: Figure) -> tuple[Axes, Map]:
        chart, contours = figure.subplots(1, 2, width_ratios=(1.35, 1))
        ylim = np.clip([fewest / 2, 2 * needed[0]], (0.5, 10), (NEVER / 1000, NEVER))
        view = {"xlim": (stops[0], stops[-1]), "ylim": ylim, "xscale": "log", "yscale": "log"}
        plots.frame(
            chart, "The wait for each alpha (log scales)", "alpha", "steps to arrive", **view
        )
        plots.curve(chart, tried, np.minimum(needed, 10 * NEVER), **plots.THIN)
        chart.axvspan(J.limit, stops[-1], color=plots.ERROR, alpha=0.2, linewidth=0)
        middle = np.sqrt([J.limit * stops[-1], ylim.prod()])
        chart.text(*middle, "past the limit: never", rotation=90, ha="center", va="center")
        plots.optimum(chart, best, fewest)
        plots.note_if_outside(chart, (best, fewest), "every alpha is above this", "upper left")
        ground = Map(contours, problem, "The path, step by step")
        ground.draw_cost(J)
        return chart, ground

    def draw(panels: tuple[Axes, Map], alpha: float) -> str:
        chart, contours = panels
        steps = needed[tried.searchsorted(alpha)]
        plots.segments(chart, alpha, 0.5, alpha, min(steps, NEVER), color=plots.PATH, linestyle=":")
        plots.handle(chart, alpha, np.clip(steps, *chart.get_ylim()), plots.PATH, "x")
        plots.name_point(chart, (best, fewest), "fewest", plots.OPTIMUM)
        last = int(min(steps, NEVER)) if alpha < J.limit else 200
        contours.show(None, drawable(J.path(start, alpha, spaced(last))), None)
        if steps < NEVER:
            outcome = f"arrives in {counted(last, 'step')}"
        else:
            outcome = "needs over 10¹² steps" if alpha < J.limit else "never arrives"
        rival = record if fewest < NEVER else "No alpha arrives within 10¹² steps."
        return f"With alpha = {number(alpha)}, descent {outcome}. {rival}"

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.8),
        drag={0: live.sets("alpha")},
        alt="The steps needed against alpha: a long slope down, then a wall at the limit.",
        alpha=slider,
    )


def challenge(x: ArrayLike, y: ArrayLike) -> live.Explorer:
    """Two alphas set by hand and taken in turn, against the best fixed alpha in grey."""
    problem = Regression(x, y, features=1)
    start = problem.start
    best, to_beat = _best_fixed(problem, problem.start)
    short, long = two_alphas(*problem.J.curvatures)
    high = np.clip(1.2 * long / problem.J.limit, 3, 1e16)

    def backdrop(figure: Figure) -> list[Any]:
        panels = _map_and_race(figure, problem)
        rival = run_to_finish(problem, start, best, MOST_STEPS)
        contours, curve = panels
        plots.ghost(contours.axes, *rival.path[:300].T, linewidth=1)  # any wider is a blot
        show([curve], rival, ghost=True)
        return panels

    def draw(panels: list[Any], odd: float, even: float) -> str:
        history = run_to_finish(problem, start, [odd, even], MOST_STEPS)
        return _show_race(panels, problem, history, to_beat)

    return live.Explorer(
        backdrop,
        draw,
        alt="The path of two alphas taken in turn, and its race with the best fixed alpha.",
        odd=alphas(problem, 0.55, best, short, 0.984 * short, high=3, label="alpha on odd steps"),
        even=alphas(problem, 0.55, best, long, high=high, low=0.03, label="alpha on even steps"),
    )


@live.follows_edits
def your_alphas(x: ArrayLike, y: ArrayLike, choose: Function) -> live.Explorer:
    """The learner's choose(gentlest, sharpest), raced from any start."""
    problem = Regression(x, y, features=1)
    choose = learner.Function(choose, odd=(), even=())
    curvatures = problem.J.curvatures.tolist()

    def draw(panels: list[Any], w: float, b: float) -> str:
        start = np.array([w, b])
        show(panels, run_to_finish(problem, start, two_alphas(*curvatures), 20), ghost=True)
        history = run_to_finish(problem, start, choose(*curvatures), MOST_STEPS)
        return _show_race(panels, problem, history, _best_fixed(problem, start)[1])

    return live.Explorer(
        lambda figure: _map_and_race(figure, problem, drag="xy"),
        draw,
        drag={0: live.sets("w", "b")},
        alt="The path that your two alphas take, and its cost on the way to the finishing line.",
        **problem.widened(BROAD).start_sliders(problem.start),
    )


def alphas(problem: Regression, share: float, *also: float, **options: Any) -> Any:
    """`alpha_slider`, with a stop just under the limit and one at each of `also`."""
    stops = [rounded(stop, 3) for stop in (0.998 * problem.J.limit, *also)]
    return alpha_slider(problem.J.limit, share, also=stops, **options)


def run_to_finish(problem: Regression, start: ArrayLike, alpha: ArrayLike, steps: int) -> History:
    """Descent with an alpha, or several in turn, until it arrives, blows up or runs out."""
    for last in (min(steps, 200), steps):  # most races are short
        history = history_along(problem, problem.J.path(start, alpha, last))
        arrived = history.costs <= finishing_cost(problem)
        if arrived.any():
            return history.up_to(int(arrived.argmax()))
    return history


def finishing_cost(problem: Regression) -> float:
    """A run has arrived once its cost is this low."""
    return problem.J.lowest + problem.finish


def _best_fixed(problem: Regression, start: Array) -> tuple[float, int]:
    """The best fixed alpha and its number of steps, which is over MOST_STEPS if none arrives."""
    heights = problem.J.heights(start) / problem.finish
    return best_fixed_alpha(problem.J.curvatures, heights, MOST_STEPS + 1)


def _map_and_race(figure: Figure, problem: Regression, drag: str = "") -> list[Any]:
    figure.set_size_inches(9, 4)
    contours, curve = figure.subplots(1, 2, width_ratios=(1.4, 1))
    top = 100 * float(problem.J(problem.start))
    race = Race(curve, MOST_STEPS, top, "The race", problem.finish)
    ground = Map(contours, problem.widened(BROAD), "The path", drag=drag)
    return with_costs_drawn(problem, ground, race)


def _show_race(panels: list[Any], problem: Regression, history: History, to_beat: int) -> str:
    show(panels, history)
    steps = len(history.path) - 1
    arrived = history.costs[-1] <= finishing_cost(problem)
    target = f"over {MOST_STEPS:,}" if to_beat > MOST_STEPS else to_beat
    yours = f"Your steps: {steps}" if arrived else "Did not finish"
    _, curve = panels
    curve.axes.title.set_text(f"{yours}. To beat: {target}")
    taken = counted(steps, "step")
    rival = f"The best fixed alpha takes {target}."
    if not arrived:
        rose = history.costs[-1] > history.costs[0]
        state = "the cost is higher than at the start" if rose else "you are still on the way"
        return f"Did not finish: after {taken} {state}. {rival}"
    lead = to_beat - steps
    if lead > 0:
        result = "You win." if to_beat > MOST_STEPS else f"You win by {lead}."
    elif lead < 0:
        result = f"You are {-lead} behind."
    else:
        result = "It is a tie."
    return f"You arrive in {taken}. {rival} {result}"
