"""How a feature's offset and scale shape the bowl, and what that costs descent."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import scaling
from mllib.inputs import Array
from mllib_course import learner, live, plots
from mllib_course.lessons.lesson06.drawing import (
    RAW,
    cost_panel,
    frame_map,
    race_panel,
    shape_of,
    show_contours,
    show_run,
    square_around,
    two_maps_and_race,
)
from mllib_course.plots.marks import tick
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.costs import NEVER, Bowl
from mllib_course.watch.curves import Race
from mllib_course.watch.descent import with_costs_drawn
from mllib_course.watch.maps import Map, around_large
from mllib_course.watch.panels import MOVING_DOTS, STILL_DOTS, around, crowded, from_zero
from mllib_course.watch.problem import WIDE, Regression, alpha_slider
from mllib_course.words import number, round_step, rounded


@live.follows_edits
def morph(x: ArrayLike, y: ArrayLike, rescale: Function) -> live.Explorer:
    """The bowl of rescale(x, offset, scale), as the reader chooses the offset and the scale."""
    raw = scalable(x, y)
    rescale = Answer(rescale, _rescale, "scaled x")
    x = raw.x
    y = raw.y
    rows = raw.sample(MOVING_DOTS)
    unit = 10 ** np.round(np.log10(x.std()))
    # The map must hold the minimum both as the picture opens and once x is z-scored.
    stars = [_best_after(raw, 0, unit), _best_after(raw, x.mean(), x.std())]
    low, high = square_around(stars, rounded(3.4 * raw.spread))
    start = low + 0.95 * (high - low)  # far from the star, whichever offset and scale are chosen

    def backdrop(figure: Figure) -> list[Any]:
        fit, contours, curve = around_large(figure)
        fit.axvline(0, color=plots.GHOST, linewidth=0.8)
        view = {"xlim": around(np.append(x / unit, (-3.3, 5.3))), "ylim": from_zero(y)}
        plots.frame(fit, "The best fit", f"scaled {raw.names[0]}", raw.target.label, **view)
        opening = Bowl(x / unit, y)
        needed = opening.steps_to_arrive(start, opening.limit / 2, raw.finish)
        race = cost_panel(curve, raw, np.clip(1000 * needed, 1e7, 1000 * NEVER))
        return [fit, frame_map(contours, "The cost J(w, b)", low, high, shape=WIDE), race]

    @compared(rescale)
    def draw(panels: list[Any], offset: float, scale: float) -> str:
        fit, contours, curve = panels
        scaled = rescale(x, offset, scale)
        bowl = Bowl(scaled, y)
        plots.dots(fit, scaled[rows], y[rows], alpha=0.75)
        plots.line(fit, *bowl.best, **plots.BEST)
        plots.note_strays(fit, (scaled, y), "lower right")
        show_contours(contours, bowl)
        outcome = show_run(contours, curve, bowl, bowl.limit / 2, start=start)
        return (
            f"Scaled, x runs from {number(scaled.min())} to {number(scaled.max())}. "
            f"{shape_of(bowl)} With alpha = {number(bowl.limit / 2, 2)}, descent {outcome}."
        )

    return live.Explorer(
        backdrop,
        draw,
        alt="The examples with x rescaled, the contour map of the cost, and a cost curve.",
        **offset_and_scale(x, 0, unit, least=unit / 100),
    )


@live.follows_edits
def side_by_side(
    x: ArrayLike, y: ArrayLike, rescale: Function, methods: Mapping[str, tuple[float, float]]
) -> live.Explorer:
    """Descent on raw x beside descent on rescale(x, *methods[name]), each with its own alpha."""
    raw = scalable(x, y)
    rescale = Answer(rescale, _rescale, "scaled x")
    stars = [_best_after(raw, *each) for each in methods.values()]
    longest = raw.J.steps_to_arrive(0, raw.J.limit / 4, raw.finish)
    powers = int(np.clip(np.log10(longest + 1) + 1, 4, 12))
    counts = [digit * 10**power for power in range(powers) for digit in (1, 2, 5)]

    def backdrop(figure: Figure, method: str) -> list[Any]:
        if not methods[method][1]:
            raise learner.LearnerError("On this data that method divides by zero. Choose another.")
        bowl = Bowl(rescale(raw.x, *methods[method]), raw.y)
        before, after, curve = two_maps_and_race(figure)
        narrower = "w" if raw.widths[0] < raw.widths[1] else "b"
        magnified = f" ({narrower} magnified)" if np.ptp(raw.widths) else ""
        with_costs_drawn(raw, Map(before, raw, f"Raw{magnified}"))
        show_contours(
            frame_map(after, "Scaled", *square_around([(0, 0), *stars], raw.spread)), bowl
        )
        return [before, after, race_panel(curve, raw, 100 * 10**powers), bowl]

    @compared(rescale)
    def draw(panels: list[Any], alpha: float, raw_alpha: float, steps: int, method: str) -> str:
        before, after, curve, bowl = panels
        slow = show_run(before, curve, raw.J, raw_alpha, steps, **RAW)
        quick = show_run(after, curve, bowl, alpha, steps)
        return (
            f"Raw descent {slow}; its limit on alpha is {number(raw.J.limit)}. "
            f"Scaled descent {quick}; its limit is {number(bowl.limit)}."
        )

    steps = live.list_slider("steps taken", 100, counts, colour=plots.MODEL)
    steps.options = [(tick(count), count) for count in counts]
    steps.value = 100
    return live.Explorer(
        backdrop,
        draw,
        alt="Descent's path on the raw and on the scaled contour map, and both cost curves.",
        alpha=live.log_slider("scaled alpha", 0.3, 0.003, 2.5, colour=plots.PATH),
        raw_alpha=alpha_slider(
            raw.J.limit, 0.25, high=2.5, low=0.025, label="raw alpha", colour=plots.INK
        ),
        steps=steps,
        method=live.choice("method", list(methods)[::-1]),
    )


def two_weights(columns: Mapping[str, ArrayLike], y: ArrayLike) -> live.Explorer:
    """The bowl of the first two `columns`, centred, before and after the first is divided."""
    first, second, *_ = columns
    X = Regression(np.column_stack([columns[first], columns[second]]), y).X
    deviations = np.array([scalable(x, y).x.std() for x in X.T])
    X = X - X.mean(axis=0)
    raw = Regression(X, y)
    even = rounded(deviations[0] / deviations[1], 1)  # the divisor that evens out their spreads
    least = min(1, rounded(even / 10, 2))
    most = max(1, even)
    stars = [raw.J.best[:2] * (scale, 1) for scale in (least, most)]
    low, high = square_around(stars, raw.spread / deviations[1])
    low, high = low - (high - low) / 4, high + (high - low) / 4  # room for a zigzag
    # Centred features leave b's slope to itself, so from its best value b never moves.
    start = np.append(low + (high - low) * (0.55, 0.92), raw.J.best[2])

    def show_bowl(axes: Axes, bowl: Bowl) -> None:
        """Its contours are spaced for the sharper direction, or a raw valley would be one line."""
        show_contours(axes, bowl, bowl.hessian.diagonal()[:2].max())

    def backdrop(figure: Figure) -> list[Any]:
        before, after, curve = two_maps_and_race(figure)
        for axes, title in ((before, "Raw"), (after, f"With {first} divided")):
            frame_map(axes, title, low, high, (f"w₁, for {first}", f"w₂, for {second}"))
        show_bowl(before, raw.J)
        return [before, after, race_panel(curve, raw, 1e10)]

    def draw(panels: list[Any], scale: float, share: float) -> str:
        before, after, curve = panels
        bowl = Bowl(X / (scale, 1), raw.y)
        show_bowl(after, bowl)
        slow = show_run(before, curve, raw.J, share * raw.J.limit, start=start, **RAW)
        quick = show_run(after, curve, bowl, share * bowl.limit, start=start)
        return (
            f"Raw, {shape_of(raw.J).lower()} Descent {slow}. "
            f"With {first} ÷ {number(scale)}, {shape_of(bowl).lower()} Descent {quick}."
        )

    return live.Explorer(
        backdrop,
        draw,
        alt="Contour maps of two weights, before and after one feature is divided, with descent.",
        scale=live.log_slider(
            f"divide {first} by", rounded(even / 10, 2), least, most, colour=plots.DATA
        ),
        share=live.slider(
            "alpha, as a share of its limit", 0.95, 0.05, 1.05, 0.05, colour=plots.PATH
        ),
    )


def correlated(columns: Mapping[str, ArrayLike], y: ArrayLike) -> live.Explorer:
    """The bowl of the first of `columns` with any other, after both have been z-scored."""
    first, *others = columns

    @functools.cache
    def paired_with(second: str) -> Regression:
        X = np.column_stack([columns[first], columns[second]])
        return Regression(scaling.z_score(X).transform(X), y)

    def backdrop(figure: Figure, second: str) -> tuple[Axes, Race]:
        pairs, contours, curve = around_large(figure)
        problem = paired_with(second)
        Z = problem.X[problem.sample(STILL_DOTS)]
        plots.data(pairs, *Z.T, **crowded(len(Z)))
        ends = around(np.append(Z, (-2.8, 4)))
        plots.frame(pairs, "The two features, as z-scores", first, second, xlim=ends, ylim=ends)
        low, high = square_around([(0, 0), problem.J.best[:2]], 2 * problem.spread)
        frame_map(contours, "The cost, with b at its best", low, high, ("w₁", "w₂"), WIDE)
        show_contours(contours, problem.J)
        # One finishing line for every pair, or their steps could not be compared.
        return contours, cost_panel(curve, paired_with(others[0]), 1e4)

    def draw(panels: tuple[Axes, Race], alpha: float, second: str) -> str:
        bowl = paired_with(second).J
        return (
            f"The correlation of {first} and {second} is "
            f"{number(round(bowl.hessian[0, 1], 9), 2)}. "
            f"{shape_of(bowl)} Descent {show_run(*panels, bowl, alpha)}."
        )

    return live.Explorer(
        backdrop,
        draw,
        alt="Two z-scored features against each other, their contour map, and a cost curve.",
        alpha=live.log_slider("alpha", 0.5, 0.002, 2, colour=plots.PATH),
        second=live.choice("second feature", others),
    )


def scalable(x: ArrayLike, y: ArrayLike) -> Regression:
    """The problem, once it is known that x varies."""
    problem = Regression(x, y, features=1)
    if not np.ptp(problem.x):
        raise ValueError("Every x is the same, so there is nothing to scale. Use another feature.")
    return problem


def offset_and_scale(x: Array, offset: float, scale: float, least: float) -> dict[str, Any]:
    """Sliders that start near these values, with a notch at x's mean and standard deviation."""
    spread = x.std()
    near = x.mean() + 1.15 * spread * np.array([-1, 1])
    decimals = 2 - int(np.floor(np.log10(spread)))  # three figures of the spread
    stops = {0.0, round(float(x.mean()), decimals)}
    for ends, count in ((np.append(near, 0), 100), (near, 10)):  # near the mean matters most
        step = round_step(np.ptp(ends), count)
        multiples = range(round(ends.min() / step), round(ends.max() / step) + 1)
        stops |= {rounded(k * step, 12) for k in multiples}
    offset = min(stops, key=lambda stop: abs(stop - offset))
    start = rounded(scale, 3)
    low = rounded(least)
    high = rounded(3.6 * spread)
    return {
        "offset": live.list_slider("offset", offset, sorted(stops), colour=plots.DATA),
        "scale": live.log_slider(
            "scale", start, low, high, also=[rounded(spread, 3)], colour=plots.DATA
        ),
    }


def _rescale(x: Array, offset: float, scale: float) -> Array:
    return (x - offset) / scale


def _best_after(raw: Regression, offset: float, scale: float) -> tuple[float, float]:
    """The best w and b once x has been rescaled like this."""
    w, b = raw.J.best
    return w * scale, b + w * offset
