"""The panels that show a model on its data. Each draws its own backdrop when it is made."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mllib.inputs import Array
from mllib_course import plots
from mllib_course.watch.costs import Cost
from mllib_course.watch.problem import Classification, Problem

STILL_DOTS, MOVING_DOTS = 3000, 400  # more would add only to the time
CROWD = 600  # with more dots than this, each is drawn small
SHADING = "f: 0 to 1"  # in a legend, beside the scale of shades
RIMMED: dict[str, Any] = {"alpha": 1, "markeredgecolor": "white", "markeredgewidth": 0.6}
GHOST_DOTS: dict[str, Any] = {"color": plots.GHOST, "markersize": 9, "alpha": 0.45, "zorder": 1.8}


class Panel:
    """One part of a picture, which can show a model or a descent, each in its own way.

    A "ghost" is the right answer, drawn in grey behind the learner's.
    """

    axes: Axes

    def draw_cost(self, J: Cost) -> None:
        """Draw whatever depends on the cost, and so on lambda."""

    def mark(self, point: Any) -> None:
        """One model, as the current one."""

    def mark_ghost(self, point: Any) -> None:
        """One model, as the right answer."""

    def show(self, ks: Array, path: Array, costs: Array) -> None:
        """A descent so far. `path` has a row for each of the steps `ks`, as `costs` has a cost."""
        self.mark(path[-1])

    def ghost(self, ks: Array, path: Array, costs: Array) -> None:
        """The right descent so far."""
        self.mark_ghost(path[-1])


class Examples:
    """Examples of two classes, in a panel that a model may shade."""

    def __init__(
        self, axes: Axes, x1: Array, x2: Array, y: Array, names: Sequence[str], shading: str = ""
    ) -> None:
        self.axes = axes
        self.points = np.column_stack([x1, x2])
        self.y = y
        plots.classes(axes, x1, x2, y, names, **class_look(len(y)))
        plots.legend(axes, shading=shading)

    def shade(self, z: plots.Tracer) -> None:
        plots.shade(self.axes, z)
        # A frame lies on top of the backdrop, so its shading would tint the examples.
        if len(self.y) <= CROWD:
            class_dots(self.axes, self.points, self.y)


class Fit(Panel):
    """One feature against the target, with the model's line or curve."""

    def __init__(
        self, axes: Axes, problem: Problem[Any], title: str = "The fit", **view: Any
    ) -> None:
        self.axes, self.problem = axes, problem
        rows = problem.sample(STILL_DOTS)
        target = problem.target
        x, y = problem.x[rows], problem.y[rows]
        defaults: dict[str, Any]
        if isinstance(problem, Classification):
            plots.level(axes, 0.5, color=plots.GHOST, linestyle=":")
            self.examples = Examples(axes, x, y, y, target.classes)
            defaults = {
                "xlim": around(problem.x, 0.12),
                "ylim": (-0.08, 1.08),
                "yticks": (0, 0.5, 1),
            }
            defaults["ylabel"] = "label y, and f"
        else:
            plots.data(axes, x, y, **crowded(len(rows)))
            defaults = {"xlim": from_zero(problem.x), "ylim": from_zero(problem.y)}
            defaults["ylabel"] = target.label
        plots.frame(axes, title=title, **{"xlabel": problem.names[0].label} | defaults | view)
        self.xs = np.linspace(*axes.get_xlim(), 160 if isinstance(problem, Classification) else 2)

    def mark(self, point: Any, **look: Any) -> None:
        f = self.problem.predict(np.asarray(point), self.xs[:, None])
        plots.curve(self.axes, self.xs, f, **look)
        bottom, top = self.axes.get_ylim()
        is_current = not look  # any other model is drawn with a look of its own
        if is_current and isinstance(self.problem, Classification):
            self.shade(self.xs, point[0] * self.xs + point[1])
        is_in_view = f.max() >= bottom and f.min() <= top
        if is_current and not is_in_view:
            plots.note(self.axes, "the line is out of view", "upper left")

    def shade(self, xs: Array, z: Array) -> None:
        """For classes: shade the panel by the probability at each x."""
        self.examples.shade(plots.Tracer(xs, self.axes.get_ylim(), [z, z]))

    def mark_ghost(self, point: Any) -> None:
        self.mark(point, **plots.GHOSTLY)

    def residuals(self, point: Any) -> None:
        """The model, with a stroke from it to each example."""
        rows = self.problem.sample(MOVING_DOTS)
        X, y = self.problem.X[rows], self.problem.y[rows]
        plots.segments(self.axes, X[:, 0], y, X[:, 0], self.problem.predict(np.asarray(point), X))
        self.mark(point)


