"""Anomaly detection: one bell curve, a threshold on the density, and what the model cannot see."""

from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mllib.inputs import Array
from mllib.scores import confusion
from mllib_course import learner, live, plots
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.panels import Plane, class_look
from mllib_course.words import number

RADIUS, TEXTURE = "radius of the nuclei", "texture of the nuclei"


class ThresholdScene(NamedTuple):
    plane: Axes
    curves: Axes
    densities: Array  # p at each example
    ovals: plots.Tracer  # the contours of log p


@live.follows_edits
def bell(x: Array, gaussian: Function) -> live.Explorer:
    """gaussian(x, mu, sigma) over a histogram of x, to be fitted by hand."""
    low = float(np.floor(x.min() - x.std()))
    high = float(np.ceil(x.max() + x.std()))
    grid = np.linspace(low, high, 240)
    gaussian = Answer(gaussian, _gaussian, "density")
    best = np.log(_gaussian(x, x.mean(), x.std())).mean()

    def backdrop(figure: Figure) -> Axes:
        axes = figure.subplots()
        heights, edges = np.histogram(x, bins=np.arange(low, high + 0.5, 1), density=True)
        axes.bar(edges[:-1], heights, 1, align="edge", color=plots.DATA, alpha=0.3, ec="white")
        plots.data(axes, x, np.full_like(x, 0.008), marker="|", markeredgewidth=0.8, markersize=9)
        title = f"{len(x)} benign tumours, a tick for each, and your bell curve"
        limits = {"xlim": (low, high), "ylim": (0, 1.7 * heights.max())}
        return plots.frame(axes, xlabel=RADIUS, ylabel="density p", title=title, **limits)

    @compared(gaussian)
    def draw(axes: Axes, mu: float, sigma: float) -> str:
        marks = mu + sigma * np.array([-1.0, 0, 1])
        densities = gaussian(np.concatenate([marks, x, grid]), mu, sigma)  # one call for all three
        heights, at_x, curve = np.split(densities, [len(marks), len(marks) + len(x)])
        plots.curve(axes, grid, curve)
        plots.segments(axes, marks, 0, marks, heights, color=plots.MODEL, ls=":", linewidth=1.3)
        plots.handle(axes, mu, min(heights[1], 0.93 * axes.get_ylim()[1]), ways="x")
        plots.note_if_outside(axes, (mu, heights[1]), "↑ the peak is off the chart")
        fit = np.log(np.maximum(at_x, 1e-300)).mean()
        near = fit > best - 5e-4
        rival = "No bell does better." if near else f"The best bell reaches {number(best, 4)}."
        return (
            f"The dotted lines mark mu and one sigma to each side, which holds "
            f"{(abs(x - mu) < sigma).mean():.0%} of the tumours. "
            f"The mean log density is {number(fit, 4)}. {rival}"
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3),
        drag={0: live.sets("mu")},
        alt="A histogram of tumour radii, with a bell curve whose centre and width can be changed.",
        mu=live.slider(
            "mu", float(round(x.mean() + x.std())), low + 2, high - 2, 0.1, colour=plots.MODEL
        ),
        sigma=live.slider("sigma", 1.2, 0.5, 5, 0.1, colour=plots.MODEL),
    )


