"""What alpha does to a run, a sweep of alphas, and the learner's rule for choosing one."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib.descent import Run
from mllib.inputs import Array
from mllib_course import learner, live, plots
from mllib_course.lessons.lesson03.exercises import SLOWEST, safe_alpha
from mllib_course.lessons.lesson03.race import alphas, finishing_cost, run_to_finish
from mllib_course.watch.answers import Function
from mllib_course.watch.costs import Bowl
from mllib_course.watch.curves import Curve, LogCurve, Race
from mllib_course.watch.descent import show, with_costs_drawn
from mllib_course.watch.maps import Map
from mllib_course.watch.problem import Regression
from mllib_course.words import number, rounded


def four_fates(x: ArrayLike, y: ArrayLike, steps: int = 400) -> live.Explorer:
    """Alpha on a scale from too small to too large, with the path and cost curve that it gives."""
    problem = Regression(x, y, features=1)
    J = problem.J
    limit = problem.J.limit
    slider = alphas(problem, 0.03, high=3)
    stops = [stop for _, stop in slider.options]
    low = stops[0]
    high = stops[-1]
    # Up to half the limit, descent goes smoothly. Such an alpha is about right if it arrives.
    smooth = np.geomspace(low, limit / 2, 300)
    in_time = smooth[J.steps_to_arrive(problem.start, smooth, problem.finish) <= steps]
    edges = low, in_time.min(initial=limit / 2), limit / 2, limit, high
    names = "too small", "about right", "oscillating", "diverging"
    colours = plots.GHOST, plots.OPTIMUM, plots.CLASS_SHADES[1], plots.ERROR

    def backdrop(figure: Figure) -> list[Any]:
        gauge, contours, curve = figure.subplots(1, 3, width_ratios=(0.62, 1.7, 1.15))
        for name, colour, bottom, top in zip(names, colours, edges, edges[1:], strict=False):
            gauge.axhspan(bottom, top, color=colour, alpha=0.2, linewidth=0)
            has_room = top > 1.25 * bottom
            gauge.text(0.3, np.sqrt(bottom * top), name, va="center", visible=has_room)
        gauge.axhline(limit, color=plots.INK, linewidth=1.2)
        plots.frame(gauge, yscale="log", title="Alpha", ylim=(low, high), xticks=[])
        ticks = [tick for tick in gauge.get_yticks() if low <= tick <= high]
        # A tick near the limit would collide with its label.
        ticks = [tick for tick in ticks if not 0.6 < tick / limit < 1.7]
        gauge.set_yticks([*ticks, limit], [*map(number, ticks), f"limit\n{number(limit, 4)}"])
        costs = LogCurve(curve, steps, 1.5 * float(J(problem.start)))
        return [gauge, *with_costs_drawn(problem, Map(contours, problem), costs)]

    def draw(panels: list[Any], alpha: float) -> str:
        gauge, contours, curve = panels
        history = run_to_finish(problem, problem.start, alpha, steps)
        plots.handle(gauge, 0.14, alpha, plots.PATH, "y")
        show([contours, curve], history)
        end = len(history.path) - 1
        cost = history.costs[-1]
        if alpha > limit:
            reached = f"By step {end} the cost is {number(cost)}."
            return f"Diverging: each step overshoots by more than the last. {reached}"
        arrived = cost <= finishing_cost(problem)
        late = f"After {steps} steps the cost is {number(cost - J.lowest)} too high."
        outcome = f"It arrives at step {end}." if arrived else late
        if alpha > limit / 2:
            return f"Oscillating: each step crosses the valley, but lands lower. {outcome}"
        if arrived:
            return f"About right: descent drops into the valley and follows it. {outcome}"
        narrow = "" if in_time.size else " In so narrow a valley, every smooth descent is slow."
        return f"Too small: every step goes downhill, but not far. {outcome}{narrow}"

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 4),
        drag={0: live.sets(y="alpha")},
        alt="Alpha on a scale with its limit marked, descent's path, and the learning curve.",
        alpha=slider,
    )


def sweep(x: ArrayLike, y: ArrayLike, runs: Mapping[float, Run]) -> live.Explorer:
    """The cost curves of a run for each alpha, on ordinary axes and on logarithmic ones."""
    problem = Regression(x, y)
    curves = {alpha: run.costs for alpha, run in runs.items()}
    steps = max(1, *(len(costs) - 1 for costs in curves.values()))
    first = max(costs[0] for costs in curves.values())
    limit = problem.J.limit

    def backdrop(figure: Figure) -> list[Curve]:
        left, right = figure.subplots(1, 2, width_ratios=(1, 1.35))
        plain = Curve(left, steps, 1.3 * first, "On ordinary axes")
        logs = Race(right, 10 * steps, 1000 * first, "On log axes", problem.finish)
        logs.draw_cost(problem.J)
        for costs in curves.values():
            for panel in (plain, logs):
                panel.trace(np.arange(len(costs)), costs, linewidth=1, alpha=0.55)
        _label(logs, curves)
        return [plain, logs]

    def draw(panels: list[Curve], step: int, alpha: float) -> str:
        costs = curves[alpha][: step + 1]
        for panel in panels:
            panel.show(np.arange(len(costs)), None, costs, linewidth=2.6)
        sentence = f"At step {len(costs) - 1}, alpha = {alpha:g} has a cost of {number(costs[-1])}."
        if min(curves) >= limit:
            advice = f"try some below {number(limit)}"
            return f"{sentence} Every one of these alphas is too large: {advice}."
        cost_by_alpha = {each: curve[: step + 1][-1] for each, curve in curves.items()}
        leader = min(sorted(cost_by_alpha), key=lambda each: cost_by_alpha[each])
        lowest = cost_by_alpha[leader]
        return f"{sentence} The lowest at step {step} is {number(lowest)}, with alpha = {leader:g}."

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.8),
        play="step",
        alt="One learning curve for each alpha, on ordinary axes and on logarithmic axes.",
        step=live.slider("step", steps, 1, steps, colour=plots.MODEL),
        alpha=live.list_slider("pick out alpha", next(iter(curves)), curves, colour=plots.PATH),
    )


@live.follows_edits
def your_alpha(x: ArrayLike, y: ArrayLike, choose: Function, steps: int = 20) -> live.Explorer:
    """The learner's choose(x, y), as the units of x change."""
    problem = Regression(x, y, features=1)
    choose = learner.Function(choose, alpha=())
    unit = 10 ** -np.round(np.log10(problem.sizes[0] or 1))  # the multiple that brings x near 1
    low = rounded(min(unit / 100, 0.1))
    high = rounded(max(1000 * unit, 10))

    def backdrop(figure: Figure) -> list[Any]:
        choices, curve = figure.subplots(1, 2, width_ratios=(1.5, 1))
        scales = np.geomspace(low, high, 40)
        limits = np.array([Bowl(scale * problem.x, problem.y).limit for scale in scales])
        choices.fill_between(scales, SLOWEST * limits, limits, color=plots.GHOST, alpha=0.3, lw=0)
        plots.curve(choices, scales, limits, **plots.THIN)
        plots.note(choices, "above the limit: diverges")
        plots.label(choices, 0.03, 0.45, "too slow", choices.transAxes, size=8.5)
        view = {"xlim": (low, high), "ylim": (limits[-1] / 100, 30), "xlabel": "x multiplied by"}
        view |= {"ylabel": "alpha", "title": "Good alphas, in grey"}
        plots.frame(choices, xscale="log", yscale="log", **view)
        costs = LogCurve(curve, steps, 1.3 * float(problem.J([0, 0])))
        costs.draw_cost(problem.J)
        return [choices, costs]

    def draw(panels: list[Any], scale: float) -> str:
        choices, curve = panels
        x = scale * problem.x
        ks = np.arange(steps + 1)
        J = Bowl(x, problem.y)
        curve.ghost(ks, None, J(J.path(0, safe_alpha(x, problem.y), steps)))
        bottom, top = choices.get_ylim()
        plots.segments(choices, scale, bottom, scale, top, color=plots.GHOST, linestyle=":")
        plots.handle(choices, scale, 5 * bottom, plots.INK, "x")
        alpha = choose(x, problem.y)
        plots.current(choices, scale, np.clip(alpha, bottom, top))
        curve.show(ks, None, J(J.path(0, alpha, steps)))
        return (
            f"With x multiplied by {number(scale)}, the limit is {number(J.limit)} and you choose "
            f"{number(alpha)}. {_comment_on(alpha / J.limit)}"
        )

    return live.Explorer(
        backdrop,
        draw,
        drag={0: live.sets("scale")},
        alt="Your alpha against the band of good ones as x is rescaled, and its learning curve.",
        scale=live.log_slider("multiply x by", 1, low, high),
    )


def _comment_on(share: float) -> str:
    if share <= 0:
        return "Alpha must be above zero."
    if share >= 1:
        return "Descent does not converge."
    return "That is a good choice." if share >= SLOWEST else "That is needlessly slow."


def _label(logs: Curve, curves: Mapping[float, Array]) -> None:
    """Write each alpha where its curve ends or leaves the chart, unless another is there."""
    axes = logs.axes
    bottom, top = axes.get_ylim()
    taken: list[Array] = []  # where the labels are so far, in pixels
    for alpha, costs in curves.items():
        excess = costs - logs.lowest
        in_view = np.flatnonzero((1.5 * bottom < excess) & (excess < top / 2))
        if len(in_view) < 2:
            continue
        k = in_view[-1]
        pixel = axes.transData.transform((k, excess[k]))
        if all((np.abs(other - pixel) > (20, 8)).any() for other in taken):
            taken.append(pixel)
            axes.text(k, excess[k], f"  {alpha:g}", color=plots.PATH, size=8.5, va="center")
