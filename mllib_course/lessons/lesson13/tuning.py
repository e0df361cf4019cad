"""The picture for choosing alpha, the scaling and the degree, on the training rows."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.lessons.lesson13.bench import Step, Workbench
from mllib_course.lessons.lesson13.pictures import (
    BenchPicture,
    DrawFrame,
    error_axis,
    error_in_words,
    fixed_axes,
)
from mllib_course.lessons.lesson13.study import DEGREES, SCALINGS, STEPS, AlphaSweep, ExactModel
from mllib_course.live.controls import set_options
from mllib_course.watch.curves import Curve
from mllib_course.watch.descent import show, status_of
from mllib_course.watch.panels import Panel, around
from mllib_course.words import counted, number, rounded, short

MOST_WEIGHTS = 10
DASHES: list[Any] = [(0, (1, 1.5)), (0, (5, 1.5, 1, 1.5)), (0, (4, 2)), "-", (0, (9, 2))]


class Tuner(BenchPicture):
    """A sweep of alphas, descent's weights beside the exact ones, and the error at each degree."""

    depends_on = Step.SCALING

    def __init__(self, bench: Workbench) -> None:
        controls = {
            "alpha": live.log_slider("alpha", 0.1, 0.001, 1, colour=plots.PATH),
            "step": live.slider("step", STEPS, 0, STEPS, colour=plots.MODEL),
            "scaling": live.choice("scaling", list(SCALINGS)),
            "degree": live.choice("degree", list(DEGREES)),
        }
        bench.when(controls["alpha"], bench.choose_alpha)
        bench.when(controls["scaling"], bench.choose_scaling)
        bench.when(controls["degree"], bench.choose_degree)
        alt = "Cost curves for several alphas, descent's weights and the exact, error by degree."
        super().__init__(bench, controls, alt=alt, play="step")

    def set(self, **values: Any) -> None:
        """Alpha moves last, because a new scaling or degree brings its own suggestion."""
        alpha = values.pop("alpha", None)
        if values or alpha is None:
            super().set(**values)
        if alpha is not None:
            super().set(alpha=alpha)

    def reset(self) -> None:
        self.bench.reset_tuning()
        self.set(step=STEPS)

    def controls_to_restore(self) -> list[str]:
        if self.bench.has_readers_choices:
            return ["step"]
        return ["step", "scaling", "degree", "alpha"]

    def match_controls(self, controls: dict[str, Any]) -> None:
        bench = self.bench
        controls["scaling"].value = bench.choices.scaling
        controls["degree"].value = bench.choices.degree
        controls["alpha"].disabled = bench.history is None
        if bench.sweep is not None:
            low = rounded(min(bench.sweep.histories) / 10)
            high = rounded(max(bench.sweep.histories) * 10)
            set_options(controls["alpha"], live.log_slider("alpha", bench.alpha, low, high))

    def draw_model(self, figure: Figure, model: ExactModel) -> DrawFrame:
        bench, sweep = self.bench, self.bench.sweep
        assert sweep
        spans = (0.08, 0.39), (0.56, 0.74), (0.81, 0.98)
        left, middle, right = fixed_axes(figure, *spans, bottom=0.22, top=0.92)
        panels = [_cost_curves(left, sweep), _Weights(middle, model.names, sweep)]
        _errors_by_degree(right, bench.models, model)
        sample = f" on a sample of {sweep.problem.m:,} rows" if model.is_sampled else ""
        error = error_in_words(model.question, model.validation.error)

        def draw(step: int, **_: Any) -> str:
            assert bench.history
            history = bench.history.up_to(step)
            show(panels, history)
            _status, outlook = status_of(sweep.problem, history, bench.alpha)
            return (
                f"After {counted(len(history.path) - 1, 'step')}{sample} "
                f"with alpha = {bench.alpha:g}, "
                f"the cost is {number(history.costs[-1])}. {outlook} "
                f"At degree {model.degree} the exact model's validation error is {error}."
            )

        return draw


