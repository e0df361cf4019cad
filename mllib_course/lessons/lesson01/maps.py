"""The cost of w and b: as a bowl, as the data change, and with the learner's answers on it."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib_course import live, plots
from mllib_course.checker.squared_error import LINE_COST
from mllib_course.lessons.lesson01.exercises import EXERCISES
from mllib_course.plots.relief import LONGEST
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.costs import Bowl
from mllib_course.watch.descent import with_costs_drawn
from mllib_course.watch.maps import BROAD, LARGE, Map, beside_large, name_minimum
from mllib_course.watch.panels import Fit, from_zero
from mllib_course.watch.problem import Regression
from mllib_course.watch.surface import Surface, Turntable
from mllib_course.words import number


@live.follows_edits
def two_parameters(x: ArrayLike, y: ArrayLike, cost: Function) -> live.Explorer:
    """One line as a fit, as a point on the map of cost(x, y, w, b), and as a point on its bowl."""
    problem = Regression(x, y, features=1, flat=True).widened(shape=1.25)
    cost = Answer(cost, LINE_COST)
    J = problem.J
    turntable = Turntable(problem, lambda: problem.heights_by(cost))
    # The lowest cost that the sliders can reach, which is within 30 notches of the minimum.
    near = np.mgrid[-30:31, -30:31].T + np.round(J.best / problem.notches)
    lowest_notch = J(near * problem.notches).min()

    def backdrop(figure: Figure) -> tuple[Any, ...]:
        layout: Any = [["fit", "map"], ["bowl", "map"]]
        panels = figure.subplot_mosaic(layout, width_ratios=(1, 1.35), height_ratios=(1, 1.9))
        fit, ground, bowl = panels.values()
        contours = Map(ground, problem, "The contour map", drag="xy")
        contours.draw_cost(J, problem.heights_by(cost))
        return Fit(fit, problem, "The line"), Surface(bowl, problem, title=""), contours

    @compared(cost)
    def draw(panels: tuple[Any, ...], w: float, b: float, downhill: bool, **_: Any) -> str:
        fit, bowl, contours = panels
        point = np.array([w, b])
        fit.residuals(point)
        here = cost(problem.x, problem.y, w, b)
        contours.mark(point)
        bowl.pin(point, here)
        sentence = f"With {problem.describe(point)} the cost is {number(here)}."
        if cost.fault:
            return sentence
        ring = J.contour(here, problem.widths)
        plots.curve(contours.axes, *ring.T, linewidth=1.1)
        ring = J.contour(here, 2 * LONGEST * problem.widths)  # the bowl reaches beyond the map
        plots.curve(bowl.axes, *bowl.project(ring, np.full(len(ring), here)), linewidth=1.3)
        if downhill:
            steps = np.append(np.arange(12), np.geomspace(12, 3000, 25).astype(int))
            trail = J.path(point, J.limit / 5, steps)
            plots.path(contours.axes, *trail.T)
            plots.path(bowl.axes, *bowl.project(trail, J(trail)))
        if here <= lowest_notch * (1 + 1e-9):
            return f"{sentence} No other setting of the sliders does better."
        return (
            f"{sentence} That is {number(here - J.lowest)} more than at the minimum. "
            "Every point on the orange contour has this same cost."
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=LARGE,
        drag={1: live.sets("w", "b"), 2: turntable.drag},
        alt="A line with its residuals, and its place on a contour map and a 3-D bowl of the cost.",
        **problem.sliders(problem.in_view(problem.place(1 / 3, 1 / 2))),
        **turntable.options(),
        downhill=live.rare(live.toggle("show the way downhill", True)),
    )


def move_a_house(x: ArrayLike, y: ArrayLike) -> live.Explorer:
    """The bowl of the data with one example moved. Examples are numbered from the smallest x."""
    problem = Regression(x, y, features=1)
    examples = np.column_stack([problem.x, problem.y])[np.argsort(problem.x, kind="stable")]
    before = problem.J
    low, high = np.transpose([from_zero(problem.x), from_zero(problem.y)])  # the panel's corners
    high[1] += (high[1] - low[1]) / 5
    room = high - low
    rise = before(np.array([problem.low, problem.high])).max() - before.lowest

    def backdrop(figure: Figure) -> tuple[Fit, Map]:
        axes, contours = figure.subplots(1, 2, width_ratios=(1.5, 1))
        fit = Fit(axes, problem, "Drag any example", ylim=(low[1], high[1]))
        fit.mark(before.best, color=plots.GHOST, linestyle=":", linewidth=1.5)
        return fit, Map(contours, problem)

    def draw(panels: tuple[Fit, Map], dy: float, dx: float, example: int) -> str:
        fit, contours = panels
        old = examples[example - 1]
        new = np.clip(old + (dx, dy), low, high)
        moved = examples.copy()
        moved[example - 1] = new
        J = Bowl(*moved.T)
        plots.segments(fit.axes, *old, *new, color=plots.INK, linestyle=":")
        plots.start(fit.axes, *old, marker="o", markersize=6, markeredgecolor=plots.GHOST)
        plots.handle(fit.axes, new[0], new[1], plots.DATA)
        fit.mark(J.best, **plots.BEST | {"linewidth": 2})
        plots.ellipses(contours.axes, J.best, J.hessian, rise)
        plots.optimum(contours.axes, *before.best, color=plots.GHOST, markersize=14)
        plots.optimum(contours.axes, *J.best)
        name_minimum(contours.axes, J.best)
        plots.name_point(contours.axes, before.best, "before", plots.GHOST)
        plots.note_if_outside(contours.axes, J.best, "the minimum has left the map", "lower left")
        return (
            f"With this example at x = {number(new[0])}, y = {number(new[1])}, the best line has "
            f"{problem.describe(J.best)}, and costs {number(J.lowest)}. "
            f"Unmoved: {problem.describe(before.best)}."
        )

    def carry(pointer: live.Pointer) -> dict[str, Any]:
        """A press picks up the nearest example, and a drag moves the one that is held."""
        held = pointer.values["example"] - 1
        at = np.array([pointer.x, pointer.y])
        if pointer.pressed:
            shown = examples.copy()
            shown[held] += pointer.values["dx"], pointer.values["dy"]
            offsets = (np.clip(shown, low, high) - at) / room
            held = int(np.hypot(*offsets.T).argmin())
        dx, dy = at - examples[held]
        return {"dx": dx, "dy": dy, "example": held + 1}

    name = problem.names[0]
    dx, dy = room
    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.8),
        drag={0: carry},
        alt="The examples with one moved, the best line before and after, and the new contour map.",
        dy=live.span_slider(
            f"change in {problem.target}", -0.391 * dy, -dy, dy, stops=400, colour=plots.DATA
        ),
        dx=live.span_slider(f"change in {name}", 0, -dx, dx, stops=200, colour=plots.DATA),
        example=live.slider(f"example, by {name}", problem.m, 1, problem.m),
    )


@live.follows_edits
def your_best_b(x: ArrayLike, y: ArrayLike, best_b: Function) -> live.Explorer:
    """The learner's best_b(x, y, w) for every w, which should trace the floor of the valley."""
    problem = Regression(x, y, features=1)
    best_b = Answer(best_b, EXERCISES["line_best_b"])
    x = problem.x
    y = problem.y
    ws = np.linspace(problem.low[0], problem.high[0], 13)
    J = problem.J
    floor = y.mean() - ws * x.mean()

    @compared(best_b, exercise=True)
    def draw(panels: list[Any], w: float) -> str:
        fit, contours = panels
        right = best_b.right(x, y, w)
        fit.mark_ghost((w, right))
        plots.ghost(contours.axes, ws, floor)
        plots.handle(contours.axes, w, right, plots.GHOST, "x")
        contours.name_minimum()
        b = best_b(x, y, w)
        theirs = best_b.over([(x, y, each) for each in ws], floor) if best_b.fault else floor
        plots.curve(contours.axes, ws, theirs, **plots.THIN)
        fit.residuals((w, b))
        contours.mark((w, b))
        return (
            f"For w = {number(w)} you give b = {number(b)}. The residuals average "
            f"{number(b - right) if best_b.fault else 0}, and the cost is {number(J([w, b]))}."
        )

    return live.Explorer(
        lambda figure: _fit_and_map(figure, problem, drag="x"),
        draw,
        drag={1: live.sets("w")},
        alt="A line with your b, and the track of your b for every w across the contour map.",
        w=live.span_slider("w", problem.place(0.367, 0)[0], ws[0], ws[-1], colour=plots.MODEL),
    )


