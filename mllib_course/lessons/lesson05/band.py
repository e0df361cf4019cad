"""What a weight means: one feature's effect, among examples that are alike in another."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import inputs, linear
from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.watch.names import name_of
from mllib_course.watch.panels import crowded, from_zero
from mllib_course.words import counted, number, round_step


def same_size(size: ArrayLike, bedrooms: ArrayLike, price: ArrayLike) -> live.Explorer:
    """The third argument against the second, among examples whose first is in a chosen band."""
    held = name_of(size, "x₁")
    varied = name_of(bedrooms, "x₂")
    target = name_of(price, "y")
    x1 = inputs.examples(size)
    x2, y = inputs.targets(bedrooms, x1), inputs.targets(price, x1)
    # Quantiles, so that a few odd examples don't set the ranges. They still count in the fits.
    usual = np.quantile(x2, (0.001, 0.999))
    low, middle, high = np.quantile(x1, (0.02, 0.5, 0.97))
    gap = round_step(np.ptp(usual) or 1, 5)
    notch = round_step(high - low or 1, 30)
    xlim = usual + [-0.6 * gap, 0.6 * gap]
    groups, group = np.unique(gap * np.round(x2 / gap), return_inverse=True)

    def means(rows: Array) -> tuple[Array, Array]:
        """Each common value of x₂ among these rows, and the mean y that goes with it."""
        counts = np.bincount(group[rows])
        sums = np.bincount(group[rows], y[rows])
        common = np.flatnonzero(counts > min(4, len(y) // 500))  # a mean of fewer is mostly noise
        return groups[common], sums[common] / counts[common]

    def backdrop(figure: Figure) -> tuple[Axes, Axes]:
        panels = figure.subplots(1, 2, width_ratios=(1.25, 1))
        cloud, fit = panels
        shown = min(len(y), 1500)
        across = groups[group[:shown]] + gap * np.random.default_rng(0).uniform(-0.3, 0.3, shown)
        plots.data(cloud, across, x1[:shown], alpha=0.45, **crowded(shown))
        overall = {"color": plots.GHOST, "marker": "s", "linestyle": ":", "label": "all examples"}
        plots.data(fit, *means(np.arange(len(y))), **overall)
        plots.data(fit, [], [], markersize=7, alpha=1, label="those in the band")
        plots.curve(fit, [], [], label="best line for the band")
        plots.legend(fit)
        titles = f"{shown:,} examples, and the band", f"Mean {target} by {varied}"
        for axes, title, name, values in zip(panels, titles, (held, target), (x1, y), strict=True):
            view = {"xlim": xlim, "ylim": from_zero(np.quantile(values, (0, 0.995)))}
            plots.frame(axes, title=title, xlabel=varied.label, ylabel=name.label, **view)
        return cloud, fit

    def draw(panels: tuple[Axes, Axes], size: float, margin: float) -> str:
        cloud, fit = panels
        ends = size - margin, size + margin
        cloud.axhspan(*ends, facecolor=plots.MODEL, alpha=0.22, linewidth=0)
        plots.handle(cloud, np.interp(0.93, (0, 1), xlim), size, ways="y")
        rows = np.flatnonzero((ends[0] <= x1) & (x1 <= ends[1]))
        band = f"{counted(len(rows), 'example')} at {held} = {number(size, 4)} ± {number(margin)}"
        if len(rows) == 0 or np.ptp(x2[rows]) == 0:
            return f"The band has {band}, and nothing to compare. Widen it."
        line = linear.normal_equation(x2[rows], y[rows])
        plots.line(fit, line.w, line.b)
        plots.current(fit, *means(rows), color=plots.DATA, markersize=8)
        change = f"{'lower' if line.w < 0 else 'higher'} by {target.with_unit(number(abs(line.w)))}"
        return f"Among the {band}, adding 1 to {varied} goes with {target} {change}."

    first = notch * round(low / notch)
    last = notch * round(high / notch) if high > low else first + notch
    start = 5 * notch * round(middle / notch / 5)
    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 4),
        drag={0: live.sets(y="size")},
        alt=f"A band of {held}, and the mean {target} against {varied} within that band.",
        size=live.slider(
            held.with_unit(str(held)), start, first, last, notch / 4, colour=plots.MODEL
        ),
        margin=live.slider("give or take", notch, notch, 40 * notch, notch, colour=plots.MODEL),
    )
