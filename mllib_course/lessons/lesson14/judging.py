"""Judging a model on real examples: folds that take turns, and a threshold on the ROC curve."""

import functools
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import inputs
from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.checker.usual import polynomial_fit
from mllib_course.lessons.lesson14 import exercises as right
from mllib_course.lessons.lesson14.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.panels import around
from mllib_course.watch.problem import Regression
from mllib_course.words import counted

DEGREES = range(1, 11)
THRESHOLDS = (0, 0.001, 0.002, 0.005, *(k / 100 for k in (*range(1, 10), *range(10, 100, 5))))
PRECISION, RECALL, FALSE_POSITIVE_RATE = range(3)  # the order in which `rates` returns them
# What is across and what is up, in each panel of `roc`.
ROC_PANELS = [FALSE_POSITIVE_RATE, RECALL], [RECALL, PRECISION]


@live.follows_edits
def folds(x: ArrayLike, y: ArrayLike, cross_validation: Function, k: int = 5) -> live.Explorer:
    """Each fold held out in turn, and the learner's cross_validation(x, y, degree, k)."""
    problem = Regression(x, y, features=1)
    learners = Answer(cross_validation, EXERCISES["cross_validation"])
    x = problem.x
    y = problem.y
    grid = np.linspace(problem.x.min(), problem.x.max(), 100)
    parts = np.array_split(np.arange(len(y)), k)
    errors = np.array([right.fold_errors(x, y, degree, k)[:, 0] for degree in DEGREES])
    rests = [(np.delete(x, held), np.delete(y, held)) for held in parts]
    fits = [[polynomial_fit(*rest, degree)(grid) for rest in rests] for degree in DEGREES]
    means = functools.cache(lambda: [learners(x, y, degree, k) for degree in DEGREES])

    def backdrop(figure: Figure) -> Any:
        panels = figure.subplots(1, 2)
        cloud, chart = panels
        labels = {"xlabel": problem.names[0].label, "ylabel": problem.target.label}
        view: dict[str, Any] = {"xlim": around(x, 0.04), "ylim": around(y, 0.2)}
        plots.frame(cloud, title="Fitted to the dots, judged on the triangles", **view, **labels)
        chart.plot(DEGREES, errors, color=plots.ERROR, linewidth=0.7, alpha=0.5)
        chart.plot(DEGREES, errors.mean(axis=1), **plots.GHOSTLY)
        words = "Each fold (thin), and their mean (thick)", "degree", "mean squared error"
        plots.frame(chart, *words, xticks=DEGREES, ylim=(0, 1.2 * errors[0].max()))
        return panels

    @compared(learners, exercise=True)
    def draw(panels: Any, fold: int, degree: int) -> str:
        cloud, chart = panels
        i = degree - 1
        j = fold - 1
        held: dict[str, Any] = {"color": plots.ERROR, "marker": "^", "markersize": 8}
        plots.dots(cloud, *rests[j], alpha=0.75)
        plots.dots(cloud, x[parts[j]], y[parts[j]], **held)
        plots.curve(cloud, grid, fits[i][j])
        plots.path(chart, DEGREES, errors[:, j], markevery=[i], linewidth=1.4, **held)
        plots.note(chart, f"fold {fold}, degree {degree}: {errors[i, j]:.1f}", "lower left")
        plots.note_if_outside(chart, (degree, errors[i, j]))
        plots.curve(chart, DEGREES, means())
        return (
            f"At degree {degree}, fold {fold} has an error of {errors[i, j]:.1f}, and the mean "
            f"is {means()[i]:.1f}. The mean is lowest at degree {np.argmin(means()) + 1}."
        )

    alt = "A fit with one fold held out, and every fold's error against the degree."
    fold = live.slider("held-out fold", 1, 1, k, colour=plots.ERROR)
    degree = live.slider("degree", 2, 1, DEGREES[-1], colour=plots.MODEL)
    return live.Explorer(backdrop, draw, alt=alt, fold=fold, degree=degree)


@live.follows_edits
def roc(f: ArrayLike, y: ArrayLike, rates: Function) -> live.Explorer:
    """A threshold on the probabilities f, judged by rates(f, y, threshold)."""
    f = inputs.examples(f)
    learners = Answer(rates, EXERCISES["classifier_rates"])
    y = inputs.labels(y, f).astype(int)  # as the lesson has them
    stops = [stop for stop in THRESHOLDS if stop <= f.max()]  # or precision would be 0 / 0

    @functools.cache
    def table(rates: Function, copies: int) -> Array:
        """A row for each rate and a column for each stop, with that many of each negative."""
        repeats = np.where(y == 1, 1, copies)
        more = np.repeat(f, repeats), np.repeat(y, repeats)
        return np.array([rates(*more, stop) for stop in stops]).T

    def backdrop(figure: Figure) -> Any:
        panels = figure.subplots(1, 2, subplot_kw={"ylim": (-0.03, 1.12)})
        left, other = panels
        left.plot([0, 1], [0, 1], ":", color=plots.GHOST)
        plots.label(left, 0.53, 0.45, "guessing", color="0.4")
        plots.optimum(left, 0, 1)
        plots.optimum(other, 1, 1)
        plots.frame(left, title="The ROC curve", xlabel="false positive rate", ylabel="recall")
        plots.frame(other, "Precision against recall", "recall", "precision", xlim=left.get_xlim())
        return panels

    @compared(learners)
    def draw(panels: Any, threshold: float, copies: int) -> str:
        now = stops.index(threshold)
        views = list(zip(panels, ROC_PANELS, strict=True))
        for axes, rows in views:
            plots.ghost(axes, *table(right.rates, copies)[rows])
        curves = table(learners, copies)
        for axes, rows in views:
            plots.curve(axes, *curves[rows], **plots.THIN)
            plots.handle(axes, *curves[rows, now])
        for axes, corner in zip(panels, [(0, 1), (1, 1)], strict=True):
            plots.name_point(axes, corner, "perfect", plots.OPTIMUM)
        caught = np.sum(f[y == 1] >= threshold)
        alarms = copies * np.sum(f[y == 0] >= threshold)
        precision, recall, false_positive_rate = curves[:, now]
        return (
            f"Precision is {precision:.2f}, recall {recall:.2f} and the false positive rate "
            f"{false_positive_rate:#.2g}. It finds {caught} of the {y.sum():.0f} positives, "
            f"with {counted(alarms, 'false alarm')}."
        )

    def nearest(rows: list[int], at: live.Pointer) -> dict[str, float]:
        xs, ys = table(right.rates, at.values["copies"])[rows]
        return {"threshold": stops[np.hypot(xs - at.x, ys - at.y).argmin()]}

    drag = {panel: functools.partial(nearest, rows) for panel, rows in enumerate(ROC_PANELS)}
    threshold = live.list_slider("threshold", min(0.5, stops[-1]), stops, colour=plots.MODEL)
    copies = live.list_slider("negatives ×", 1, (1, 2, 5, 10))
    alt = "The ROC curve, and precision against recall, with a handle on each for the threshold."
    return live.Explorer(
        backdrop, draw, figsize=(9, 3.7), alt=alt, drag=drag, threshold=threshold, copies=copies
    )
