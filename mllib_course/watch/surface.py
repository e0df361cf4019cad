"""The cost in three dimensions, and the means to turn it."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.plots.relief import SCREEN, Relief, View
from mllib_course.watch.costs import Cost
from mllib_course.watch.maps import Height, Slice, name_minimum, show_start
from mllib_course.watch.problem import Problem

DEGREES = np.array([50, 80])  # of turn and of tilt, for a drag of one unit on the panel
Angles = tuple[float | None, float | None]  # turn and tilt, with None for whatever suits the shape


class Surface(Slice):
    """The cost over two parameters as a 3-D surface, seen from `angles`."""

    def __init__(
        self, axes: Axes, problem: Problem[Any], pair: Any = (0, 1), title: str = "The cost surface"
    ) -> None:
        super().__init__(axes, problem, pair)
        self.angles: Angles = None, None
        # The floor is square, even if the map is wide.
        middle, widths = (self.low + self.high) / 2, problem.widths[self.pair]
        self.low, self.high = middle - widths / 2, middle + widths / 2
        across, up = SCREEN
        axes.set(xlim=(-across, across), ylim=(-up, up), title=title)
        axes.set_axis_off()
        grip = (0.92 * across, 0.84 * up)
        plots.handle(axes, *grip, plots.GHOST)
        below: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "va": "top"}
        axes.annotate("turn", grip, (0, -14), size=9, color=plots.GHOST, weight="bold", **below)
        # A turning edge has room only for a symbol, so the features' names go underneath.
        self._symbols = [problem.parameters[j] for j in self.pair]
        if self.names != self._symbols:
            key = " and ".join(self.names)
            axes.text(0, -up, key, ha="center", va="bottom", size=8.5, parse_math=False)
        self._J: Cost | None = None

    def draw_cost(self, J: Cost, height: Height | None = None) -> None:
        if self._J is not J:
            survey = self.survey(J, height, 61 if height else 15)
            self._J = J
            self._height = survey.height
            self._bottom = self.bottom(J, survey, is_learners=bool(height))
            self._lowest = self._height(self._bottom)
            hessian = J.hessian[np.ix_(self.pair, self.pair)]
            self.relief = Relief(self._height, self.low, self.high, self._bottom, hessian)
        self.relief.draw(self.axes, self.view, [*self._symbols, "cost J"])
        if J.has_minimum:
            plots.optimum(self.axes, *self.project(self._bottom, [self._lowest]))

    @property
    def view(self) -> View:
        return self.view_from(*self.angles)

    def view_from(self, turn: float | None, tilt: float | None) -> View:
        best_turn, best_tilt = self.relief.best_view
        return best_turn if turn is None else turn, best_tilt if tilt is None else tilt

    def project(self, places: Any, heights: Any) -> Array:
        return self.relief.project(places, heights, self.view)

    def pin(self, point: Array, cost: float) -> None:
        """One model, with a dotted line down to the floor."""
        ends = self.project([point, point], [self.relief.floor, cost])
        plots.curve(self.axes, *ends, linestyle=":", linewidth=1.2)
        plots.current(self.axes, *ends[:, 1])
        if np.isnan(ends).any():
            plots.note(self.axes, "above the rim", "upper left")

    def show(self, ks: Array, path: Array, costs: Array) -> None:
        places, heights = self._lifted(path, costs)
        xs, ys = self.project(places, heights)
        plots.path(self.axes, xs, ys)
        show_start(self.axes, (xs[0], ys[0]))
        self.pin(places[-1], heights[-1])
        if self._J and self._J.has_minimum:
            name_minimum(self.axes, self.project(self._bottom, [self._lowest])[:, 0])

    def ghost(self, ks: Array, path: Array, costs: Array) -> None:
        plots.ghost(self.axes, *self.project(*self._lifted(path, costs)))

    def _lifted(self, path: Array, costs: Array) -> tuple[Array, Array]:
        """Each point's place on the floor, and its height on the surface."""
        places = path[:, self.pair]
        if self.problem.n == 1:
            return places, costs
        # With more parameters the path is not in this slice, so its shadow there is drawn.
        return places, self._height(places)


class Turntable:
    """Turns a Surface, which is second in the list of panels, by dragging and by the arrow keys.

    `height()` gives the learner's cost if that is to be drawn in place of the right one.
    """

    surface: Surface

    def __init__(
        self, problem: Problem[Any], height: Callable[[], Height | None] = lambda: None
    ) -> None:
        self._problem = problem
        self._height = height
        self._grip = np.zeros(2)  # during a drag, the view if the pointer were at the origin

    def options(self) -> dict[str, Any]:
        """The keywords that an Explorer needs for it."""
        return {"scenery": self.scenery, "arrows": self.arrows, **self.controls()}

    @staticmethod
    def controls() -> dict[str, live.State]:
        return {"turn": live.State(None), "tilt": live.State(None)}

    def scenery(self, panels: list[Any], turn: float | None, tilt: float | None) -> None:
        self.surface = panels[1]
        self.surface.angles = turn, tilt
        self.surface.draw_cost(self._problem.J, self._height())

    def drag(self, pointer: live.Pointer) -> dict[str, float]:
        moved = DEGREES * np.array([pointer.x, -pointer.y])
        if pointer.pressed:
            self._grip = self._view(pointer.values) - moved
        return _turned(*(self._grip + moved).tolist())

    def arrows(self, right: int, up: int, values: Mapping[str, Any]) -> dict[str, float]:
        turn, tilt = self._view(values)
        return _turned(turn + 5 * right, tilt + 5 * up)

    def _view(self, values: Mapping[str, Any]) -> View:
        return self.surface.view_from(values["turn"], values["tilt"])


def _turned(turn: float, tilt: float) -> dict[str, float]:
    return {"turn": round((turn + 180) % 360 - 180, 1), "tilt": round(min(max(tilt, 0), 90), 1)}
