"""The panels that show the cost as a curve: against w, and step by step."""

import functools
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, NullLocator

from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.plots.marks import tick
from mllib_course.watch.answers import Answer
from mllib_course.watch.costs import Cost
from mllib_course.watch.maps import name_minimum
from mllib_course.watch.panels import Panel, around
from mllib_course.watch.problem import Problem
from mllib_course.words import number, round_step

EXCESS = "J − lowest J"  # an axis label


class Parabola:
    """The cost against w for one feature, tall enough for any b in `bs`."""

    def __init__(
        self, axes: Axes, problem: Problem[Any], title: str, span: Any, bs: Any = (0,)
    ) -> None:
        self.axes = axes
        self.problem = problem
        self.ws = np.linspace(span[0], span[1], 41)
        top = 1.05 * max(self._right_costs(self.ws, b).max() for b in bs)
        plots.frame(axes, title, "w", "cost J", xlim=around(self.ws, 0.03), ylim=(0, top or 1))
        self._curve = functools.lru_cache(1)(self._learners_costs)  # moving w needs no new curve

    @staticmethod
    def slider(problem: Problem[Any], share: float, stops: int) -> tuple[Any, tuple[float, float]]:
        """A slider for w, and its two ends. It starts at `share` of the way from 0.

        The w of the best line through the origin is in its middle.
        """
        size = problem.sizes[0] or 1
        best = np.mean(problem.x * problem.y) / size**2
        reach = max(2 * abs(best), problem.spread / size / 10)
        step = round_step(reach, 10)
        end = np.copysign(step * round(reach / step), best)
        start = problem.in_view(np.array([share * end, 0]), np.array([best, 0]))[0]
        low, high = sorted([0, float(end)])
        return live.span_slider("w", start, low, high, stops, colour=plots.MODEL), (low, high)

    def plot(self, cost: Answer, ws: Array | None = None) -> float:
        """Draw the learner's curve for b = 0, and star the best of `ws`, which is returned."""
        self.ws = np.linspace(self.ws[0], self.ws[-1], 501) if ws is None else ws
        costs = self._learners_costs(cost, 0)
        plots.curve(self.axes, self.ws, costs, zorder=2, **plots.THIN)
        plots.optimum(self.axes, self.ws[costs.argmin()], costs.min())
        self.axes.set_ylim(min(costs.min(), 0), 1.08 * costs.max() or 1)
        self._minimum = self.ws[costs.argmin()], costs.min()
        return self._minimum[0]

    def mark(self, w: float, cost: float) -> None:
        """After `plot`: the current w, with its handle."""
        plots.handle(self.axes, w, cost, ways="x")
        name_minimum(self.axes, self._minimum)

    def beside_ghost(self, cost: Answer, w: float, b: float) -> str:
        """The learner's curve over the right one, with a dot at w, and a sentence for it."""
        right = float(self.problem.J([w, b]))
        plots.ghost(self.axes, self.ws, self._right_costs(self.ws, b))
        plots.handle(self.axes, w, right, plots.GHOST, "x")
        here = cost(*self.problem.arguments(np.array([w, b])))
        plots.curve(self.axes, self.ws, self._curve(cost, b), **plots.THIN)
        plots.handle(self.axes, w, here, ways="x")
        plots.note_if_outside(self.axes, (w, here), "your cost is off the chart")
        if number(here) == number(right):
            return f"Here you give {number(here)}."
        return f"Here you give {number(here)}, and the right cost is {number(right)}."

    def _right_costs(self, ws: Array, b: float) -> Array:
        return self.problem.J(np.column_stack([ws, np.full_like(ws, b)]))

    def _learners_costs(self, cost: Answer, b: float) -> Array:
        cases = [self.problem.arguments(np.array([w, b])) for w in self.ws]
        return cost.over(cases, self._right_costs(self.ws, b))


