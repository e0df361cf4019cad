"""Data and a model, with every range that a picture needs worked out from them, in any units."""

import copy
import functools
from collections.abc import Callable, Sequence
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mllib import inputs, linear, logistic, scaling
from mllib.inputs import Array
from mllib.numerics.verdict import Judge
from mllib_course import live, plots
from mllib_course.watch.answers import Answer
from mllib_course.watch.costs import Bowl, Cost, LogLoss
from mllib_course.watch.names import name_of, names_of, symbols
from mllib_course.words import number, round_step, rounded

ARRIVED = 0.01  # of the map's width: closer than this, the dot covers the star
LARGEST = 1e30  # data larger than this, or smaller than 1 / this, would overflow a diverging cost
WIDE = 1.5  # the width of a wide map, as a multiple of its height
WEIGHTS_LISTED = 4  # a caption lists this many at most
SomeCost = TypeVar("SomeCost", bound=Cost)


class Problem(Generic[SomeCost]):
    """The data X and y, their cost J, and the part of parameter space that pictures show.

    That part is "the map". It runs from `low` to `high` in each parameter, and holds both the
    minimum and the origin. A "point" on it is an array (w₁, ..., wₙ, b).
    """

    model: Any  # the module `linear` or `logistic`
    make_cost: Any
    ROOM: float  # how far the map reaches, as a multiple of the largest parameter
    _scaler: scaling.Scaler | None = None

    def __init__(
        self, X: Any, y: Any, features: int = 0, flat: bool | None = None, lambda_: float = 0
    ) -> None:
        """`features`, unless it is 0, is how many columns X must have.

        `given` is X in the shape that the learner's functions take. With one feature that is (m,)
        if `flat` is true, (m, 1) if it is false, and otherwise the shape in which X came.
        """
        self.given = inputs.examples(X, features)
        self.X = self.given.reshape(len(self.given), -1)
        self.x = self.X[:, 0]
        self.m, self.n = self.X.shape
        read_y = inputs.labels if self.model is logistic else inputs.targets
        self.y = read_y(y, self.X)
        if flat is not None:
            self.given = self.x if flat else self.X
        _check_drawable(self.X, self.y)

        self.names = names_of(X)
        self.target = name_of(y, "y")
        self.parameters = [*symbols("w", self.n), "b"]
        self.J: SomeCost = self.make_cost(self.X, self.y, lambda_)
        self.lambda_ = lambda_
        # How much a prediction typically varies. For classes, it is how much z does.
        self.spread = 1.0
        if self.model is not logistic:
            self.spread = float(self.y.std() or np.abs(self.y).max() or 1)
        # The typical size of what each parameter multiplies: a column of X, or 1 for b.
        self.sizes = np.append(np.sqrt((self.X**2).mean(axis=0)), 1)

        self.low, self.widths = self._map_extent()
        self.high = self.low + self.widths
        self.notches = self._slider_steps()
        # Up one side of the valley, so that descent shows both its plunge and its crawl.
        self.start = self.place(*[1 / 12] * self.n, 3 / 4)

    def _map_extent(self) -> tuple[Array, Array]:
        """The map's lowest value and its width in each parameter, both in round numbers."""
        # With one feature the map is square, so that steps cross the contours at right angles,
        # unless x is so far from 1 that w needs an axis of its own size.
        powers = np.log10(np.where(self.sizes > 0, self.sizes, 1))
        units = 10.0 ** -(powers.round() if self.n == 1 else powers)

        # The map is centred on the minimum, and must reach the origin and the first step from it.
        origin = np.zeros(self.n + 1)
        first_step = self.J.path(0, self.J.limit / 2, 1)[1]
        offsets = np.array([origin, first_step]) - self.J.best
        distances = np.maximum(np.abs(offsets / units).max(axis=0), self.spread / 2)
        shared = distances[:-1].max() if self.n > 1 else distances.max()
        reaches = self.ROOM * np.maximum(distances, shared) * units

        round_steps = np.array([round_step(reach, 5) for reach in reaches])
        widths = 2 * round_steps * np.ceil(reaches / round_steps)
        centre = round_steps * np.round(self.J.best / round_steps)
        return centre - widths / 2, widths

    def _slider_steps(self) -> Array:
        """For each parameter, a round step that moves the predictions only a little."""
        small_moves = self.spread / (self.sizes + 1e-300) / 10
        steps = small_moves.clip(self.widths / 2000, self.widths / 100)
        return np.array([round_step(step, 1) for step in steps])

    def penalised(self, lambda_: float) -> Self:
        """The same data and map with another cost."""
        other = copy.copy(self)
        other.J = self.make_cost(self.X, self.y, lambda_)
        other.lambda_ = lambda_
        return other

    def scaled(self, method: Callable[[Array], scaling.Scaler] | None) -> Self:
        """The problem that descent meets once the features are scaled."""
        if method is None:
            return self
        scaler = method(self.X)
        other = type(self)(scaler.transform(self.X), self.y, lambda_=self.lambda_)
        other.names = self.names
        other._scaler = scaler
        other.parameters = [f"scaled {name}" for name in self.parameters]
        return other

    def reaching(self, point: Array) -> Self:
        """The same, with a map that is wide enough to have this point on it."""
        centre = (self.low + self.high) / 2
        other = copy.copy(self)
        other.widths = self.widths * np.ceil(2 * np.abs(point - centre) / self.widths).clip(1, 100)
        other.low = centre - other.widths / 2
        other.high = centre + other.widths / 2
        return other

    def widened(self, shape: float = WIDE) -> Self:
        """The same, with more ground to the left and right of the map, to fill a wide panel.

        `widths` still measures the square in the middle.
        """
        notch = self.notches[0]
        margin = notch * round((shape - 1) / 2 * self.widths[0] / notch)
        other = copy.copy(self)
        # Rounded like a slider's values, so that a slider's ends are on the map.
        other.low = np.append(rounded(self.low[0] - margin, 12), self.low[1:])
        other.high = np.append(rounded(self.high[0] + margin, 12), self.high[1:])
        return other

    def raw(self, points: Array) -> Array:
        """The same models in the features' units before any scaling."""
        if self._scaler is None:
            return points
        w = points[..., :-1] / self._scaler.scale
        b = points[..., -1] - w @ self._scaler.offset
        return np.concatenate([w, b[..., None]], axis=-1)

    def place(self, *shares: float) -> Array:
        """The point at these shares of the map's widths, moved to the sliders' nearest notches."""
        corner = (self.low + self.high - self.widths) / 2
        return self.notches * np.round((corner + self.widths * shares) / self.notches)

    def in_view(self, point: Array, best: Array | None = None) -> Array:
        """The point, or if its line would miss the picture of the data, one nearer the best."""
        best = self.J.best if best is None else best
        offset = point - best
        miss = abs(self._means @ offset[:-1] + offset[-1])  # at the average example
        return best + offset / max(1, miss / (1.5 * self.spread))

    def sliders(
        self, point: ArrayLike, prefix: str = "", colour: str = plots.MODEL
    ) -> dict[str, Any]:
        """For one feature: controls named w and b that cover the map."""
        stops = (self.high - self.low) / self.notches
        ranges = zip("wb", np.ravel(point), self.low, self.high, stops, strict=True)
        return {
            name: live.span_slider(prefix + name, start, low, high, count, colour=colour)
            for name, start, low, high, count in ranges
        }

    def start_sliders(self, point: ArrayLike) -> dict[str, Any]:
        """The same for a descent's start. They are folded away, as the start can be dragged."""
        sliders = self.sliders(point, "start ", plots.PATH)
        return {name: live.rare(slider) for name, slider in sliders.items()}

    def split(self, point: Array) -> tuple[Any, float]:
        """A point as the w and b that a learner's function expects for this data."""
        w = float(point[0]) if self.given.ndim == 1 else point[:-1]
        return w, float(point[-1])

    def arguments(self, point: Array) -> tuple[Array, Array, Any, float]:
        """The X, y, w and b with which to call a learner's cost or gradient at this point."""
        return self.given, self.y, *self.split(point)

    def predict(self, point: Array, X: Array | None = None) -> Array:
        z = (self.X if X is None else X) @ point[:-1] + point[-1]
        return logistic.sigmoid(z) if self.model is logistic else z

    def heights_by(self, cost: Answer) -> Callable[[Array], Array] | None:
        """The learner's cost as a function of points, or None if it is seen to be right."""

        def heights(points: Array) -> Array:
            cases = [self.arguments(point) for point in points.reshape(-1, self.n + 1)]
            return cost.over(cases).reshape(points.shape[:-1])

        heights(np.array([self.start, self.J.best]))  # a trial, which sets `fault` if it is wrong
        return heights if cost.fault else None

    def sample(self, most: int) -> NDArray[np.intp]:
        """The rows to draw: all of them, or that many from all through the table."""
        return np.linspace(0, self.m - 1, min(most, self.m)).round().astype(int)

    @functools.cached_property
    def judge(self) -> Judge:
        return Judge(self.X, self.y)

    def gap_to_minimum(self, point: Array) -> Array:
        # Along a trough one point is as good as another, so that part of the gap doesn't count.
        return self.J.inverse_hessian @ (self.J.hessian @ (point - self.J.best))

    def describe(self, point: Array) -> str:
        """'w = 222, b = 79.8', with the first few weights of many."""
        is_rounding_error = np.abs(point) < 1e-13 * self.widths
        point = self.raw(np.where(is_rounding_error, 0, point))
        weights = [number(weight) for weight in point[:-1][:WEIGHTS_LISTED]]
        if self.n > WEIGHTS_LISTED:
            weights.append("…")
        separator = "; " if any("," in weight for weight in weights) else ", "
        w = weights[0] if self.n == 1 else f"({separator.join(weights)})"
        return f"w = {w}, b = {number(point[-1])}"

    @functools.cached_property
    def _means(self) -> Array:
        return self.X.mean(axis=0)


