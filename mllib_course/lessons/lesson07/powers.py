"""Powers of x as features: one that straightens a curve, and several under a penalty."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import features, linear, scaling
from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.lessons.lesson07.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.learners_descent import Descent
from mllib_course.watch.panels import MOVING_DOTS, Fit, Panel, around
from mllib_course.watch.problem import Regression
from mllib_course.words import lowered, number, round_step


@live.follows_edits
def one_power(x: ArrayLike, y: ArrayLike, fit_power: Function) -> live.Explorer:
    """The same fit as a curve in x and as a line in xᵖ. fit_power(x, y, p) gives (w, b)."""
    problem = Regression(x, y, features=1)
    fit_power = Answer(fit_power, None, w=(), b=())
    x = problem.x
    y = problem.y
    rows = problem.sample(MOVING_DOTS)
    # Only positive numbers have every power, so any others are first moved up.
    notch = round_step(np.ptp(x) or 1, 4)
    grid = np.linspace(x.min(), x.max(), 200)
    shift = 0 if x.min() > 0 else notch * np.ceil(1 - x.min() / notch)
    base = f"(x + {number(shift, 6)})" if shift else "x"

    def backdrop(figure: Figure) -> tuple[Axes, Axes]:
        curved, straight = figure.subplots(1, 2)
        Fit(curved, problem, f"Against {problem.names[0]}", xlim=around(x, 0.04))
        straight.set_xticks([0, 1], ["smallest", "largest"])
        labels = {"xlabel": f"{base} to the power p", "ylabel": problem.target.label}
        title = "Against the new feature: what the model sees"
        plots.frame(straight, title=title, xlim=(-0.1, 1.1), ylim=curved.get_ylim(), **labels)
        return curved, straight

    @compared(fit_power)
    def draw(panels: tuple[Axes, Axes], p: float) -> str:
        curved, straight = panels
        w, b = fit_power(x + shift, y, p)
        feature = (x + shift) ** p
        low = feature.min()
        extent = np.ptp(feature)
        f = w * feature + b
        # The predictions are compared, since at p = 0 many pairs of w and b are right.
        if (
            np.abs(f - linear.normal_equation(feature, y).predict(feature)).max()
            > 1e-4 * problem.spread
        ):
            fit_power.differs("Another line has a lower RMSE.")
        plots.curve(curved, grid, w * (grid + shift) ** p + b)
        plots.dots(straight, (feature[rows] - low) / (extent or 1), y[rows], alpha=0.75)
        plots.line(straight, w * extent, w * low + b)
        error = f"The RMSE is {number(np.sqrt(np.mean((f - y) ** 2)))}."
        if p == 0:
            return f"At p = 0 the feature is 1 for every example, so the fit is the mean. {error}"
        return (
            f"At p = {number(p)} the feature runs from {number(low)} to {number(feature.max())}, "
            f"and the line has w = {number(w)} and b = {number(b)}. {error}"
        )

    alt = "The examples against x with a curve, and against a power of x with a line."
    return live.Explorer(
        backdrop, draw, alt=alt, p=live.slider("power p", 1.0, -3, 3, 0.05, colour=plots.MODEL)
    )


class Polynomial(Panel):
    """Two panels for a polynomial: its curve over the data, and a bar for each parameter.

    `powers` has the model's features for each x in `grid`.
    """

    def __init__(self, fit: Axes, values: Axes, grid: Array, powers: Array) -> None:
        self.axes = fit
        self.values = values
        self.grid = grid
        self.powers = powers
        self.columns = np.arange(powers.shape[1] + 1)
        values.axhline(0, color="0.6", linewidth=0.8)
        values.set_xticks(self.columns, [*(f"w{lowered(j)}" for j in self.columns[1:]), "b"])

    def mark(self, point: Any) -> None:
        plots.curve(self.axes, self.grid, self.powers @ point[:-1] + point[-1])
        plots.bars(self.values, self.columns, 0, point, linewidth=2)
        plots.current(self.values, self.columns, point)
        plots.note_if_outside(self.values, (0, point), "some are off the chart", "upper left")

    def mark_right(self, point: Any) -> None:
        plots.ghost(self.axes, self.grid, self.powers @ point[:-1] + point[-1])
        plots.bars(self.values, self.columns, 0, point, **plots.GHOSTLY | {"linewidth": 22})


@live.follows_edits
def your_gradient(
    x: ArrayLike, y: ArrayLike, gradient: Function, degree: int = 6, steps: int = 150
) -> live.Explorer:
    """Descent on scaled powers of x, steered by the learner's gradient(X, y, w, b, lambda_)."""
    data = Regression(x, y, features=1)
    gradient = Answer(gradient, EXERCISES["regularised_linear_gradient"])
    X = features.polynomial(data.x, degree)
    grid = np.linspace(data.x.min(), data.x.max(), 200)
    scaler = scaling.z_score(X)
    problem = Regression(scaler.transform(X), data.y)
    alpha = 1.8 / (degree + 10)  # up to lambda = 10m, no scaled bowl bends more than degree + 10

    def backdrop(figure: Figure) -> list[Panel]:
        fit, values = figure.subplots(1, 2)
        Fit(fit, data, f"The fit, of degree {degree}", xlim=around(grid, 0.04))
        heights = np.array([-1.5 * data.spread, 1.5 * data.spread, data.y.mean()])
        view = {"xlim": (-0.6, degree + 0.6), "ylim": around(heights, 0.12), "ylabel": "value"}
        plots.frame(values, title=f"The parameters after {steps} steps", xlabel="parameter", **view)
        return [Polynomial(fit, values, grid, scaler.transform(features.polynomial(grid, degree)))]

    @compared(gradient, exercise=True)
    def draw(panels: list[Polynomial], lambda_: float) -> str:
        (polynomial,) = panels
        penalised = problem.penalised(lambda_)
        polynomial.mark_right(penalised.J.path(0, alpha, [steps])[0])  # only the end is drawn
        descent = Descent.by_gradient(penalised, gradient, steps, lambda_)
        return descent.draw(panels, np.zeros(degree + 1), alpha, steps)

    alt = "A regularised polynomial fit and its parameters, with the right ones in grey."
    lambda_ = live.log_slider("lambda", 3, 0.1, 10 * data.m, colour=plots.MODEL)
    return live.Explorer(backdrop, draw, alt=alt, lambda_=lambda_)