class Match(Panel):
    """Any number of features: each prediction against the truth."""

    def __init__(
        self, axes: Axes, problem: Problem[Any], title: str = "Predicted against actual"
    ) -> None:
        self.axes = axes
        self.problem = problem
        self.rows = problem.sample(MOVING_DOTS)
        self.X = problem.X[self.rows]
        self.truth = problem.y[self.rows]
        target = problem.target
        view: dict[str, Any]
        if isinstance(problem, Classification):
            jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(self.rows))
            self.truth = self.truth + jitter
            axes.set_xticks((0, 1), target.classes, parse_math=False)
            plots.level(axes, 0.5, color=plots.GHOST, linestyle=":")
            view = {"xlim": (-0.5, 1.5), "ylim": (-0.05, 1.05), "ylabel": "predicted probability f"}
            view["xlabel"] = "actual class"
            fs = np.linspace(view["ylim"][0], view["ylim"][1], 200)
            plots.shade(axes, plots.Tracer(view["xlim"], fs, np.outer(logit(fs), (1, 1))))
        else:
            ends = around(np.array(from_zero(problem.y)), 0.1)
            plots.curve(axes, ends, ends, **plots.BEST)
            plots.note(axes, "above the dashes: too high", "upper left", color="0.4")
            view = {"xlim": ends, "ylim": ends, "ylabel": target.with_unit("predicted f")}
        plots.frame(axes, title=title, **{"xlabel": f"actual {target.label}"} | view)

    def mark(self, point: Any) -> None:
        self.place(self.problem.predict(point, self.X))

    def mark_ghost(self, point: Any) -> None:
        plots.dots(self.axes, self.truth, self.problem.predict(point, self.X), **GHOST_DOTS)

    def place(self, predicted: Array) -> None:
        """A dot for each of `rows`, at these heights."""
        if isinstance(self.problem, Classification):
            class_dots(
                self.axes, np.column_stack([self.truth, predicted]), self.problem.y[self.rows]
            )
        else:
            look = {"alpha": 0.8, "zorder": 3} | crowded(len(predicted))
            plots.dots(self.axes, self.truth, predicted, **look)
        plots.note_strays(self.axes, (self.truth, predicted), "lower right")


class Plane:
    """A grid over two features. A classifier is drawn from its z at each row of `grid`."""

    def __init__(self, X: Array, shape: tuple[int, int] = (2, 2)) -> None:
        self.low, self.high = np.transpose([around(column, 0.07) for column in X.T])
        self.mesh = np.meshgrid(*map(np.linspace, self.low, self.high, shape))
        self.grid = np.column_stack([part.ravel() for part in self.mesh])

    def frame(self, axes: Axes, labels: Sequence[str], title: str, **view: Any) -> Axes:
        xlim, ylim = zip(self.low, self.high, strict=True)
        return plots.frame(axes, title, *labels, **view, xlim=xlim, ylim=ylim)

    def tracer(self, z: Array) -> plots.Tracer:
        return plots.Tracer(self.mesh[0], self.mesh[1], z.reshape(self.mesh[0].shape))


class Boundary(Panel):
    """Two features and two classes, with the straight boundary between them."""

    def __init__(
        self, axes: Axes, problem: Problem[Any], title: str = "The boundary", shading: str = SHADING
    ) -> None:
        self.axes = axes
        self.plane = Plane(problem.X)
        rows = problem.sample(STILL_DOTS)
        x1, x2 = problem.X[rows].T
        self.examples = Examples(axes, x1, x2, problem.y[rows], problem.target.classes, shading)
        self.plane.frame(axes, [name.label for name in problem.names], title)

    def z(self, point: Array) -> Array:
        """The model's z at each place on the plane's grid."""
        return self.plane.grid @ point[:-1] + point[-1]

    def mark(self, point: Any) -> None:
        z = self.z(point)
        tracer = self.plane.tracer(z)
        self.examples.shade(tracer)
        plots.curve(self.axes, *tracer.lines(0))
        if point[:-1].any() and (np.nanmin(z) > 0 or np.nanmax(z) < 0):
            plots.note(self.axes, "the boundary is out of view", "upper left")

    def mark_ghost(self, point: Any) -> None:
        plots.ghost(self.axes, *self.plane.tracer(self.z(point)).lines(0))


def logit(f: ArrayLike) -> Array:
    """The z whose sigmoid is f. It is large, but finite, for an f of 0 or 1."""
    within = np.clip(f, 1e-9, 1 - 1e-9)
    return np.log(within / (1 - within))


def class_look(count: int) -> dict[str, Any]:
    """The look for that many examples of classes. A rim sets each apart from the shading."""
    if count > CROWD:
        return crowded(count)
    if count < 10:
        return RIMMED | {"markersize": 9}
    return RIMMED | {"markersize": 7 if count <= 150 else 5.5}


def class_dots(axes: Axes, points: Array, y: Array, **look: Any) -> None:
    """Examples of two classes, drawn in a frame."""
    for k in (0, 1):
        defaults = plots.CLASSES[k] | class_look(len(y)) | {"zorder": 3.5}
        plots.dots(axes, *points[y == k].T, **defaults | look)


def around(values: Array, margin: float = 0.08) -> tuple[float, float]:
    """Limits that hold the values, with that share of their range to spare at each end."""
    low = float(values.min())
    high = float(values.max())
    room = margin * (high - low) or abs(low) / 2 or 1
    return low - room, high + room


def from_zero(values: Array) -> tuple[float, float]:
    """Limits that start at zero, unless that would squeeze the values into a corner."""
    low = float(values.min())
    high = float(values.max())
    if low == high or max(low, -high) > 1.5 * (high - low):
        return around(values)
    return 1.08 * min(low, 0), 1.08 * max(high, 0)


def crowded(count: int) -> dict[str, Any]:
    """The look for that many dots: the more there are, the smaller."""
    if count < 10:
        return {"markersize": 8}
    return {"markersize": 4.5 if count <= CROWD else 2.5}


def some(rows: Array, most: int = STILL_DOTS) -> Array:
    """At most that many rows, from all through the table."""
    return rows[:: 1 + len(rows) // (most + 1)]