class Regression(Problem[Bowl]):
    model = linear
    make_cost = Bowl
    ROOM = 1.3

    @functools.cached_property
    def finish(self) -> float:
        """How near the lowest cost a run must come to have arrived, as a power of ten."""
        # Within c of the lowest cost, a parameter can be out by √(2c × its entry in H⁻¹).
        slack_on_map = np.diag(self.J.inverse_hessian) / self.widths**2
        slack_in_predictions = self.spread**-2
        slack = np.append(slack_on_map, slack_in_predictions).max()
        return 10.0 ** np.floor(np.log10(ARRIVED**2 / (2 * slack)))


class Classification(Problem[LogLoss]):
    model = logistic
    make_cost = LogLoss
    ROOM = 3.2

    def from_z_scores(self, *point: float) -> Array:
        """A model given for z-scored features, in this data's own units."""
        scaler = scaling.z_score(self.X)
        return np.append(*scaler.raw_parameters(point[:-1], point[-1]))

    def mistakes(self, point: Array) -> int:
        """How many examples are on the wrong side of this model's boundary."""
        predicted = self.X @ point[:-1] + point[-1] >= 0
        return int((predicted != self.y).sum())


def alpha_slider(
    limit: float,
    share: float = 0.3,
    high: float = 1.4,
    low: float = 0.003,
    label: str = "alpha",
    also: Sequence[float] = (),
    colour: str = plots.PATH,
) -> Any:
    """A slider of round alphas, with finer notches near the limit and one for each of `also`.

    It runs from `low` to `high` and starts at `share`, all three being multiples of the limit.
    """
    near_limit = [rounded(limit * multiple, 2) for multiple in (0.92, 0.95, 0.98, 1.01)]
    top = max(rounded(high * limit), rounded(0.95 * high * limit, 2))
    stops = [stop for stop in (*near_limit, *also) if stop < top]
    start = rounded(share * limit)
    if start >= 0.92 * limit:  # one figure is too coarse so near the limit
        start = rounded(share * limit, 2)
    return live.log_slider(label, start, rounded(low * limit), top, stops, colour=colour)


def _check_drawable(X: Array, y: Array) -> None:
    largest = np.append(np.abs(X).max(axis=0), np.abs(y).max())
    too_large = largest > LARGEST
    too_small = (largest > 0) & (largest < 1 / LARGEST)
    if too_large.any() or too_small.any():
        raise ValueError("Pictures need numbers from 10⁻³⁰ to 10³⁰ in size. Change the units.")
