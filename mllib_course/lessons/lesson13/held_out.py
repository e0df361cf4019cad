"""The picture of a model's errors on rows that it was not fitted to."""

import textwrap
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.lessons.lesson13.bench import Workbench
from mllib_course.lessons.lesson13.pictures import (
    BenchPicture,
    DrawFrame,
    error_axis,
    error_in_words,
    fixed_axes,
)
from mllib_course.lessons.lesson13.study import ExactModel, Question, Score
from mllib_course.watch.panels import around
from mllib_course.words import number, short, shown

MOST_DOTS = 500
MOST_MISSES = 100


class _Scatter(NamedTuple):
    """Where each held-out row is on one set of axes."""

    axes: Axes
    xs: Array
    ys: Array


class HeldOut(BenchPicture):
    """The error against a baseline, with residuals or a confusion matrix.

    After any change it goes to the validation rows, so that the test rows are not seen by accident.
    """

    def __init__(self, bench: Workbench, rows: str = "validation") -> None:
        if rows not in ("validation", "test"):
            raise ValueError(f'rows must be "validation" or "test", not {rows!r}.')
        controls = {
            "rows": live.choice("rows", ["validation", "test"], rows),
            "miss": live.slider("worst miss no.", 1, 1, MOST_MISSES, colour=plots.MODEL),
        }
        bench.when(controls["rows"], lambda _: self.redraw_backdrop())
        alt = "The error on held-out rows beside a baseline, and the prediction for each row."
        super().__init__(bench, controls, alt=alt, lines=3)

    def refresh(self) -> None:
        with self.holding():
            self.controls["rows"].value = "validation"
        super().refresh()

    def controls_to_restore(self) -> list[str]:
        return ["rows", "miss"] if self.bench.is_tested() else ["miss"]

    def match_controls(self, controls: dict[str, Any]) -> None:
        question = self.bench.question
        controls["miss"].value = 1
        controls["miss"].max = min(MOST_MISSES, len(question.test.y)) if question else 1

    def draw_model(self, figure: Figure, model: ExactModel) -> DrawFrame:
        question = model.question
        rows = self.controls["rows"].value
        score = self.bench.test() if rows == "test" else model.validation
        sample = score.row_set.sample(MOST_DOTS)
        worst_first = np.argsort(-np.abs(score.misses), kind="stable")

        left, middle, right = fixed_axes(figure, (0.08, 0.21), (0.33, 0.6), (0.73, 0.99))
        _error_bars(left, question, score)
        if question.classes:
            scatters = [_probabilities(middle, question, score, sample)]
            _confusion_matrix(right, question, score)
        else:
            scatters = _predictions_and_residuals(middle, right, question, score, sample)
        subject = f"{short(self.bench.source.path.name)}: '{short(question.target)}'"
        title = f"{subject} at degree {model.degree}, on {len(worst_first):,} {rows} rows"
        if len(sample) < len(worst_first):
            title += f" (the dots are a sample of {len(sample)})"
        figure.suptitle(title, y=0.98, size=10.5, weight="bold", parse_math=False)
        summary = self._summary(question, score, rows)

        def draw(miss: int, **_: Any) -> str:
            row = int(worst_first[min(miss, len(worst_first)) - 1])
            for axes, xs, ys in scatters:
                plots.current(axes, xs[row], ys[row])
            where = self._row_name(score.row_set.rows.index[row])
            return f"{summary} The orange dot is {where}: {_miss_in_words(question, score, row)}."

        return draw

    def _summary(self, question: Question, score: Score, rows: str) -> str:
        error = error_in_words(question, score.error)
        baseline = error_in_words(question, score.baseline)
        summary = f"The {rows} error is {error}, against {baseline} for the baseline"
        summary += "." if score.error < score.baseline else ": no better."
        tested = sum(model.target == question.target for model in self.bench.choices.tested)
        if rows == "test" and tested > 1:
            summary += f" {tested} models have now been tested: to pick the best would flatter it."
        return summary

    def _row_name(self, position: int) -> str:
        """Where a row is in the table, and what the first column of labels calls it."""
        for column in self.bench.columns.values():
            value = column.values[position]
            if column.is_label and not pd.isna(value):
                name = value if column.is_text else f"{column.name} {shown(value)}"
                return f"row {position + 1:,} ({short(name, 28)})"
        return f"row {position + 1:,}"