@live.follows_edits
def your_search(x: ArrayLike, y: ArrayLike, search: Function) -> live.Explorer:
    """The point that the learner's search(x, y, ws, bs) picks from a grid over the map."""
    problem = Regression(x, y, features=1)
    search = Answer(search, EXERCISES["line_grid_search"], w=(), b=())

    @compared(search, exercise=True)
    def draw(panels: list[Any], values: int) -> str:
        fit, contours = panels
        ws, bs = np.linspace(problem.low, problem.high, values).T
        grid = np.dstack(np.meshgrid(ws, bs)).reshape(-1, 2)
        right = grid[problem.J(grid).argmin()]
        plots.dots(contours.axes, *grid.T, color=plots.INK, markersize=2.2)
        plots.current(contours.axes, *right, color=plots.GHOST, alpha=0.6, markersize=17, zorder=4)
        fit.mark_ghost(right)
        contours.name_minimum()
        point = np.array(search(problem.x, problem.y, ws, bs))
        fit.residuals(point)
        contours.mark(point)
        is_on_grid = (np.abs(grid - point) < 1e-9 * problem.widths).all(axis=1).any()
        if not is_on_grid:
            search.differs("Its pair is not on the grid.")
        elif problem.J(point) > problem.J(right) * (1 + 1e-9):
            search.differs("The grey pair is better.")
        excess = number(problem.J(point) - problem.J.lowest)
        sentence = f"From {len(grid)} lines you pick {problem.describe(point)}"
        return f"{sentence}, which costs {excess} more than the minimum."

    return live.Explorer(
        lambda figure: _fit_and_map(figure, problem),
        draw,
        alt="The line that your search picks, and the grid of candidates on the contour map.",
        values=live.slider("values of each parameter", 6, 2, 20),
    )


def _fit_and_map(figure: Figure, problem: Regression, drag: str = "") -> list[Any]:
    fit, contours = beside_large(figure)
    line = Fit(fit, problem, "The line and its residuals")
    return with_costs_drawn(problem, line, Map(contours, problem.widened(BROAD), drag=drag))
