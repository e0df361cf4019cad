"""Why a line fails on labels, and the sigmoid and the loss that take its place."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike

from mllib import linear, logistic
from mllib.inputs import Array
from mllib_course import learner, live, plots
from mllib_course.lessons.lesson09.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.panels import Fit, logit
from mllib_course.watch.problem import Classification
from mllib_course.words import number, round_step

ADDED = 5  # examples of class 1, for the reader to move
LETTER = 4.7  # the average width of a letter in a label, in points


def line_on_labels(x: ArrayLike, y: ArrayLike) -> live.Explorer:
    """The least-squares line through 0/1 labels, as a few examples of class 1 move further out."""
    problem = Classification(x, y, features=1)
    x = problem.x
    y = problem.y
    zero, one = problem.target.classes
    # The added examples go beyond the others, on the side where class 1 is.
    sign = 1 if problem.J.best[0] >= 0 else -1
    notch = round_step(np.ptp(x) or 1, 25)
    near = sign * 2 * notch * np.ceil((sign * x).max() / (2 * notch))
    far = near + sign * 88 * notch
    xlim = sorted([sign * ((sign * x).min() - 15 * notch), far + sign * 6 * notch])

    def backdrop(figure: Figure) -> Axes:
        title = "A straight line through the labels"
        return Fit(figure.subplots(), problem, title, xlim=xlim, ylim=(-0.45, 1.5)).axes

    def draw(axes: Axes, place: float) -> str:
        extra = place + notch * (np.arange(ADDED) - ADDED // 2)
        line = linear.normal_equation(np.append(x, extra), np.append(y, np.ones(ADDED)))
        cut = (0.5 - line.b) / line.w
        missed = x[(line.predict(x) < 0.5) & (y == 1)]
        plots.current(axes, extra, np.ones(ADDED), markeredgecolor=plots.INK, **plots.CLASSES[1])
        plots.handle(axes, place, 1.27, plots.CLASS_COLOURS[1], "x")
        plots.line(axes, line.w, line.b)
        plots.segments(axes, cut, -1, cut, 1.2, color=plots.MODEL, linestyle="--")
        name_sides(axes, cut, -0.33, (zero, one) if line.w > 0 else (one, zero))
        plots.rings(axes, missed[:400], np.ones_like(missed[:400]), markersize=11)
        return (
            f"The line reaches 0.5 at x = {number(cut)}. It calls {len(missed):,} of the "
            f"{y.sum():,.0f} real '{one}' examples '{zero}': they are ringed."
        )

    label = f"{problem.names[0]} of the added examples"
    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.1),
        drag={0: live.sets("place")},
        alt="Examples at heights 0 and 1, a line through them, and five more that can be moved.",
        place=live.span_slider(
            label, near, min(near, far), max(near, far), stops=80, colour=plots.CLASS_COLOURS[1]
        ),
    )


@live.follows_edits
def your_sigmoid(x: ArrayLike, y: ArrayLike, sigmoid: Function) -> live.Explorer:
    """The learner's sigmoid(z) on its own, and as the model sigmoid(wx + b)."""
    problem = Classification(x, y, features=1)
    sigmoid = Answer(sigmoid, EXERCISES["sigmoid"])
    zs = np.linspace(-8, 8, 81)

    def backdrop(figure: Figure) -> tuple[Axes, Fit]:
        alone, fit = figure.subplots(1, 2, width_ratios=(1, 1.5))
        plots.level(alone, 0.5, color=plots.GHOST, linestyle=":")
        plots.ghost(alone, zs, logistic.sigmoid(zs))
        limits = {"xlim": (-8, 8), "ylim": (-0.08, 1.08), "yticks": (0, 0.5, 1)}
        plots.frame(alone, xlabel="z", ylabel="g(z)", title="The sigmoid", **limits)
        return alone, Fit(fit, problem, "The model f = g(wx + b)")

    @compared(sigmoid, exercise=True)
    def draw(panels: tuple[Axes, Fit], w: float, b: float) -> str:
        alone, fit = panels
        fit.mark_ghost((w, b))
        # Past 30 the curve is level anyway, and some right ways of writing it overflow.
        g = sigmoid(np.append(zs, np.clip(w * fit.xs + b, -30, 30)))
        fit.shade(fit.xs, logit(g[len(zs) :]))
        plots.curve(alone, zs, g[: len(zs)])
        plots.curve(fit.axes, fit.xs, g[len(zs) :])
        return "" if sigmoid.fault else crossing(w, b)

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.1),
        alt="The S-shaped sigmoid, and the same curve stretched and shifted over the examples.",
        **problem.sliders(problem.from_z_scores(2, 0)),
    )


def plot_losses(loss: Function) -> None:
    """loss(f, y) for each label, beside the squared error."""
    f = np.linspace(0.002, 0.998, 250)
    loss = Answer(loss, _log_loss, "loss")
    try:
        curves = [loss.over([(each, y) for each in f]) for y in (0, 1)]
    except learner.LearnerError as error:
        print(error)
        return
    figure, panels = plt.subplots(1, 2, figsize=(9, 2.8), sharey=True)
    for y, axes in enumerate(panels):
        if loss.fault:
            plots.ghost(axes, f, _log_loss(f, y))
            figure.suptitle(loss.fault, size=10)
        axes.plot(f, curves[y], color=plots.ERROR, lw=2.2, label="log loss")
        axes.plot(f, (f - y) ** 2, color=plots.INK, lw=1.2, ls="--", label="squared error")
        plots.frame(axes, xlabel="prediction f", title=f"When y = {y}", xlim=(0, 1), ylim=(0, 5))
    panels[0].set_ylabel("loss")
    plots.legend(panels[0])
    plt.show()


def name_sides(axes: Axes, x: float, y: float, classes: Sequence[str], gap: float = 5) -> None:
    """Which class is predicted to the left of x, and which to the right, `gap` points away.

    A name is left out if the panel has no room for it.
    """
    left, right = classes
    here, _ = axes.transData.transform((x, y))
    sides = (
        (f"← says {left}", -gap, "right", here - axes.bbox.x0),
        (f"says {right} →", gap, "left", axes.bbox.x1 - here),
    )
    figure: Any = axes.figure
    for text, shift, anchor, room in sides:
        is_in_view = 0 < room < axes.bbox.width
        if is_in_view and gap + LETTER * len(text) < 72 * room / figure.dpi:
            beside = offset_copy(axes.transData, figure, shift, units="points")
            plots.label(axes, x, y, text, beside, ha=anchor, va="center", size=8.5)


def crossing(w: float, b: float) -> str:
    """A sentence that says where sigmoid(wx + b) passes 0.5."""
    if w == 0:
        return "With w = 0 the curve is level."
    return f"The curve {'rises' if w > 0 else 'falls'} through 0.5 at x = {number(-b / w, 2)}."


def _log_loss(f: Array, y: int) -> Array:
    return -np.log(f if y else 1 - f)
