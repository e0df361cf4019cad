"""The learner's z-score, prediction and raw weights, each beside the right answer."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import inputs
from mllib_course import learner, live, plots
from mllib_course.lessons.lesson06.bowls import offset_and_scale, scalable
from mllib_course.lessons.lesson06.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.panels import GHOST_DOTS, MOVING_DOTS, Fit, around, from_zero, some
from mllib_course.words import listed, number, rounded


@live.follows_edits
def your_z_score(X: ArrayLike, names: Sequence[str], z_score: Function) -> live.Explorer:
    """Each column of X as a strip of dots, before and after the learner's z_score(X)."""
    table = inputs.examples(X).reshape(-1, len(names))
    z_score = Answer(z_score, EXERCISES["z_score"])
    m, n = table.shape
    varies = table != table[0]
    # With fewer rows than this, some column would be constant.
    fewest = max(min(5, m - 1), int(varies.argmax(axis=0).max()) + 1)
    # A strip for each column, with its dots spread out so that equal values can be counted.
    heights = np.arange(n) + np.random.default_rng(0).uniform(-0.25, 0.25, (m, 1))

    def backdrop(figure: Figure) -> tuple[Axes, Axes]:
        if constant := listed(np.compress(~varies.any(axis=0), names)):
            raise learner.LearnerError(f"A constant column has no z-scores. Leave out {constant}.")
        before, after = figure.subplots(1, 2, sharey=True)
        before.set_yticks(range(n), names, parse_math=False)
        view = {"xlim": around(table, 0.04), "ylim": (n - 0.4, -0.6)}
        plots.frame(before, xlabel="value, in its own units", title="Raw", **view)
        after.axvspan(-3, 3, color=plots.TERRAIN(0.3), zorder=0)
        after.axvline(0, color=plots.GHOST, linewidth=0.8)
        xlim = around(np.append(some(z_score.right(table), MOVING_DOTS), (-3.6, 3.6)))
        title = "After your function (−3 to 3 is shaded)"
        return before, plots.frame(after, xlabel="z-score", title=title, xlim=xlim)

    @compared(z_score)
    def draw(panels: tuple[Axes, Axes], examples: int) -> str:
        before, after = panels
        rows = table[:examples]
        shown = some(np.arange(examples), MOVING_DOTS)
        right = z_score.right(rows)
        ys = heights[shown].ravel()
        plots.dots(before, rows[shown].ravel(), ys, alpha=0.75)
        plots.dots(after, right[shown].ravel(), ys, **GHOST_DOTS)
        Z = z_score(rows, Z=rows.shape)
        plots.dots(after, Z[shown].ravel(), ys, alpha=0.75)
        plots.note_strays(after, (Z[shown], 0), "lower right")
        misses = np.abs(Z - right).max(axis=0)
        if misses.max() < 1e-5:
            return "Your dots sit on the grey ones: each column has mean 0, standard deviation 1."
        z_score.differs()
        name = names[misses.argmax()]
        column = Z[:, misses.argmax()]
        return (
            f"Your {name} column has mean {number(round(column.mean(), 9))} and standard "
            f"deviation {number(column.std())}; they should be 0 and 1."
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 2.9),
        alt="A strip of dots for each feature, in raw units and after the learner's scaling.",
        lines=3,
        examples=live.slider("examples used", m, fewest, m, colour=plots.DATA),
    )


@live.follows_edits
def your_prediction(x: ArrayLike, y: ArrayLike, predict: Function) -> live.Explorer:
    """Three new examples, and the learner's predict(X_new, X_train, w, b) for them."""
    problem = scalable(x, y)
    predict = Answer(predict, EXERCISES["predict_scaled"], predictions=(3,))
    left, right = from_zero(problem.x)
    gap = rounded(problem.x.std() / 2)
    w, b = problem.J.best[:1] * problem.x.std(), problem.y.mean()  # the best for z-scores

    def backdrop(figure: Figure) -> Axes:
        fit = Fit(figure.subplots(), problem, "The training examples, and three new ones")
        fit.mark(problem.J.best, **plots.BEST)
        return fit.axes

    @compared(predict)
    def draw(axes: Axes, middle: float) -> str:
        new = middle + gap * np.array([[-1], [0], [1]])
        wanted = problem.predict(problem.J.best, new)
        plots.dots(axes, new[:, 0], wanted, **GHOST_DOTS | {"markersize": 17})
        foot = np.interp(0.09, (0, 1), axes.get_ylim())
        plots.segments(axes, middle, foot, middle, wanted[1], color=plots.MODEL, linestyle=":")
        plots.handle(axes, middle, foot, ways="x")
        yours = predict(new, problem.X, w, b)
        plots.current(axes, new[:, 0], yours, marker="D", markersize=8)
        plots.note_strays(axes, (new, yours), "upper left")
        opening = f"You predict {listed(map(number, yours))}"
        if np.allclose(yours, wanted, 0, 1e-5 * problem.spread):
            return f"{opening}, on the line."
        predict.differs()
        return f"{opening}, not {listed(map(number, wanted))}."

    span = 0.3 * left + 0.7 * right, left + 1.2 * gap, right - 1.2 * gap
    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 2.9),
        drag={0: live.sets("middle")},
        alt="The examples and their best line, with your predictions for three new examples.",
        lines=3,
        middle=live.span_slider("middle new example", *span, stops=80, colour=plots.MODEL),
    )


@live.follows_edits
def your_raw_parameters(x: ArrayLike, y: ArrayLike, raw_parameters: Function) -> live.Explorer:
    """The best line for scaled x, brought back by raw_parameters(w, b, offset, scale)."""
    problem = scalable(x, y)
    unscale = Answer(raw_parameters, EXERCISES["raw_parameters"], raw_w=(1,), raw_b=())
    x = problem.x
    best = problem.J.best
    rows = problem.sample(MOVING_DOTS)

    def backdrop(figure: Figure) -> tuple[Axes, Fit]:
        scaled, raw = figure.subplots(1, 2)
        fit = Fit(raw, problem, "Your line, in raw units")
        fit.mark_ghost(best)
        view = {"xlim": around(np.append((x - x.mean()) / x.std(), (-3.2, 7.2)))}
        labels = {"xlabel": f"scaled {problem.names[0]}", "ylabel": problem.target.label}
        plots.frame(scaled, title="Fitted after scaling", ylim=raw.get_ylim(), **labels, **view)
        return scaled, fit

    @compared(unscale)
    def draw(panels: tuple[Axes, Fit], offset: float, scale: float) -> str:
        scaled, fit = panels
        dots = (x[rows] - offset) / scale, problem.y[rows]
        w = best[0] * scale
        b = best[1] + best[0] * offset
        plots.dots(scaled, *dots, alpha=0.75)
        plots.line(scaled, w, b)
        plots.note_strays(scaled, dots, "lower right")
        yours = np.append(*unscale(np.array([w]), b, np.array([offset]), np.array([scale])))
        fit.mark(yours)
        misses = np.abs(yours - best) @ problem.sizes > 1e-5 * problem.spread
        if misses:
            unscale.differs()
        return (
            f"Scaled, w = {number(w)} and b = {number(b)}. You turn them into "
            f"{problem.describe(yours)}, which {'misses' if misses else 'covers'} the grey line."
        )

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 2.9),
        alt="The best line for the scaled feature, and your version of it in raw units.",
        lines=3,
        **offset_and_scale(x, x.mean(), x.std(), least=0.7 * x.std()),
    )
