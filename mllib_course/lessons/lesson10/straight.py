"""Straight boundaries: one class against all the rest, and the widest margin between two."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import inputs
from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.names import names_of
from mllib_course.watch.panels import MOVING_DOTS, Plane, class_look, logit, some
from mllib_course.words import listed, number

ALL = -1  # in place of a class; a menu would show None as a blank
SWING = 45  # degrees either side of the best boundary


@live.follows_edits
def three_species(
    X: ArrayLike, y: ArrayLike, names: Sequence[str], probabilities: Function
) -> live.Explorer:
    """The regions of probabilities(X), which has a column for each class, and one new example."""
    words = [str(name) for name in names_of(X)]
    X, y, labels = labelled(X, y)
    probabilities = Answer(probabilities, None)
    plane = Plane(X, (200, 200))
    classes = range(len(names))

    def backdrop(figure: Figure, alone: int) -> tuple[Axes, Axes]:
        regions, bars = figure.subplots(1, 2, width_ratios=(2.2, 1))
        F = probabilities(plane.grid, table=(len(plane.grid), len(names)))
        if F.min() < 0 or F.max() > 1:
            probabilities.differs("A probability lies between 0 and 1.")
        for k in classes if alone == ALL else [alone]:
            plots.shade(regions, plane.tracer(logit(F[:, k])), (None, plots.CLASS_SHADES[k]))
            rival = np.delete(F, k, axis=1).max(axis=1) if alone == ALL else 0.5
            plots.curve(regions, *plane.tracer(F[:, k] - rival).lines(0), linewidth=1.6)
        plots.classes(regions, some(X[:, 0]), some(X[:, 1]), some(y), names, **class_look(len(y)))
        plots.legend(regions)
        bars.axvline(0.5, color=plots.GHOST, linestyle=":", linewidth=1.2)
        bars.set(ylim=(len(names) - 0.4, -0.6), yticks=classes, yticklabels=names, xlim=(0, 1.18))
        bars.set(xlabel="probability f", title="What each classifier says", xticks=(0, 0.5, 1))
        return plane.frame(regions, labels, "Drag the new example"), bars

    @compared(probabilities)
    def draw(panels: tuple[Axes, Axes], x1: float, x2: float, alone: int) -> str:
        regions, bars = panels
        f = probabilities(np.array([[x1, x2]]), table=(1, len(names)))[0]
        x, y = np.clip((x1, x2), plane.low, plane.high)  # a slider's round ends may be just outside
        plots.handle(regions, x, y, plots.INK)
        plots.name_point(regions, (x, y), "new example", plots.INK, gap=14)
        for k in classes:
            look = {"color": plots.CLASS_COLOURS[k], "linewidth": 24, "solid_capstyle": "butt"}
            plots.curve(bars, (0, f[k]), (k, k), **look)
            bars.text(f[k] + 0.02, k, f"{f[k]:.2f}", va="center")
        claims = [names[k] for k in classes if f[k] >= 0.5]
        who = f"Claimed by {listed(claims)}" if claims else "No classifier claims it"
        total = f"The probabilities add up to {f.sum():.2f}."
        return f"{who}. The likeliest class is {names[f.argmax()]}. {total}"

    start = X.mean(axis=0) + X.std(axis=0) * (-0.3, -0.3)
    x1, x2 = (
        live.span_slider(*each, stops=60, colour=plots.INK)
        for each in zip(words, start, plane.low, plane.high, strict=True)
    )
    views = {f"{name} against the rest": k for k, name in enumerate(names)}
    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.9),
        drag={0: live.sets("x1", "x2")},
        alt="Examples in a region for each class, and a bar for each classifier's probability.",
        x1=x1,
        x2=x2,
        alone=live.choice("show", {"the likeliest class": ALL} | views),
    )


@live.follows_edits
def margins(X: ArrayLike, y: ArrayLike, names: Sequence[str], margin: Function) -> live.Explorer:
    """A boundary to turn and shift by hand, and its margin(X, t, w, b).

    y holds two positions in `names`. The lower becomes t = −1, and the higher t = 1.
    """
    X, y, labels = labelled(X, y)
    margin = Answer(margin, _margin, "margin")
    pair = np.unique(y).astype(int).tolist()
    if len(pair) != 2:
        raise ValueError(f"A margin lies between two classes, but y has {len(pair)}.")
    t = np.where(y == pair[1], 1, -1)
    colours = [plots.CLASS_SHADES[k] for k in pair]
    centre = (X.min(axis=0) + X.max(axis=0)) / 2
    size = np.ptp(X, axis=0)
    plane = Plane(centre + np.outer((-0.5, 0.5), size.max() * np.array([1.25, 1])))
    # Turning about an origin that is far away would swing the boundary out of view.
    is_origin_outside = (abs(centre) > size / 2).any()
    pivot = centre if is_origin_outside else np.zeros(2)

    angles = np.arange(-180, 180, 0.05)
    widest = _widest_margins(X, t, angles)
    best = float(angles[widest.argmax()])
    most = float(widest.max())
    if most <= 0:
        raise ValueError("No straight boundary has a margin: the classes overlap, or need scaling.")
    middle = 5 * round(best / 5)
    first = _margin(X - pivot, t, _across(middle - 10), 0)  # as the picture opens
    unshifted = _margin(X - pivot, t, _across(best), 0)
    reach = 0.4 * size.max() + most - unshifted

    def backdrop(figure: Figure) -> tuple[Axes, Axes]:
        street, curve = figure.subplots(1, 2, width_ratios=(1.35, 1))
        for k in pair:
            look = plots.CLASSES[k] | class_look(len(y)) | {"label": names[k]}
            plots.data(street, *some(X[y == k]).T, **look)
        plots.legend(street)
        plots.level(curve, 0, color=plots.GHOST, linestyle=":")
        shown = middle + np.linspace(-SWING, SWING, 900)
        plots.curve(curve, shown, np.interp(shown, angles, widest, period=360), **plots.THIN)
        plots.optimum(curve, best, most)
        curve.set(xlim=shown[[0, -1]], ylim=(min(-most, 1.2 * first), 1.25 * most), ylabel="margin")
        plots.frame(curve, xlabel="angle (degrees)", title="The widest margin at each angle")
        # Equal scales, or the nearest example would not look nearest.
        return plane.frame(street, labels, "The boundary and its margin", aspect=1), curve

    @compared(margin)
    def draw(panels: tuple[Axes, Axes], angle: float, b: float) -> str:
        street, curve = panels
        w = _across(angle)
        b -= float(w @ pivot)
        # Doubling w and b keeps the boundary, and shows up a margin that forgets to divide by |w|.
        width = margin(X, t, 2 * w, 2 * b)
        _show_margin(street, plane.tracer(plane.grid @ w + b), max(width, 0), colours)
        plots.current(curve, angle, width)
        plots.name_point(curve, (best, most), "widest", plots.OPTIMUM)
        plots.note_if_outside(curve, (angle, width), corner="lower left")
        return _ring_the_nearest(street, X, t * (X @ w + b), width, most)

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.9),
        alt="A boundary between two classes with an empty strip around it, and the strip's width.",
        angle=live.slider(
            "angle", middle - 10, middle - SWING, middle + SWING, 0.5, colour=plots.MODEL
        ),
        b=live.span_slider(
            "shift" if pivot.any() else "b", 0, -reach, reach, stops=200, colour=plots.MODEL
        ),
    )


def _show_margin(axes: Axes, distance: plots.Tracer, width: float, colours: list[str]) -> None:
    """The boundary in its empty strip. There is no probability here, so each side has one tint."""
    distance.fill(axes, -np.inf, -width, facecolor=colours[0], alpha=0.16)
    distance.fill(axes, width, np.inf, facecolor=colours[1], alpha=0.16)
    plots.curve(axes, *distance.lines(0))
    if width:
        plots.curve(axes, *distance.lines(-width, width), linewidth=0.9, linestyle="--")


def _ring_the_nearest(axes: Axes, X: Array, clearances: Array, width: float, most: float) -> str:
    """Ring the examples that set the margin, and compare its `width` with the `most` possible."""
    distance = number(width, 2)
    wrong = clearances <= 0
    if wrong.any():
        plots.rings(axes, *some(X[wrong], MOVING_DOTS).T)
        verb = "is" if wrong.sum() == 1 else "are"
        count = f"{wrong.sum():,} of {len(X):,} examples {verb} on the wrong side"
        return f"{count}, ringed, so the margin is negative: {distance}."
    nearest = some(X[clearances < clearances.min() + 0.05 * most], MOVING_DOTS)
    plots.rings(axes, nearest[:, 0], nearest[:, 1], plots.INK, markersize=12)
    outlook = f"The widest possible is {number(most, 2)}."
    if width > 0.96 * most:
        outlook = "You have all but reached the star."
    return (
        f"Every example is on its own side. The nearest, ringed, is {distance} away: "
        f"that is the margin. {outlook}"
    )


def labelled(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, list[str]]:
    """X and y as arrays, and a label for each of the two axes."""
    rows = inputs.examples(X, 2)
    return rows, inputs.targets(y, rows), [name.label for name in names_of(X)]


def _margin(X: Array, t: Array, w: Array, b: float) -> float:
    return np.min(t * (X @ w + b)) / np.hypot(*w)


def _widest_margins(X: Array, t: Array, angles: Array) -> Array:
    """At each angle, half the gap between the classes. It is negative if they overlap."""
    gaps = []
    for few in np.split(angles, 72):  # all at once would take too much memory
        z = X @ _across(few)
        gaps.append(z[t > 0].min(axis=0) - z[t < 0].max(axis=0))
    return np.hstack(gaps) / 2


def _across(angle: ArrayLike) -> Array:
    """The w of length 1 whose boundary is at `angle` degrees to the x₁ axis."""
    return np.array([np.sin(np.radians(angle)), -np.cos(np.radians(angle))])