def _cost_curves(axes: Axes, sweep: AlphaSweep) -> Curve:
    """The sweep's curves, as a panel on which the reader's own is drawn."""
    top = 1.4 * sweep.histories[sweep.suggested].costs[0]
    curve = Curve(axes, STEPS, top, f"The sweep suggests alpha = {sweep.suggested:g}")
    curve.corner = "lower left"
    # A good alpha does most of its work in the first step, and a plain log axis has no step 0.
    axes.set_xscale("symlog", linthresh=1, linscale=0.4)
    axes.set(xlim=(-0.2, 1.3 * STEPS), xlabel="step (log scale)")
    axes.set_xticks([0, 1, 10, 100], ["0", "1", "10", "100"])
    for (alpha, history), dashes in zip(sweep.histories.items(), DASHES, strict=True):
        costs = np.fmin(history.costs, 9 * top)  # far off the chart, but not too far to draw
        axes.plot(costs, label=f"α = {alpha:g}", color=plots.GHOST, linewidth=1.1, linestyle=dashes)
    plots.legend(axes)
    curve.draw_cost(sweep.problem.J)
    return curve


class _Weights(Panel):
    """The largest weights as z-scores would have them: a star for each, and descent's dot."""

    def __init__(self, axes: Axes, names: list[str], sweep: AlphaSweep) -> None:
        self.axes = axes
        self.to_z = sweep.to_z
        best = sweep.problem.J.best[:-1] * sweep.to_z
        largest_first = np.argsort(-np.abs(best), kind="stable")
        self.shown = np.sort(largest_first[:MOST_WEIGHTS])
        self.rows = np.arange(len(self.shown))

        title = "Largest weights" if len(best) > MOST_WEIGHTS else "Weights"
        axes.set_yticks(self.rows, [short(names[j], 21) for j in self.shown], parse_math=False)
        axes.set(xlim=around(np.append(best, 0), 0.2), ylim=(len(self.rows) - 0.5, -0.5))
        plots.frame(axes, title, "per standard deviation")
        axes.axvline(0, color=plots.GHOST, linewidth=0.6)
        plots.optimum(axes, best[self.shown], self.rows, markersize=19)
        plots.optimum(axes, np.nan, np.nan, markersize=11, label="exact")
        plots.current(axes, np.nan, np.nan, markersize=6.5, label="descent")
        plots.legend(axes)

    def mark(self, point: Array) -> None:
        weights = (point[:-1] * self.to_z)[self.shown]
        plots.current(self.axes, weights, self.rows, markersize=6.5)
        low, high = self.axes.get_xlim()
        self._point_beyond(low, self.rows[weights < low], "<")
        self._point_beyond(high, self.rows[weights > high], ">")

    def _point_beyond(self, edge: float, rows: Array, arrow: str) -> None:
        plots.current(self.axes, np.full(len(rows), edge), rows, marker=arrow)


def _errors_by_degree(axes: Axes, models: dict[int, ExactModel], chosen: ExactModel) -> None:
    degrees = sorted(models)
    label, factor = error_axis(chosen.question)
    training = factor * np.array([models[degree].training.error for degree in degrees])
    validation = factor * np.array([models[degree].validation.error for degree in degrees])
    # An overfitted degree may leave the chart, so that the others can be told apart.
    highest = max(min(validation.max(), 2.5 * validation[0]), training.max())
    top = 1.35 * highest if highest > 0 else factor / 10

    axes.set(xticks=DEGREES, xlim=(0.6, DEGREES[-1] + 0.4), ylim=(0, top))
    plots.frame(axes, title="Error by degree", xlabel="degree", ylabel=label)
    axes.axvspan(chosen.degree - 0.3, chosen.degree + 0.3, color=plots.MODEL, alpha=0.15, lw=0)
    axes.plot(degrees, validation, "s-", color=plots.ERROR, markersize=5, label="validation")
    axes.plot(degrees, training, "o--", color=plots.DATA, markersize=4, label="training")
    plots.note_if_outside(axes, (degrees, validation), "↑ off the chart", "lower right")
    plots.legend(axes)