@live.follows_edits
def threshold(X: Array, y: Array, p: Function, scores: Function) -> live.Explorer:
    """Which rows have p(X) < epsilon, and the precision, recall and F1 of scores(flagged, y)."""
    p = Answer(p, None)
    scores = Answer(scores, _scores, "precision", "recall", "F1")
    slider = live.log_slider("epsilon", 0.005, 1e-6, 0.02, colour=plots.MODEL)
    epsilons = [stop for _, stop in slider.options]
    table = {}

    def backdrop(figure: Figure) -> ThresholdScene:
        plane, curves = figure.subplots(1, 2, width_ratios=(1.3, 1))
        densities, ovals = _frame_and_measure(plane, X, p, TEXTURE)
        plane.set_title("Shaded by density: drag the oval")
        plots.classes(plane, X[:, 0], X[:, 1], y, ["benign", "malignant"], **class_look(len(y)))
        plots.rings(plane, [], [], plots.MODEL, label="flagged")
        plots.legend(plane)

        table.update({epsilon: scores(densities < epsilon, y) for epsilon in epsilons})
        precision, recall, f1 = np.transpose(list(table.values()))
        curves.plot(epsilons, precision, "--", color=plots.DATA, lw=1.3, label="precision")
        curves.plot(epsilons, recall, ":", color=plots.ERROR, lw=1.8, label="recall")
        curves.plot(epsilons, f1, label="F1", **plots.THIN)
        plots.legend(curves)
        curves.set(xscale="log", xlim=(epsilons[0] / 1.6, epsilons[-1] * 1.6), ylim=(-0.02, 1.04))
        labels = {"xlabel": "epsilon (log scale)", "ylabel": "precision, recall and F1"}
        plots.frame(curves, title="Or drag epsilon", **labels)
        return ThresholdScene(plane, curves, densities, ovals)

    @compared(p, scores)
    def draw(scene: ThresholdScene, epsilon: float) -> str:
        plane, curves, densities, ovals = scene
        flagged = densities < epsilon
        precision, recall, f1 = table[epsilon]
        oval = ovals.lines(np.log(epsilon))
        plots.curve(plane, *oval)
        if np.isfinite(oval).any():
            right, height = oval[:, np.nanargmax(oval[0])]
            plots.handle(plane, right, height, ways="x")
        plots.rings(plane, X[flagged, 0], X[flagged, 1], plots.MODEL, markersize=11)
        plots.bars(curves, epsilon, -0.02, 1.04, linewidth=1.2)
        plots.handle(curves, epsilon, f1, ways="x")
        return (
            f"Outside the oval, {(flagged & (y == 1)).sum()} of the {(y == 1).sum()} malignant "
            f"tumours are flagged, and so are {(flagged & (y == 0)).sum()} of the {(y == 0).sum()} "
            f"benign ones. Precision is {precision:.2f}, recall {recall:.2f} and F1 {f1:.2f}."
        )

    def through(pointer: live.Pointer) -> dict[str, float]:
        """The epsilon whose oval passes through the pointer."""
        return {"epsilon": p(np.array([[pointer.x, pointer.y]]), density=(1,))[0]}

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 4),
        drag={0: through, 1: live.sets("epsilon")},
        alt="Tumours outside an oval are flagged. Beside it, precision, recall and F1 by epsilon.",
        epsilon=slider,
    )


def blind_spot(X: Array, odd: Array, p: Function) -> None:
    """Radius against perimeter, with the contour of p that passes through an odd example."""
    axes = plt.figure(figsize=(6, 3.5)).subplots()
    p = Answer(p, None)
    plots.data(axes, *X.T, markersize=3.5, label="benign tumours")
    try:
        densities, ovals = _frame_and_measure(
            axes, np.vstack([X, odd]), p, "perimeter of the nuclei"
        )
        plots.curve(axes, *ovals.lines(np.log(densities[-1])), label="the same density")
        axes.set_title(p.fault or "An oddity that the model cannot see", wrap=True)
    except learner.LearnerError as error:
        print(error)
    axes.plot(*odd.T, "X", color=plots.INK, markersize=9, zorder=4, label="the mistyped record")
    plots.legend(axes)
    plt.show()


def _frame_and_measure(axes: Axes, X: Array, p: Answer, ylabel: str) -> tuple[Array, plots.Tracer]:
    """Frame and shade the panel. Return p at each example, and the smoother contours of log p."""
    below = X.min(axis=0) - 0.08 * np.ptp(X, axis=0)  # room for the ovals' other side
    plane = Plane(np.vstack([X, below]), (90, 90))
    plane.frame(axes, (RADIUS, ylabel), "")
    on_grid = p(plane.grid, density=(len(plane.grid),))
    total = on_grid.mean() * np.prod(plane.high - plane.low)
    is_spread = on_grid.max() < on_grid.sum() / 10  # or the grid is too coarse to add it up
    if on_grid.min() < 0 or (is_spread and total > 1.02):
        p.differs("A density is never negative, and adds up to 1 over the whole plane.")
    plots.shade_by_amount(axes, plane.tracer(on_grid), on_grid.max(), plots.DATA)
    return p(X, density=(len(X),)), plane.tracer(np.log(np.maximum(on_grid, 1e-300)))


def _gaussian(x: Array, mu: float, sigma: float) -> Array:
    return np.exp(-(((x - mu) / sigma) ** 2) / 2) / (sigma * np.sqrt(2 * np.pi))


def _scores(flagged: Array, y: Array) -> Array:
    """Precision, recall and F1. Each is 0 if it would be 0 / 0."""
    (_, alarms), (missed, caught) = confusion(flagged, y)
    totals = np.array([caught + alarms, caught + missed, caught + (alarms + missed) / 2])
    return caught / np.maximum(totals, 1)