class Curve(Panel):
    """The cost at each step, on ordinary axes."""

    corner = "upper right"  # for the note that a curve has left
    first_step = 0

    def __init__(
        self,
        axes: Axes,
        steps: float,
        top: float,
        title: str = "The cost curve",
        factor: float = 1,  # the costs shown are this many times the course's
    ) -> None:
        self.axes = axes
        self.factor = factor
        self.lowest = 0.0
        xlim = (-0.03 * steps, 1.03 * steps)
        plots.frame(axes, title, "step", "cost J", xlim=xlim, ylim=(0, top or 1))

    def use_log_steps(self, steps: float) -> None:
        self.first_step = 1  # a log axis has no 0
        plots.frame(self.axes, xscale="log", xlim=(0.8, 1.2 * steps))

    def draw_cost(self, J: Cost) -> None:
        self.lowest = self.factor * J.lowest
        axes = self.axes
        bottom, top = axes.get_ylim()
        if bottom == 0 and self.lowest < 0.16 * top:  # make room for the label
            axes.set_yticks([at for at in axes.get_yticks() if 0 <= at <= top])
            axes.set_ylim(-0.16 * top, top)
        self._draw_goal(self.lowest, "lowest possible")

    def heights(self, costs: Any) -> Any:
        """Where these costs are on the upright axis."""
        return costs

    def trace(self, ks: Array, costs: Array, **look: Any) -> tuple[float, float]:
        """Draw a curve, and return where it ends."""
        heights = self.heights(costs)
        look = {"color": plots.PATH, "linewidth": 1.8, "zorder": 2} | look
        shown = ks >= self.first_step
        plots.curve(self.axes, ks[shown], heights[shown], **look)
        return max(ks[-1], self.first_step), heights[-1]

    def show(self, ks: Array, path: Any, costs: Array, **look: Any) -> None:
        end = self.trace(ks, costs, **look)
        plots.current(self.axes, *end)
        plots.note_if_outside(self.axes, end, corner=self.corner)

    def ghost(self, ks: Array, path: Any, costs: Array) -> None:
        self.trace(ks, costs, **plots.GHOSTLY)

    def _draw_goal(self, height: float, label: str) -> None:
        """A dashed line, with its label underneath."""
        axes = self.axes
        plots.curve(axes, axes.get_xlim(), [height] * 2, zorder=1.5, **plots.BEST)
        look: dict[str, Any] = {"xycoords": axes.get_yaxis_transform(), "size": 8.5}
        look |= {"ha": "right", "va": "top", "color": plots.OPTIMUM}
        axes.annotate(label, (0.98, height), (0, -6), textcoords="offset points", **look)


class LogCurve(Curve):
    """How far the cost is above the lowest, on a log scale, so that late progress still shows.

    Below its smallest power of ten the scale turns into an ordinary one, so it can reach 0.
    """

    POWERS = 6  # of ten, on the scale
    HEADROOM = 20  # the scale reaches this many times `top`, so that a rising cost shows

    def __init__(
        self,
        axes: Axes,
        steps: float,
        top: float,
        title: str = "Cost curve (log)",
        factor: float = 1,
    ) -> None:
        super().__init__(axes, steps, top, title, factor)
        ceiling = self.HEADROOM * (top or 1)
        highest = np.floor(np.log10(ceiling / 2))
        ticks = 10 ** (highest - np.arange(self.POWERS))
        axes.set_ylabel(EXCESS)
        axes.set_yscale("asinh", linear_width=ticks[-1] / 4)
        # Not set_yticks, which would make an artist of each tick.
        axes.yaxis.set_major_locator(FixedLocator([0, *ticks]))
        axes.yaxis.set_major_formatter(lambda value, _: tick(value))
        axes.yaxis.set_minor_locator(NullLocator())
        axes.set(ylim=(-3.5 * ticks[-1], ceiling))

    def draw_cost(self, J: Cost) -> None:
        """With no minimum, the lowest is the cost that descent gets ever nearer to."""
        self.lowest = self.factor * J.lowest
        self._draw_goal(0, "lowest possible" if J.has_minimum else "there is no minimum")

    def heights(self, costs: Any) -> Any:
        return costs - self.lowest


class Race(Curve):
    """The cost above the lowest on log axes, with a line at `finish`, which counts as arriving."""

    def __init__(
        self,
        axes: Axes,
        steps: float,
        top: float,
        title: str,
        finish: float,
        label: str = "finish",
    ) -> None:
        super().__init__(axes, steps, top, title)
        self.finish = finish
        self._label = label
        self.use_log_steps(steps)
        axes.set_ylim(finish / 10, top or 1)
        plots.frame(axes, yscale="log", ylabel=EXCESS)

    def draw_cost(self, J: Cost) -> None:
        self.lowest = J.lowest
        self._draw_goal(self.finish, self._label)

    def heights(self, costs: Any) -> Any:
        """A curve stops falling at the bottom of the panel."""
        return np.maximum(costs - self.lowest, self.finish / 10)
