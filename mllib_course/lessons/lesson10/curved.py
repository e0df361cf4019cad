"""Boundaries that bend, among examples that the reader can add and remove."""

import functools
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mllib import features, logistic
from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.lessons.lesson10.exercises import EXERCISES
from mllib_course.lessons.lesson10.playground import (
    Playground,
    Points,
)
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.panels import SHADING
from mllib_course.words import number, rounded


@live.follows_edits
def curves(
    X: ArrayLike, y: ArrayLike, X_held: ArrayLike, y_held: ArrayLike, fit: Function
) -> live.Explorer:
    """The boundary of fit(X, y, degree, lambda_), a w and b for the polynomial features."""
    playground = Playground(X, y, X_held, y_held)
    fit = Answer(fit, None)
    probe_features = functools.cache(functools.partial(features.polynomial, playground.probes))

    @compared(fit)
    def draw(panels: list[Axes], points: Points, lambda_: float, degree: int) -> str:
        rows = np.array(points)
        powers = features.polynomial(rows[:, :2], degree)
        w, b = fit(rows[:, :2], rows[:, 2], degree, lambda_, w=powers.shape[1:], b=())
        # At the minimum, the residuals' pull on each z-scored weight balances the penalty's.
        residuals = logistic.sigmoid(powers @ w + b) - rows[:, 2]
        spreads = powers.std(axis=0)
        pulls = residuals @ (powers - powers.mean(axis=0)) + lambda_ * w * spreads**2
        if abs(residuals.mean()) > 1e-3 or (abs(pulls) > 1e-3 * len(rows) * spreads).any():
            fit.differs("Its w and b are not where the regularised cost is lowest.")
        accuracy = playground.show_fit(panels, rows, powers @ w + b, probe_features(degree) @ w + b)
        return f"Degree {degree} makes {len(w)} features. {accuracy}"

    return playground.explorer(
        draw,
        "A curved boundary between two classes, on training and held-out data.",
        SHADING,
        lambda_=live.log_slider("lambda", 0.01, 0.0001, 100, colour=plots.MODEL),
        degree=live.slider("degree", 3, 1, 6, colour=plots.MODEL),
    )


@live.follows_edits
def kernels(
    X: ArrayLike,
    y: ArrayLike,
    X_held: ArrayLike,
    y_held: ArrayLike,
    similarity: Function,
    fit: Function,
) -> live.Explorer:
    """The boundary of fit(K, t, lambda_) -> (a, b), with K = similarity(distances², width)."""
    playground = Playground(X, y, X_held, y_held)
    fit = Answer(fit, None)
    similarity = Answer(similarity, _gaussian, "similarity")
    unit = rounded(np.array(playground.points)[:, :2].std(axis=0).max() or 1)
    finer = [rounded(unit * k / 20, 3) for k in range(11, 60)]

    @functools.lru_cache(maxsize=1)
    def distances(points: Points) -> tuple[Array, Array]:
        X = np.array(points)[:, :2]
        return _squared_distances(X, X), _squared_distances(X, playground.probes)

    def bumps(a: Array, squared: Array, width: float) -> Any:
        """The sum of the support vectors' bumps, a few at a time to stay in the cache."""
        groups = np.array_split(np.flatnonzero(a), len(a) // 8 + 1)
        return sum(a[group] @ similarity.bare(squared[group], width) for group in groups)

    @compared(similarity, fit)
    def draw(panels: list[Axes], points: Points, width: float, lambda_: float) -> str:
        rows = np.array(points)
        among, to_probes = distances(points)
        K = similarity(among, width)
        t = 2 * rows[:, 2] - 1
        a, b = fit(K, t, lambda_, a=t.shape, b=())
        shortfalls = np.maximum(0, 1 - t * (K @ a + b))
        if abs(lambda_ * a - t * shortfalls).max() > 1e-3:
            fit.differs("At the minimum, each example's say is its shortfall divided by lambda.")
        z_probes = similarity.guarding(lambda: bumps(a, to_probes, width) + b)
        accuracy = playground.show_fit(panels, rows, K @ a + b, z_probes, _shade_by_z)
        training, _ = panels
        plots.rings(
            training,
            rows[a != 0, 0],
            rows[a != 0, 1],
            plots.INK,
            markersize=11,
            markeredgewidth=0.6,
        )
        return f"There are {np.count_nonzero(a)} support vectors, ringed. {accuracy}"

    return playground.explorer(
        draw,
        "A support vector machine's boundary between two classes.",
        "z: −1 to 1",
        width=live.log_slider(
            "width", unit, rounded(unit / 10), rounded(unit * 10), finer, colour=plots.MODEL
        ),
        lambda_=live.log_slider("lambda", 0.1, 0.001, 10, colour=plots.MODEL),
    )


@live.follows_edits
def your_similarity(similarity: Function) -> live.Explorer:
    """The learner's similarity(u, v, width), as u walks in a straight line through v."""
    similarity = Answer(similarity, EXERCISES["gaussian_similarity"])
    steps = np.linspace(-4, 4, 81)
    landmark = np.array([0.5, -1.0])
    walk = landmark + steps[:, None] * (0.6, 0.8)  # aslant, so that both features count
    view: dict[str, Any] = {"xlim": (-4, 4), "ylim": (-0.05, 1.15), "ylabel": "similarity"}
    view["xlabel"] = "position of u, along a line through v"

    @compared(similarity, exercise=True)
    def draw(axes: Axes, width: float) -> str:
        right = _gaussian(steps**2, width)
        plots.ghost(axes, steps, right)
        plots.curve(axes, steps, similarity.over([(u, landmark, width) for u in walk], right))
        one = number(similarity(landmark + (width, 0), landmark, width), 2)
        return f"One width from v it gives {one}, and the right value is {np.exp(-0.5):.2f}."

    return live.Explorer(
        lambda figure: figure.add_subplot(title="The bump around v", **view),
        draw,
        figsize=(9, 2.3),
        alt="A bell-shaped bump, 1 at its centre, that widens with the slider.",
        width=live.slider("width", 0.8, 0.2, 3, 0.02, colour=plots.MODEL),
    )


def _shade_by_z(axes: Axes, z: plots.Tracer) -> None:
    for most, colour in zip((-1, 1), plots.CLASS_SHADES[:2], strict=True):
        plots.shade_by_amount(axes, z, most, colour)


def _gaussian(squared_distance: Array, width: float) -> Array:
    return np.exp(squared_distance * (-0.5 / width**2))


def _squared_distances(A: Array, B: Array) -> Array:
    return np.subtract.outer(A[:, 0], B[:, 0]) ** 2 + np.subtract.outer(A[:, 1], B[:, 1]) ** 2
