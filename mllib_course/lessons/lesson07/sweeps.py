"""Training and validation errors, against the degree and against one other choice."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib.inputs import Array
from mllib_course import learner, live, plots
from mllib_course.checker.usual import polynomial_fit
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.panels import MOVING_DOTS, around
from mllib_course.watch.problem import Regression
from mllib_course.words import number

Examples = tuple[ArrayLike, ArrayLike]
Cases = Sequence[Sequence[tuple[Any, ...]]]

DEGREES = tuple(range(1, 11))
SPLITS = 50
SIZES = (15, 20, 25, 30, 35, 40, 50, 60, 70, 80, 100, 120, 150, 300, 500, 1000, 3000, 10_000)
LAMBDAS = (0, *(float(f"{k}e{p}") for p in range(-6, 3) for k in (1, 1.5, 2, 3, 4, 5, 7)), 1000)
TRAINING: dict[str, Any] = {"color": plots.DATA, "marker": "o"}
VALIDATION: dict[str, Any] = {"color": plots.ERROR, "marker": "^"}


class Setting(NamedTuple):
    """A choice made before fitting, such as the degree, and a panel of the errors against it."""

    name: str
    label: str
    stops: Sequence[float]
    ticks: Sequence[float]
    place: Function  # takes values to their positions along the axis

    def frame(self, axes: Axes, problem: Regression) -> None:
        axes.set_xticks(self.place(self.ticks), map(number, self.ticks))
        view = {"xlim": around(self.place(self.stops), 0.05), "ylim": (0, 1.15 * problem.spread)}
        labels = {"xlabel": self.label, "ylabel": problem.target.with_unit("RMSE")}
        plots.frame(axes, title=f"Error against {self.name}", **labels, **view)

    def show(self, axes: Axes, errors: Array, now: int) -> None:
        places = self.place(self.stops)
        best = errors[:, 1].argmin()
        across = [places[now]] * 2
        plots.curve(axes, across, axes.get_ylim(), linestyle=":", linewidth=0.9, zorder=1)
        for curve, look in zip(errors.T, (TRAINING, VALIDATION), strict=True):
            plots.path(axes, places, curve, lw=1.8, markevery=[now], markersize=8, **look)
        plots.optimum(axes, places[best], errors[best, 1], markersize=14)
        plots.name_point(axes, (places[best], errors[best, 1]), "best", plots.OPTIMUM)


class Results(NamedTuple):
    """Of every fit, indexed like the cases of `Fits`."""

    curves: Array  # each on a grid of x
    errors: Array  # each a pair: training, then validation


def _log(values: ArrayLike) -> Array:
    return np.log(np.maximum(values, 3e-8))  # 0 has no log, so it stands a little to the left


DEGREE = Setting("degree", "degree", DEGREES, DEGREES, np.array)
LAMBDA = Setting("lambda", "lambda (log scale)", LAMBDAS, (0, 1e-4, 0.1, 100), _log)


@live.follows_edits
def overfitting(
    training: Examples, validation: Examples, fit: Function, error: Function, m: int = 30
) -> live.Explorer:
    """fit(x, y, degree) on the first few training examples, judged by error(f, x, y)."""
    problem = Regression(*training, features=1)
    sizes = sorted({min(size, problem.m) for size in (m, problem.m, *SIZES)})
    setting = Setting("m", "examples m (log scale)", sizes, sizes[::-4], _log)
    cases = [[(problem.x[:k], problem.y[:k], degree) for k in sizes] for degree in DEGREES]
    size = live.list_slider("training examples", min(m, problem.m), sizes, colour=plots.DATA)
    degree = live.slider("degree", 8, 1, DEGREES[-1], colour=plots.MODEL)
    return _sweep(Fits(problem, validation, fit, error, cases), setting, degree=degree, other=size)


@live.follows_edits
def regularisation(
    training: Examples, validation: Examples, fit: Function, error: Function
) -> live.Explorer:
    """fit(x, y, degree, lambda_) on the training examples, judged by error(f, x, y)."""
    problem = Regression(*training, features=1)
    cases = [[(problem.x, problem.y, degree, each) for each in LAMBDAS] for degree in DEGREES]
    lambda_ = live.list_slider("lambda", 0, LAMBDAS, colour=plots.MODEL)
    degree = live.slider("degree", 10, 1, DEGREES[-1], colour=plots.MODEL)
    fits = Fits(problem, validation, fit, error, cases)
    return _sweep(fits, LAMBDA, other=lambda_, degree=degree)


@live.follows_edits
def other_splits(
    training: Examples, validation: Examples, fit: Function, error: Function, m: int = 30
) -> live.Explorer:
    """The same examples shuffled and dealt again. Split 1 is the one given."""
    problem = Regression(*training, features=1)
    held_out = Regression(*validation, features=1)
    x = np.append(problem.x, held_out.x)
    y = np.append(problem.y, held_out.y)
    random = np.random.default_rng(0)
    m = min(m, problem.m)
    orders = [np.arange(len(x)), *(random.permutation(len(x)) for _ in range(SPLITS - 1))]
    cases = [[(x[rows[:m]], y[rows[:m]], degree) for rows in orders] for degree in DEGREES]
    fits = Fits(problem, validation, fit, error, cases)
    fits.validation_sets = [(x[rows[problem.m :]], y[rows[problem.m :]]) for rows in orders]

    def backdrop(figure: Figure) -> Any:
        panels = figure.subplots(1, 3, width_ratios=(1.7, 1, 1))
        cloud, by_degree, tally = panels
        fits.frame(cloud, by_degree)
        plots.legend(by_degree, {"median validation": plots.GHOSTLY})
        view = {"xticks": DEGREES, "xlim": by_degree.get_xlim(), "ylim": (0, 1.08 * SPLITS)}
        labels = {"xlabel": "degree", "ylabel": "splits in which it is best"}
        plots.frame(tally, title=f"Best degree in {SPLITS} splits", **labels, **view)
        return panels

    @compared(*fits.answers)
    def draw(panels: Any, split: int, degree: int) -> str:
        cloud, by_degree, tally = panels
        i = DEGREES.index(degree)
        j = split - 1
        outcome = fits.show(cloud, by_degree, i, j)
        on_validation = fits.results.errors[..., 1]
        medians = np.median(on_validation, axis=1)
        winners = on_validation.argmin(axis=0)
        wins = np.bincount(winners, minlength=len(DEGREES))
        best = winners[j]
        plots.ghost(by_degree, DEGREES, medians)
        plots.bars(tally, DEGREES, 0, wins, color=plots.GHOST, linewidth=11)
        plots.optimum(tally, DEGREES[best], wins[best], markersize=14)
        return (
            f"With degree {degree} in split {split}, {outcome} "
            f"Its median is {number(medians[i])}. "
            f"This split's best degree is {DEGREES[best]}, which wins {wins[best]} of the {SPLITS}."
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.7),
        play="split",
        interval=500,
        alt="The fit and its errors by degree for one split, and how often each degree is best.",
        split=live.slider("split", 1, 1, SPLITS, colour=plots.DATA),
        degree=live.slider("degree", 6, 1, DEGREES[-1], colour=plots.MODEL),
    )


class Fits:
    """A table of fits by the learner's functions, with a row for each of DEGREES.

    cases[i][j] has the arguments of `fit`, and validation_sets[j] the x and y that judge it.
    """

    def __init__(
        self, problem: Regression, held: Examples, fit: Function, error: Function, cases: Cases
    ) -> None:
        held_out = Regression(*held, features=1)
        self.problem = problem
        self.fit = fit
        self.error = error
        self.cases = cases
        self.validation_sets = [(held_out.x, held_out.y)] * len(cases[0])
        self.x = np.append(problem.x, held_out.x)
        self.y = np.append(problem.y, held_out.y)
        grid = np.linspace(self.x.min(), self.x.max(), 200)
        self.grid = grid
        # A fit returns a function, so fits are compared by their values on the grid.
        on_grid = functools.wraps(fit)(lambda *case: fit(*case)(grid))
        self._fit_answer = Answer(on_grid, lambda *case: polynomial_fit(*case)(grid), "curve")
        self._error_answer = Answer(error, _rmse, "error")
        self.answers = self._fit_answer, self._error_answer

    @functools.cached_property  # every fit is made once, so that a slider only looks things up
    def results(self) -> Results:
        def measure(j: int, *case: Any) -> tuple[Array, list[float]]:
            f = self.fit(*case)
            training = self.error(f, *case[:2])
            validation = self.error(f, *self.validation_sets[j])
            return f(self.grid), [training, validation]

        # Only low degrees are compared with ours. At high ones, right fits differ by rounding.
        for case in (*self.cases[1][::8], self.cases[2][-1]):
            self._fit_answer(*case)
            self._error_answer(polynomial_fit(*case), *self.validation_sets[0])
        measured = learner.Function(measure, curve=self.grid.shape, error=(2,))
        table = [[measured(j, *case) for j, case in enumerate(row)] for row in self.cases]
        return Results(
            curves=np.array([[curve for curve, _ in row] for row in table]),
            errors=np.array([[errors for _, errors in row] for row in table]),
        )

    def frame(self, cloud: Axes, by_degree: Axes) -> None:
        plots.data(cloud, [], [], label="training", alpha=1, **TRAINING)
        plots.data(cloud, [], [], label="validation", alpha=1, **VALIDATION)
        plots.legend(cloud)
        words = "The fit", self.problem.names[0].label, self.problem.target.label
        plots.frame(cloud, *words, xlim=around(self.x, 0.04), ylim=around(self.y, 0.2))
        DEGREE.frame(by_degree, self.problem)

    def show(self, cloud: Axes, by_degree: Axes, i: int, j: int) -> str:
        """Draw the fit for cases[i][j], and return the end of a sentence about its errors."""
        curves, errors = self.results
        x, y = (column[:MOVING_DOTS] for column in self.cases[i][j][:2])
        x_val, y_val = (column[:MOVING_DOTS] for column in self.validation_sets[j])
        plots.dots(cloud, x_val, y_val, alpha=0.4, zorder=1, **VALIDATION)
        plots.current(cloud, x, y, markersize=6.5, markeredgewidth=0.5, zorder=2, **TRAINING)
        curve = curves[i, j]
        plots.curve(cloud, self.grid, curve)
        plots.note_if_outside(cloud, (self.grid, curve), "the curve leaves the chart", "lower left")
        DEGREE.show(by_degree, errors[:, j], i)
        training, validation = map(number, errors[i, j])
        return f"the training error is {training} and the validation error is {validation}."


def _rmse(f: Function, x: Array, y: Array) -> float:
    return np.sqrt(np.mean((f(x) - y) ** 2))


def _sweep(fits: Fits, setting: Setting, **controls: Any) -> live.Explorer:
    """`fits` has a case for each degree and each stop of the setting."""

    def backdrop(figure: Figure) -> Any:
        panels = figure.subplots(1, 3, width_ratios=(1.7, 1, 1))
        cloud, by_degree, by_other = panels
        fits.frame(cloud, by_degree)
        setting.frame(by_other, fits.problem)
        return panels

    @compared(*fits.answers)
    def draw(panels: Any, degree: int, other: float) -> str:
        cloud, by_degree, by_other = panels
        i = DEGREES.index(degree)
        j = setting.stops.index(other)
        outcome = fits.show(cloud, by_degree, i, j)
        errors = fits.results.errors[i]
        setting.show(by_other, errors, j)
        plots.note_if_outside(by_other, (setting.place(other), errors[j]), corner="lower right")
        return (
            f"With degree {degree} and {setting.name} = {number(other)}, {outcome} "
            "Each star marks the lowest validation error in its panel."
        )

    alt = f"A polynomial fit, and its training and validation errors by degree and {setting.name}."
    return live.Explorer(backdrop, draw, figsize=(9, 3.7), alt=alt, **controls)
