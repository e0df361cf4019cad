"""A run as two distances, across the valley and along it, and the settings that shrink both."""

import contextlib
import itertools
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib_course import learner, live, plots
from mllib_course.lessons.lesson15.exercises import EXERCISES
from mllib_course.lessons.lesson15.racer import STEPS, Racer
from mllib_course.watch.answers import Answer, Function
from mllib_course.watch.maps import BROAD, LARGE, Map
from mllib_course.watch.problem import Regression
from mllib_course.words import number

SHOWN = 60  # steps
FACTORS = (1, 0.98, 0.95, 0.9, 0.85, 0.8)


@live.follows_edits
def two_distances(x: ArrayLike, y: ArrayLike, optimiser: Function) -> live.Explorer:
    """The optimiser's path, and its distances from the minimum across and along the valley."""
    problem = Regression(x, y, features=1)
    racer = Racer(problem, optimiser)
    J = problem.J
    start = problem.start
    # Each direction points towards the start, so that both distances begin above 0.
    directions = J.axes * np.copysign(1, (start - J.best) @ J.axes)

    def backdrop(figure: Figure) -> list[Any]:
        layout: Any = [["Map", "Across"], ["Map", "Along"]]
        panels = figure.subplot_mosaic(layout, width_ratios=(1.5, 1))
        contours = Map(panels["Map"], problem.widened(BROAD), "The path")
        contours.draw_cost(J)
        for name, direction in zip(("Along", "Across"), directions.T, strict=True):
            reach = 1.2 * (start - J.best) @ direction or 1
            view = {"xlim": (-1, SHOWN), "ylim": (-reach, reach), "ylabel": "distance"}
            plots.frame(panels[name], title=f"{name} the valley", **view)
            plots.level(panels[name], 0)
        panels["Along"].set_xlabel("step")
        return [contours, panels["Along"], panels["Across"]]

    def draw(panels: list[Any], **sliders: float) -> str:
        run = racer.visit(start, SHOWN, **sliders)
        # Further out, rounding would leak from the distance that explodes into the other.
        exploded = np.flatnonzero(run.costs > 1e6 * run.costs[0])
        path = run.path[: exploded[0] + 1] if len(exploded) else run.path
        contours, *charts = panels
        contours.show(None, path, None)
        distances = ((path - J.best) @ directions).T
        for chart, distance in zip(charts, distances, strict=True):
            plots.path(chart, np.arange(len(path)), distance)
        along, across = (number(round(distance[-1], 1)) for distance in distances)
        where = f"At step {len(path) - 1} the distance is {across} across and {along} along."
        result = racer.result(racer.run(*start, **sliders))
        return f"{where} Given {STEPS} steps, the run {result}."

    alt = f"The path of {racer.name}, and its distances across and along the valley at each step."
    return live.Explorer(backdrop, draw, alt=alt, figsize=LARGE, **racer.sliders())


@live.follows_edits
def region(
    x: ArrayLike, y: ArrayLike, momentum: Function, factor: Function, limit: Function
) -> live.Explorer:
    """A chart of the alphas and betas with which `momentum` converges.

    It is shaded by factor(alpha, beta, c), marked with real runs, and edged by the learner's
    limit(beta, c), where c is a curvature.
    """
    problem = Regression(x, y, features=1)
    racer = Racer(problem, momentum)
    J = problem.J
    start = problem.start
    theory = learner.Function(factor, factor=())
    edge = Answer(limit, EXERCISES["momentum_limit"])
    curvatures = J.curvatures.tolist()
    widest = 2.2 * J.limit
    low, high = np.sqrt(J.curvatures)  # the best alpha and beta depend on these roots
    best = 4 / (high + low) ** 2, ((high - low) / (high + low)) ** 2

    @np.vectorize
    def worst(alpha: float, beta: float) -> float:
        return max(theory.bare(alpha, beta, c) for c in curvatures)

    def backdrop(figure: Figure) -> tuple[Axes, Map, str]:
        chart, contours = figure.subplots(1, 2, width_ratios=(1.45, 1))
        view = {"xlim": (0, widest), "ylim": (0, 1), "xlabel": "alpha", "ylabel": "beta"}
        plots.frame(chart, title="The larger factor. Real runs: • converges, × diverges", **view)
        grid = np.meshgrid(np.linspace(0, widest, 150), np.linspace(0, 0.999, 100))
        theory(J.limit / 2, 0.5, curvatures[0])  # one call with every check, before many without
        tracer = plots.Tracer(*grid, theory.guarding(lambda: worst(*grid)))
        for level, shade in zip(FACTORS, np.linspace(1.0, 0, len(FACTORS)), strict=True):
            tracer.fill(chart, -1, level, facecolor=plots.TERRAIN(shade))
            plots.curve(chart, *tracer.lines(level), color=plots.CONTOUR, linewidth=0.6, zorder=1)
            if level < 1:  # where the path swings, the factor is the root of beta
                plots.label(chart, 1.38 * J.limit, level**2, str(level), size=8, va="top")
        chart.set_facecolor((plots.ERROR, 0.2))
        tried = list(itertools.product(np.arange(0.13, 2.2, 0.2) * J.limit, np.arange(0.1, 1, 0.2)))
        ends = [racer.visit(start, 200, its_alpha=a, its_beta=b).costs[-1] for a, b in tried]
        fell = np.less(ends, J(start))
        places = np.transpose(tried)
        plots.dots(chart, *places[:, fell], color=plots.INK, markersize=3.5)
        plots.dots(chart, *places[:, ~fell], color=plots.INK, marker="x", markeredgewidth=1)
        plots.optimum(chart, *best)
        ground = Map(contours, problem, "The real run")
        ground.draw_cost(J)
        agreements = (fell == (worst(*places) < 1)).sum()
        return chart, ground, f"Theory fits {agreements} of the {len(tried)} marks."

    def draw(panels: tuple[Axes, Map, str], **sliders: float) -> str:
        chart, contours, remark = panels
        run = racer.run(*start, **sliders)
        along, across = (theory(*sliders.values(), c) for c in curvatures)
        plots.handle(chart, sliders["its_alpha"], sliders["its_beta"])
        plots.name_point(chart, best, "best", plots.OPTIMUM)
        contours.show(None, run.path, None)
        with contextlib.suppress(learner.NotYet):
            betas = np.linspace(0, 1, 6)
            plots.curve(chart, [edge(beta, curvatures[1]) for beta in betas], betas, linestyle="--")
            remark = edge.fault or f"{remark} Your limit, dashed, lies on the edge."
        factors = f"The factors are {across:.3f} across and {along:.3f} along"
        return f"{factors}, and the real run {racer.result(run)}. {remark}"

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.9),
        drag={0: live.sets("its_alpha", "its_beta")},
        alt="The alphas and betas that converge: a region that widens as beta grows.",
        its_alpha=live.span_slider(
            "alpha", 0.87 * J.limit, widest / 70, widest, 70, colour=plots.MODEL
        ),
        its_beta=live.slider("beta", 0.3, 0, 0.99, 0.01, colour=plots.MODEL),
    )
