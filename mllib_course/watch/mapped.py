"""`features=`: a model of made features, drawn over the raw columns that they come from."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mllib import inputs, logistic
from mllib.inputs import Array
from mllib_course import learner, plots
from mllib_course.watch import roles
from mllib_course.watch.given import as_given
from mllib_course.watch.panels import Boundary, Fit, Plane, around
from mllib_course.watch.problem import Problem

CURVE_POINTS = 200
PLANE_POINTS = 70  # along each side
BEST_LOOK: dict[str, Any] = plots.BEST | {"linewidth": 1.6, "zorder": 2.5}


class FeatureMap:
    """A function of the whole of X, or of each of its columns, as in map_feature(x1, x2)."""

    def __init__(self, function: Callable[..., Any], raw: Array) -> None:
        self._guard = learner.Function(function)
        self._raw = raw
        self._n = np.size(raw[0])
        every = roles.parameters_of(function, "features")
        variable = (every[0].VAR_POSITIONAL, every[0].VAR_KEYWORD) if every else ()
        names = [p.name for p in every if p.default is p.empty and p.kind not in variable]
        has_degree = any(re.fullmatch(r"deg\w*|order|power|[dknp]", name) for name in names[1:])
        if has_degree or len(names) not in (0, 1, self._n):
            raise ValueError(
                f"features takes ({', '.join(names)}), but should take only X, or each of its "
                "columns. Fill in the rest, as in features=lambda X: polynomial(X, 6)."
            )
        self._takes_columns = len(names) > 1
        self.X = self._mapped(raw)

    def of_other_rows(self, rows: Array) -> Array:
        """The features of rows that are not examples, such as those of a grid."""
        m = len(self._raw)
        both = np.vstack([np.reshape(self._raw, (m, -1)), rows])
        both = both.reshape(-1, *self._raw.shape[1:]).view(type(self._raw))
        mapped = np.asarray(self._mapped(both, may_have_gaps=True), float)
        if not np.allclose(mapped[:m], self.X, 1e-5, 1e-12):
            raise ValueError(
                "features must map each row by itself, but its answer for one row depends on the "
                "others. To scale the features, leave that out and pass scaling='z-score'."
            )
        return mapped[m:].reshape(len(rows), -1)

    def _mapped(self, raw: Array, may_have_gaps: bool = False) -> Array:
        arguments = list(np.array(raw).T) if self._takes_columns else [raw.copy()]
        answer = self._guard.guarding(lambda: self._guard.function(*arguments), arguments)
        if may_have_gaps:  # such as the log of a negative number, at the edge of the picture
            mapped = np.asarray(answer, float)
        else:
            mapped = as_given(answer, "What features returns")
        if mapped.ndim not in (1, 2) or len(mapped) != len(raw):
            raise ValueError(
                f"features was given {len(raw):,} rows and returned shape {mapped.shape}. "
                "It should return a row for each row."
            )
        return mapped


class Mapped:
    """The raw data, the places at which a model is drawn over it, and the features at each."""

    def __init__(self, raw: Problem[Any], features_of: Callable[[Array], Array]) -> None:
        self.raw = raw
        if raw.n == 1:
            self.xs = np.linspace(*around(raw.x, 0.04), CURVE_POINTS)
            self.features = features_of(self.xs[:, None])
        else:
            self.plane = Plane(raw.X, (PLANE_POINTS, PLANE_POINTS))
            self.features = features_of(self.plane.grid)

    @staticmethod
    def can_show(X: Any, is_logistic: bool) -> bool:
        n = inputs.examples(X)[0].size
        return n == 1 or (n == 2 and is_logistic)

    def panel(self, axes: Axes) -> "CurvedFit | CurvedBoundary":
        if self.raw.n == 1:
            return CurvedFit(axes, self)
        return CurvedBoundary(axes, self, "The boundary\n(dashes: at the minimum)")

    def z(self, point: Array) -> Array:
        return self.features @ point[:-1] + point[-1]


class CurvedFit(Fit):
    def __init__(self, axes: Axes, mapped: Mapped) -> None:
        super().__init__(
            axes, mapped.raw, "The fit\n(dashes: at the minimum)", xlim=mapped.xs[[0, -1]]
        )
        self._mapped = mapped

    def mark(self, point: Any, **look: Any) -> None:
        z = self._mapped.z(point)
        f = logistic.sigmoid(z) if self.problem.model is logistic else z
        bottom, top = self.axes.get_ylim()
        room = 100 * (top - bottom)  # dashes far out of view would still have to be counted
        plots.curve(self.axes, self._mapped.xs, f.clip(bottom - room, top + room), **look)
        if not look and self.problem.model is logistic:
            self.shade(self._mapped.xs, z)
        if not look and not ((bottom <= f) & (f <= top)).any():
            plots.note(self.axes, "the curve is out of view", "upper left")

    def mark_best(self, point: Array) -> None:
        self.mark(point, **BEST_LOOK)


class CurvedBoundary(Boundary):
    def __init__(self, axes: Axes, mapped: Mapped, title: str) -> None:
        super().__init__(axes, mapped.raw, title)
        self.plane = mapped.plane
        self._mapped = mapped

    def z(self, point: Array) -> Array:
        return self._mapped.z(point)

    def mark_best(self, point: Array) -> None:
        plots.curve(self.axes, *self.plane.tracer(self.z(point)).lines(0), **BEST_LOOK)
