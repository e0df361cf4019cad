"""Polynomials fitted to many noisy samples of one known curve, which runs from x = −1 to 1."""

import functools
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.lessons.lesson14.exercises import EXERCISES, bias_variance
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.panels import class_look

FITS = 40
DEGREES = range(1, 10)
SIZES = 10, 12, 15, 20, 30, 50, 100, 200
GRID = np.linspace(-0.99, 0.99, 100)
ERRORS: dict[str, Any] = {"ylim": (-0.02, 0.8), "ylabel": "mean squared error"}


class Fitter(NamedTuple):
    """A least-squares fit is linear in y, so for a fixed x it is just a matrix."""

    x: Array
    at_x: Array  # at_x @ y is the fit at each x
    on_grid: Array  # on_grid @ y is the fit at each of GRID


class Samples(NamedTuple):
    x: Array
    Y: Array  # a row for each noisy sample
    F: Array  # a row for the fit to each, on GRID


@functools.lru_cache(maxsize=256)
def _fitter(degree: int, lambda_: float, m: int) -> Fitter:
    x = (2 * np.arange(m) + 1) / m - 1
    powers = np.vander(np.append(x, GRID), degree + 1, increasing=True)[:, 1:]
    X = (powers - powers[:m].mean(axis=0)) / powers[:m].std(axis=0)
    both = X @ np.linalg.solve(X[:m].T @ X[:m] + lambda_ * np.eye(degree), X[:m].T) + 1 / m
    return Fitter(x, both[:m], both[m:])


def _fits(
    truth: Function, degree: int, lambda_: float, noise: float, m: int, batch: int
) -> Samples:
    x, _, on_grid = _fitter(degree, lambda_, m)
    # The noise is made to average 0 at each x, or some variance would pass for bias. That shrinks
    # it a little, so it is drawn a little larger.
    draws = np.random.default_rng(batch).normal(0, noise * np.sqrt(FITS / (FITS - 1)), (FITS, m))
    Y = truth(x) + draws - draws.mean(axis=0)
    return Samples(x, Y, Y @ on_grid.T)


def _controls(*names: str) -> dict[str, Any]:
    """The controls with these names."""
    makers: dict[str, Function] = {
        "degree": lambda: live.slider("degree", 1, 1, DEGREES[-1], colour=plots.MODEL),
        "lambda_": lambda: live.list_slider(
            "lambda", 0, (0, 0.001, 0.01, 0.1, 1, 10, 100), colour=plots.MODEL
        ),
        "noise": lambda: live.slider("noise", 0.3, 0, 0.5, 0.05, colour=plots.OPTIMUM),
        "m": lambda: live.list_slider("examples m", 12, SIZES, colour=plots.DATA),
        "batch": lambda: live.slider("new samples", 1, 1, 50, colour=plots.DATA),
    }
    return {name: makers[name]() for name in names}


@live.follows_edits
def fan(truth: Function) -> live.Explorer:
    """A fit to each of many samples of truth(x), and the three parts of their error."""
    mean = {"color": plots.INK, "linewidth": 2, "zorder": 4}

    def backdrop(figure: Figure) -> Any:
        panels = figure.subplots(1, 2, width_ratios=(2, 1))
        curves, parts = panels
        curves.plot(GRID, truth(GRID), label="the truth", **plots.BEST | {"linewidth": 2})
        plots.data(curves, [], [], label="one sample")
        plots.legend(curves, {"fits": {"color": plots.MODEL}, "average fit": mean})
        view = {"xlim": (-1, 1), "ylim": (-2.1, 2.1), "xlabel": "x", "ylabel": "y"}
        plots.frame(curves, title=f"{FITS} samples, and a fit to each", **view)
        parts.set_xticks(range(4), ["bias²", "variance", "noise²", "total"])
        plots.frame(parts, title="The error on new examples", xlim=(-0.6, 3.6), **ERRORS)
        return panels

    def draw(panels: Any, **values: Any) -> str:
        curves, parts = panels
        x, Y, F = _fits(truth, **values)
        apart = np.column_stack([F, np.full(FITS, np.nan)]).ravel()  # one mark, with gaps
        plots.curve(curves, np.tile([*GRID, np.nan], FITS), apart, lw=0.6, alpha=0.45, zorder=1)
        plots.curve(curves, GRID, F.mean(axis=0), **mean)
        plots.dots(curves, x, Y[0], zorder=5, **class_look(len(x)))
        plots.note_if_outside(curves, (GRID, F), "some leave the chart", "lower right")
        bias, variance = bias_variance(F, truth(GRID))
        noise = values["noise"] ** 2
        total = bias + variance + noise
        colours = plots.INK, plots.MODEL, plots.OPTIMUM, plots.ERROR
        for k, size in enumerate([bias, variance, noise, total]):
            plots.bars(parts, k, 0, size, color=colours[k], linewidth=30)
        plots.note_if_outside(parts, (0, total), corner="upper left")
        return (
            f"Bias² {bias:.3f} + variance {variance:.3f} + noise² {noise:.3f} make a mean squared "
            f"error of {total:.3f} on new examples."
        )

    alt = "Many fitted curves around the true one, and bars for bias, variance and noise."
    controls = _controls("degree", "m", "lambda_")
    controls |= {name: live.rare(each) for name, each in _controls("noise", "batch").items()}
    return live.Explorer(
        backdrop, draw, alt=alt, figsize=(9, 3.8), play="batch", interval=500, **controls
    )


