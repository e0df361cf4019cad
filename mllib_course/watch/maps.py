"""The cost over two parameters, as a contour map."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mllib.inputs import Array
from mllib_course import plots
from mllib_course.watch.costs import Bowl, Cost
from mllib_course.watch.panels import Panel
from mllib_course.watch.problem import Problem

LARGE = (9, 4.2)  # inches: the most that fits a laptop's screen with controls and a caption
BROAD = 4 / 3  # width over height, for a map that shares its picture with one other panel
MAP_ROWS = 2000  # the log loss at each point of a map is estimated from at most this many
Height = Callable[[Array], Array]  # the cost at each of an array of points


class Survey(NamedTuple):
    """A cost measured over two of its parameters."""

    height: Height  # takes pairs of those two
    grid: Array  # evenly spaced pairs, of shape (k, k, 2)
    heights: Array  # the cost at each


class Slice(Panel):
    """Two of the parameters, with any others held at their best."""

    def __init__(self, axes: Axes, problem: Problem[Any], pair: tuple[int, int]) -> None:
        self.axes = axes
        self.problem = problem
        self.pair = list(pair)
        self.low, self.high = problem.low[self.pair], problem.high[self.pair]
        self.names = [self.names_for(problem)[j] for j in pair]

    @staticmethod
    def names_for(problem: Problem[Any]) -> list[str]:
        """Each parameter, and where there are several weights, the feature that each is for."""
        labels = list(problem.parameters)
        for j, name in enumerate(problem.names):
            if name.word and problem.n > 1:
                labels[j] += f" ({name.word})"
        return labels

    def survey(self, J: Cost, height: Height | None, points: int) -> Survey:
        """Measure `height`, or else J, on a grid with that many points along each side."""
        measure = height or J.sampled(MAP_ROWS)

        def at(places: Array) -> Array:
            whole = np.tile(J.best, (*places.shape[:-1], 1))
            whole[..., self.pair] = places
            return measure(whole)

        grid = np.dstack(np.meshgrid(*np.linspace(self.low, self.high, points).T))
        return Survey(at, grid, at(grid))

    def bottom(self, J: Cost, survey: Survey, is_learners: bool) -> Array:
        """The pair with the lowest cost. It is looked for on the grid if J cannot tell."""
        if J.has_minimum and not is_learners:
            return J.best[self.pair]
        return survey.grid.reshape(-1, 2)[np.nanargmin(survey.heights)]


class Map(Slice):
    """A contour map, with a star at the minimum.

    `drag` is the ways in which the model, or a descent's start, can be dragged: "x" or "xy".
    """

    def __init__(
        self,
        axes: Axes,
        problem: Problem[Any],
        title: str = "The cost J(w, b)",
        pair: Any = (0, 1),
        drag: str = "",
    ) -> None:
        super().__init__(axes, problem, pair)
        self._drag = drag
        self._minimum: Array | None = None
        xlim, ylim = zip(self.low, self.high, strict=True)
        across, up = (self.high - self.low) / problem.widths[self.pair]
        plots.frame(axes, title, *self.names, xlim=xlim, ylim=ylim, box_aspect=up / across)

    def draw_cost(self, J: Cost, height: Height | None = None) -> None:
        """`height` is for a cost that is not the right one."""
        if isinstance(J, Bowl) and not height:
            survey = self.survey(J, None, 2)  # ellipses need only the height of the corners
            hessian = J.hessian[np.ix_(self.pair, self.pair)]
            plots.ellipses(self.axes, J.best[self.pair], hessian, survey.heights.max() - J.lowest)
        else:
            survey = self.survey(J, height, 61 if self.problem.n == 1 else 41)
            plots.contours(self.axes, survey.grid[..., 0], survey.grid[..., 1], survey.heights)
        self._minimum = self.bottom(J, survey, is_learners=bool(height)) if J.has_minimum else None
        if self._minimum is not None:
            plots.optimum(self.axes, *self._minimum)

    def name_minimum(self) -> None:
        """This belongs in each frame, so that the name can keep clear of what moves."""
        if self._minimum is not None:
            name_minimum(self.axes, self._minimum)

    def mark(self, point: Any) -> None:
        x, y = np.asarray(point)[self.pair]
        if self._drag:
            plots.handle(self.axes, x, y, ways=self._drag)
        else:
            plots.current(self.axes, x, y)
        plots.note_if_outside(self.axes, (x, y), "off the map", "lower left")
        self.name_minimum()

    def show(self, ks: Any, path: Array, costs: Any) -> None:
        show_path(self.axes, path[:, self.pair], self._drag)
        self.name_minimum()

    def ghost(self, ks: Any, path: Array, costs: Any) -> None:
        plots.ghost(self.axes, *nearby(self.axes, path[:, self.pair]).T)
        show_start(self.axes, path[0, self.pair], self._drag)
        self.name_minimum()


def around_large(figure: Figure, shares: tuple[float, float] = (1, 2.15)) -> list[Axes]:
    """A small panel, a large one to its right, and another small one under the first."""
    figure.set_size_inches(LARGE)
    layout: Any = [["upper", "large"], ["lower", "large"]]
    panels = figure.subplot_mosaic(layout, width_ratios=shares)
    return [panels["upper"], panels["large"], panels["lower"]]


def beside_large(figure: Figure) -> list[Axes]:
    """A panel, and a large one to its right that suits a map of the shape `BROAD`."""
    figure.set_size_inches(9, 4)
    return list(figure.subplots(1, 2, width_ratios=(1, 1.4)))


def in_a_row(figure: Figure) -> list[Axes]:
    """Three panels, with room for a large square map in the middle."""
    figure.set_size_inches(9, 3.7)
    return list(figure.subplots(1, 3, width_ratios=(1.55, 2, 1)))


def show_path(axes: Axes, path: Array, drag: str = "") -> None:
    """A path of shape (k, 2) on a contour map, with its two ends, and a word if it has left."""
    plots.path(axes, *nearby(axes, path).T)
    show_start(axes, path[0], drag)
    plots.current(axes, *path[-1])
    plots.note_if_outside(axes, path[-1], "off the map", "lower left")


def show_start(axes: Axes, point: Any, drag: str = "") -> None:
    """Where descent begins, with a handle if it can be dragged."""
    if drag:
        plots.handle(axes, point[0], point[1], plots.PATH, drag)
    else:
        plots.start(axes, *point)
    plots.name_point(axes, point, "start", plots.PATH, gap=14 if drag else 8)


def name_minimum(axes: Axes, point: Any) -> None:
    plots.name_point(axes, point, "minimum", plots.OPTIMUM)


def nearby(axes: Axes, path: Array) -> Array:
    """The path, with gaps for steps from far outside, which would only scribble over the map."""
    centre = axes.viewLim.get_points().mean(axis=0)
    is_near = np.abs((path - centre) / axes.viewLim.size).max(axis=1) < 2
    follows_near = np.append(True, is_near[:-1])
    return np.where((is_near | follows_near)[:, None], path, np.nan)