def _error_bars(axes: Axes, question: Question, score: Score) -> None:
    label, factor = error_axis(question)
    errors = [score.baseline, score.error]
    heights = factor * np.array(errors)
    bars = axes.bar(["baseline", "model"], heights, 0.6, color=[plots.GHOST, plots.ERROR])
    axes.bar_label(bars, [error_in_words(question, error) for error in errors], size=8.5)
    plots.frame(axes, title="Error", ylabel=label, ylim=(0, 1.15 * heights.max() or 1))


def _predictions_and_residuals(
    predictions: Axes, residuals: Axes, question: Question, score: Score, sample: Array
) -> list[_Scatter]:
    scatters = [
        _Scatter(predictions, score.row_set.y, score.f),
        _Scatter(residuals, score.f, score.misses),
    ]
    for axes, xs, ys in scatters:
        plots.data(axes, xs[sample], ys[sample])
        axes.set(xlim=around(xs, 0.05), ylim=around(ys, 0.05))
    target = short(question.target, 20)
    true, predicted = f"true {target}", f"predicted {target}"
    plots.frame(predictions, title="On the dashes is perfect", xlabel=true, ylabel=predicted)
    plots.frame(residuals, title="Residuals", xlabel=predicted, ylabel="predicted − true")
    plots.line(predictions, 1, 0, **plots.BEST)
    plots.level(residuals, 0)
    return scatters


def _class_names(question: Question) -> list[str]:
    names = [short(value, 10) for value in question.classes]
    if len(set(names)) == len(names):
        return names
    # Shortened that far, 'Strongly agree' and 'Strongly disagree' would look the same.
    return [textwrap.fill(short(value, 22), 12) for value in question.classes]


def _probabilities(axes: Axes, question: Question, score: Score, sample: Array) -> _Scatter:
    """A band of dots for each true class."""
    y = score.row_set.y
    xs = 1 - score.misses
    ys = y + np.random.default_rng(0).uniform(-0.3, 0.3, len(y))  # spread out, so that all show
    wrong = sample[score.predicted_classes[sample] != y[sample]]
    plots.data(axes, xs[sample], ys[sample])
    plots.rings(axes, xs[wrong], ys[wrong], markersize=12)  # wide enough to show round the dot
    plots.class_rows(
        axes,
        _class_names(question),
        xlim=(-0.04, 1.04),
        xlabel="probability given to the true class",
        title="Mistakes are ringed",
    )
    axes.tick_params("y", labelrotation=0)
    return _Scatter(axes, xs, ys)


def _confusion_matrix(axes: Axes, question: Question, score: Score) -> None:
    size = len(question.classes)
    is_crowded = size > 3
    right, wrong = ("", "") if is_crowded else ("right", "wrong")
    plots.confusion(axes, _class_names(question), np.where(np.eye(size), right, wrong))
    axes.tick_params("y", labelrotation=0)
    axes.tick_params("x", labelsize=8.5 if size < 6 else 6.5)
    if is_crowded:  # slanted names leave no room for a label under them
        axes.tick_params("x", labelrotation=30)
        axes.set(xlabel="", title="What the model says")
    counts = np.zeros((size, size), int)
    np.add.at(counts, (score.row_set.y, score.predicted_classes), 1)
    for (true, predicted), count in np.ndenumerate(counts):
        axes.text(predicted, true, f"{count:,}", ha="center", va="center", size=4 + 22 / size)


def _miss_in_words(question: Question, score: Score, row: int) -> str:
    y, f = score.row_set.y[row], score.f[row]
    if not question.classes:
        digits = _digits_to_tell_apart(f, y)
        return f"predicted {number(f, digits)}, really {number(y, digits)}"
    words = f"really '{short(question.classes[y], 16)}', given a probability of {f[y]:.1%}"
    predicted = score.predicted_classes[row]
    if predicted != y:
        words += f", but it said '{short(question.classes[predicted], 16)}'"
    return words


def _digits_to_tell_apart(f: float, y: float) -> int:
    """The fewest significant figures that show the miss, or three if it is too small to matter."""
    for digits in range(3, 9):
        if abs(f - y) > abs(y) / 10 ** (digits - 1):
            return digits
    return 3
