"""A boundary that polynomial features let bend, and lambda's hold on it."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import features, logistic, scaling
from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.watch.mapped import CurvedBoundary, Mapped
from mllib_course.watch.panels import MOVING_DOTS
from mllib_course.watch.problem import Classification
from mllib_course.words import number

LAMBDAS = (*(float(f"{k}e{power}") for power in range(-6, 2) for k in (1, 1.5, 2, 3, 5, 7)), 100)
TRAINING: dict[str, Any] = {"color": plots.DATA, "linewidth": 1.8, "linestyle": (0, (3, 1))}
HELD_OUT: dict[str, Any] = {"color": plots.ERROR, "linewidth": 1.8}


class Trial(NamedTuple):
    """The best model for one lambda, and which examples it gets wrong."""

    point: Array
    training_mistakes: Array
    held_out_mistakes: Array


def curved_boundary(
    X: ArrayLike, y: ArrayLike, X_held: ArrayLike, y_held: ArrayLike, degree: int = 6
) -> live.Explorer:
    """Regularised logistic regression on the scaled polynomial features of two columns."""
    training = Classification(X, y, features=2)
    held_out = Classification(X_held, y_held, features=2)
    scaler = scaling.z_score(features.polynomial(training.X, degree))

    def features_of(rows: Array) -> Array:
        return scaler.transform(features.polynomial(rows, degree))

    seen, unseen = features_of(training.X), features_of(held_out.X)

    def trial(lambda_: float) -> Trial:
        model = logistic.fit(seen, training.y, lambda_)
        return Trial(
            np.append(model.w, model.b),
            (model.predict(seen) >= 0.5) != training.y,
            (model.predict(unseen) >= 0.5) != held_out.y,
        )

    trials = {lambda_: trial(lambda_) for lambda_ in LAMBDAS}

    def backdrop(figure: Figure) -> tuple[CurvedBoundary, Axes]:
        plane, chart = figure.subplots(1, 2, width_ratios=(1.6, 1))
        _draw_mistakes(chart, list(trials.values()))
        title = f"The boundary, from {seen.shape[1]} polynomial features"
        return CurvedBoundary(plane, Mapped(training, features_of), title), chart

    def draw(panels: tuple[CurvedBoundary, Axes], lambda_: float) -> str:
        boundary, chart = panels
        point, wrong, wrong_unseen = trials[lambda_]
        boundary.mark(point)
        x1, x2 = training.X[wrong][:MOVING_DOTS].T
        plots.rings(boundary.axes, x1, x2, plots.INK, markersize=11)
        plots.segments(chart, lambda_, 0, lambda_, chart.get_ylim()[1], color=plots.MODEL)
        plots.current(chart, lambda_, 100 * wrong.mean(), color=plots.DATA)
        plots.current(chart, lambda_, 100 * wrong_unseen.mean(), color=plots.ERROR)
        return (
            f"With lambda = {number(lambda_)}, the largest weight has a size of "
            f"{number(np.abs(point[:-1]).max())}. The model is wrong on {wrong.sum():,} of the "
            f"{training.m:,} training examples, which are ringed, and on {wrong_unseen.sum():,} of "
            f"the {held_out.m:,} held out."
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.9),
        alt="A curved boundary between two shaded classes, and the share of mistakes by lambda.",
        lambda_=live.list_slider("lambda", 0.00001, LAMBDAS, colour=plots.MODEL),
    )


def _draw_mistakes(axes: Axes, trials: list[Trial]) -> None:
    seen = [100 * each.training_mistakes.mean() for each in trials]
    unseen = [100 * each.held_out_mistakes.mean() for each in trials]
    axes.plot(LAMBDAS, seen, label="training", **TRAINING)
    axes.plot(LAMBDAS, unseen, label="held out", **HELD_OUT)
    axes.set(
        xscale="log", xlim=(LAMBDAS[0] / 2, LAMBDAS[-1] * 2), xticks=(1e-6, 1e-4, 0.01, 1, 100)
    )
    top = 1.1 * max(*seen, *unseen, 1)
    plots.frame(axes, "Mistakes", "lambda (log scale)", "% wrong", ylim=(0, top))
    plots.legend(axes)
