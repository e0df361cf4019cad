"""Pricing houses by the square foot: first by hand, then with the reader's learning rule."""

import functools

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import datasets
from mllib_course import live, plots
from mllib_course.lessons.lesson00.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.panels import Fit
from mllib_course.watch.problem import Regression
from mllib_course.words import number

PRICES = np.arange(0, 501, 5)  # dollars a square foot


def first_slider() -> live.Explorer:
    """One price per square foot for 50 houses, and how far it misses."""
    houses = datasets.houses().head(50)
    size, price = houses[["size", "price"]].to_numpy().T / 1000
    problem = Regression(size, price)
    misses = np.abs(np.outer(PRICES, problem.x) - problem.y).mean(axis=1)

    def backdrop(figure: Figure) -> tuple[Fit, Axes]:
        left, gauge = figure.subplots(1, 2, width_ratios=(4, 1))
        fit = Fit(left, problem, "50 houses sold in and around Seattle")
        plots.level(gauge, misses.min())
        gauge.text(1, misses.min() + 10, "best", color=plots.OPTIMUM, size=8.5, ha="right")
        limits = {"xlim": (-1, 1), "ylim": (0, 1.1 * misses.max()), "xticks": []}
        return fit, plots.frame(gauge, ylabel="$1000s", title="Average miss", **limits)

    def draw(panels: tuple[Fit, Axes], w: int) -> str:
        fit, gauge = panels
        miss = np.interp(w, PRICES, misses)
        fit.residuals((w, 0))
        plots.bars(gauge, 0, 0, miss, color=plots.ERROR, linewidth=30, alpha=0.8)
        advice = f"Try a {'higher' if w < PRICES[misses.argmin()] else 'lower'} rate."
        if miss < 1.002 * misses.min():
            advice = "No other rate does noticeably better."
        return (
            f"At {w} dollars a square foot, the line misses by {miss:.0f} thousand dollars "
            f"on average. {advice}"
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 2.5),
        alt="House prices against size, a line through them, and a bar for its average miss.",
        w=live.slider("dollars a square foot", 120, 0, int(PRICES[-1]), 5, colour=plots.MODEL),
    )


@live.follows_edits
def your_learner(x: ArrayLike, y: ArrayLike, learn: Function) -> live.Explorer:
    """The w that learn(x, y) finds from the first m houses, as m grows."""
    problem = Regression(x, y, features=1)
    learn = Answer(learn, EXERCISES["price_per_foot"])
    x, y = problem.x, problem.y
    counts = np.arange(1, problem.m + 1)
    right = y.cumsum() / x.cumsum()  # the rate from the first m houses, for each m
    sales = datasets.houses()
    overall = learn.right(sales["size"], sales["price"])
    rates = functools.cache(lambda: learn.over([(x[:m], y[:m]) for m in counts], right))

    def backdrop(figure: Figure) -> tuple[Fit, Axes]:
        left, curve = figure.subplots(1, 2)
        fit = Fit(left, problem, "The houses seen so far, and the line")
        left.lines[0].set_alpha(0.15)
        plots.level(curve, overall, label=f"from all {len(sales):,} sales: {overall:.0f}")
        plots.legend(curve)
        view = {"xlim": (0, len(x) + 1), "ylim": (0, 1.2 * max(right.max(), overall))}
        labels = {"xlabel": "houses seen, m", "ylabel": "w (dollars a square foot)"}
        return fit, plots.frame(curve, title="The rate that is learned", **labels, **view)

    @compared(learn, exercise=True)
    def draw(panels: tuple[Fit, Axes], m: int) -> str:
        fit, curve = panels
        plots.dots(fit.axes, x[:m], y[:m])
        fit.mark_ghost((right[m - 1], 0))
        plots.path(curve, counts[:m], right[:m], markevery=[-1], markersize=11, **plots.GHOSTLY)
        ws = rates()[:m]
        fit.mark((ws[-1], 0))
        plots.path(curve, counts[:m], ws)
        plots.current(curve, m, ws[-1])
        plots.note_if_outside(curve, (m, ws[-1]))
        wanted = f", and grey has {number(right[m - 1])}" if learn.fault else ""
        return f"With m = {m}, it learns w = {number(ws[-1])}{wanted}."

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.6),
        play="m",
        interval=200,
        alt="The line learned from the first m houses, and how its rate settles as m grows.",
        m=live.slider("houses seen", len(x), 1, len(x), colour=plots.DATA),
    )