@live.follows_edits
def trade_off(truth: Function, split: Function) -> live.Explorer:
    """Bias² and variance at every degree, by the learner's split(F, true_y)."""
    split = Answer(split, EXERCISES["bias_variance"])
    true_y = truth(GRID)
    looks: dict[str, dict[str, Any]] = {
        "bias²": {"color": plots.INK, "marker": "s"},
        "variance": {"color": plots.MODEL, "marker": "o"},
        "total, with noise²": {"color": plots.ERROR, "marker": "^"},
    }

    def backdrop(figure: Figure) -> Axes:
        axes = figure.subplots()
        plots.legend(axes, looks)
        return plots.frame(axes, xlim=(0.7, 9.3), xlabel="degree", title="The trade-off", **ERRORS)

    @compared(split, exercise=True)
    def draw(axes: Axes, noise: float, m: int) -> str:
        cases = [(_fits(truth, degree, 0, noise, m, 1).F, true_y) for degree in DEGREES]
        right = np.array([bias_variance(*case) for case in cases])
        right_total = right.sum(axis=1) + noise**2
        for curve in (*right.T, right_total):
            plots.ghost(axes, DEGREES, curve)
        plots.note_if_outside(axes, (1, right_total), "total off the chart", "upper left")
        parts = split.over(cases, right)
        total = parts.sum(axis=1) + noise**2
        for curve, look in zip((*parts.T, total), looks.values(), strict=True):
            plots.path(axes, DEGREES, curve, markersize=6, linewidth=1.6, **look)
        best = DEGREES[total.argmin()], total.min()
        plots.optimum(axes, *best)
        plots.name_point(axes, best, "best", plots.OPTIMUM)
        return f"The total is lowest at degree {best[0]}: {best[1]:.3f}."

    alt = "Bias falling and variance rising as the degree grows, with their total."
    return live.Explorer(backdrop, draw, alt=alt, figsize=(9, 3.6), **_controls("noise", "m"))


@live.follows_edits
def learning_curves(truth: Function) -> live.Explorer:
    """Training and validation errors against m: their exact averages over all possible samples."""
    looks: dict[str, dict[str, Any]] = {
        "training": {"color": plots.DATA, "marker": "o"},
        "validation": {"color": plots.ERROR, "marker": "^"},
    }

    def errors(degree: int, lambda_: float, noise: float, m: int) -> tuple[float, float]:
        """The training and validation errors: those with no noise, plus what noise adds."""
        x, at_x, on_grid = _fitter(degree, lambda_, m)
        y = truth(x)
        left_over = 1 + (np.vdot(at_x, at_x) - 2 * at_x.trace()) / m
        spread = np.vdot(on_grid, on_grid) / len(GRID)
        training = np.mean((at_x @ y - y) ** 2) + noise**2 * left_over
        return training, np.mean((on_grid @ y - truth(GRID)) ** 2) + noise**2 * (1 + spread)

    def backdrop(figure: Figure) -> Axes:
        axes = figure.subplots()
        plots.legend(axes, looks | {"baseline": plots.BEST})
        axes.set_xticks(np.log(SIZES), map(str, SIZES))
        view = {"xlim": np.log([9, 220]), "xlabel": "training examples m (log scale)"}
        return plots.frame(axes, title="Learning curves", **view, **ERRORS)

    def draw(axes: Axes, degree: int, lambda_: float, noise: float) -> str:
        table = np.array([errors(degree, lambda_, noise, m) for m in SIZES])
        plots.curve(axes, axes.get_xlim(), [noise**2] * 2, **plots.BEST)
        for curve, look in zip(table.T, looks.values(), strict=True):
            plots.path(axes, np.log(SIZES), curve, markersize=6, linewidth=1.8, **look)
        plots.note_if_outside(axes, (np.log(SIZES), table.T), "validation off the chart")
        training, validation = table.T
        return (
            f"Training and validation: {training[1]:.2f} and {validation[1]:.2f} at "
            f"m = {SIZES[1]}, {training[-1]:.2f} and {validation[-1]:.2f} at {SIZES[-1]}. "
            f"The baseline is {noise**2:.2g}."
        )

    alt = "Training and validation errors against the number of examples, and the baseline."
    controls = _controls("degree", "lambda_", "noise")
    return live.Explorer(backdrop, draw, alt=alt, figsize=(9, 3.6), **controls)
