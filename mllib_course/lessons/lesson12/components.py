"""Principal components: turning one axis, and keeping a few out of many."""

import functools
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.lessons.lesson12 import dial
from mllib_course.lessons.lesson12.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.panels import GHOST_DOTS
from mllib_course.words import number

CARS = ("weight (z-score)", "horsepower (z-score)")


class Shadows(NamedTuple):
    """The examples dropped onto a line, and how much of their variance that keeps and loses."""

    places: Array
    kept: float
    lost: float


class Components(NamedTuple):
    U: Array  # a column for each direction
    Z: Array  # each example, measured along them
    kept: Array  # the share of the variance in the first 1, 2, ... of them


@live.follows_edits
def turn_the_axis(X: Array, project: Function) -> live.Explorer:
    """The shadows project(X, u) on a line, and the variance that they keep and lose."""
    project = Answer(project, np.dot, "z")
    total = X.var(axis=0).sum()

    def shadows(angle: float) -> Shadows:
        z = project(X, dial.direction(angle))
        rebuilt = np.outer(z, dial.direction(angle))
        return Shadows(rebuilt, z.var(), ((X - rebuilt) ** 2).sum(axis=1).mean())

    def backdrop(figure: Figure) -> tuple[Axes, Axes, int]:
        plane, curves = figure.subplots(1, 2, width_ratios=(1, 1.05))
        at_each_angle = [shadows(angle) for angle in dial.ANGLES]
        kept = np.array([each.kept for each in at_each_angle])
        lost = np.array([each.lost for each in at_each_angle])
        curves.plot(dial.ANGLES, kept, label="kept", **plots.THIN)
        curves.plot(dial.ANGLES, lost, "--", color=plots.ERROR, lw=1.5, label="lost")
        plots.optimum(curves, kept.argmax(), kept.max())
        plots.name_point(curves, (kept.argmax(), kept.max()), "best line", plots.OPTIMUM)
        plots.legend(curves)
        dial.draw_plane(plane, X, CARS, "Drag to turn the line", markersize=4)
        dial.draw_angles(curves, "variance", "What the shadows keep", (0, 1.1 * total))
        return plane, curves, int(kept.argmax())

    @compared(project)
    def draw(panels: tuple[Axes, Axes, int], angle: int) -> str:
        plane, curves, best = panels
        rebuilt, kept, lost = shadows(angle)
        plots.segments(plane, *X.T, *rebuilt.T, linewidth=0.6, alpha=0.6)
        dial.show_axis(plane, dial.direction(angle), linewidth=1)
        dial.show_handles(plane, dial.direction(angle))
        plots.dots(plane, *rebuilt.T, color=plots.MODEL, markersize=4, zorder=5)
        plots.handle(curves, angle, kept, ways="x")
        plots.current(curves, angle, lost, color=plots.ERROR, marker="D", markersize=7)
        caption = (
            f"At {angle}° the shadows keep a variance of {kept:.2f} and lose {lost:.2f}, which add "
            f"up to {kept + lost:.2f}. One number per car holds {kept / total:.0%} of the variance."
        )
        return f"{caption} No other line keeps more." if angle == best else caption

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 4),
        drag={0: dial.turn, 1: live.sets("angle")},
        alt="Cars with their shadows on a line, and the variance kept and lost at every angle.",
        angle=live.slider("angle", 10, 0, 180, colour=plots.MODEL),
    )


@live.follows_edits
def your_rebuild(X: Array, rebuild: Function) -> live.Explorer:
    """The learner's rebuild(z, u), which should put each shadow back on the line."""
    rebuild = Answer(rebuild, EXERCISES["rebuild_from_shadows"])

    def backdrop(figure: Figure) -> tuple[Axes, Axes]:
        cars, rebuilt = figure.subplots(1, 2)
        dial.draw_plane(rebuilt, X, CARS, "Rebuilt from one number each", visible=False)
        return dial.draw_plane(cars, X, CARS, "The cars: drag to turn the line"), rebuilt

    @compared(rebuild, exercise=True)
    def draw(panels: tuple[Axes, Axes], angle: int) -> str:
        cars, rebuilt = panels
        u = dial.direction(angle)
        dial.show_axis(cars, u)
        dial.show_handles(cars, u)
        plots.dots(rebuilt, *np.outer(u, X @ u), **GHOST_DOTS | {"alpha": 0.25})
        got = rebuild(X @ u, u)
        plots.dots(rebuilt, *got.T, color=plots.MODEL, markersize=4)
        plots.note_if_outside(rebuilt, got.T, "some are out of view", "lower right")
        error = number(((X - got) ** 2).sum(axis=1).mean(), 2)
        return f"The rebuilt cars' mean squared distance from the real ones is {error}."

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.7),
        drag={0: dial.turn, 1: dial.turn},
        alt="The cars and a line, beside the same cars rebuilt from their shadows on that line.",
        angle=live.slider("angle", 45, 0, 180, colour=plots.MODEL),
    )


@live.follows_edits
def compress(X: Array, y: Array, pca: Function) -> live.Explorer:
    """Tumours on the first two directions of pca(X), and one of them rebuilt from the first k."""
    m, n = X.shape
    features = np.arange(1, X.shape[1] + 1)
    pca = Answer(pca, None, U=(n, n), variances=(n,))

    @functools.cache
    def components() -> Components:
        U, variances = pca(X)
        # Signs are a free choice, so we see whether the answer adds up to the covariance.
        fits = np.allclose(U * variances @ U.T, np.cov(X.T, bias=True), 0.01, 1e-6 * X.var())
        is_sorted = (np.diff(variances) <= 1e-9 * X.var()).all()
        if not (fits and np.allclose(U.T @ U, np.eye(n)) and is_sorted):
            pca.differs("These are not the principal components and variances, widest first.")
        return Components(U, X @ U, variances.cumsum() / variances.sum())

    def backdrop(figure: Figure) -> list[Axes]:
        plane, profile, shares = figure.subplots(1, 3, width_ratios=(1.6, 1.4, 0.75))
        _, Z, kept = components()
        plots.classes(plane, Z[:, 0], Z[:, 1], y, ["benign", "malignant"], markersize=3.5)
        plots.legend(plane)
        plots.frame(plane, xlabel="component 1", ylabel="component 2", title="Click a tumour")
        profile.axhline(0, color=plots.GHOST, linewidth=0.6)
        plots.data(profile, [], [], label="measured")
        profile.plot([], [], color=plots.MODEL, linewidth=1.8, label="rebuilt")
        plots.legend(profile)
        plots.frame(profile, xlabel="feature number", ylabel="z-score", xlim=(0, n + 1))
        profile.set(title=f"Its {n} features", ylim=(-3, 4.5))
        shares.plot(features, kept, **plots.THIN)
        shares.yaxis.set_major_formatter("{x:.0%}")
        plots.frame(shares, xlabel="components k", title="Variance kept", ylim=(0, 1.04))
        return [plane, profile, shares]

    @compared(pca)
    def draw(panels: list[Axes], tumour: int, k: int) -> str:
        plane, profile, shares = panels
        U, Z, kept = components()
        x = X[tumour - 1]
        rebuilt = U[:, :k] @ Z[tumour - 1, :k]
        first, second = Z[[tumour - 1], :2].T
        plots.rings(plane, first, second, plots.MODEL, markersize=13, markeredgewidth=2.5)
        plots.segments(profile, features, x, features, rebuilt)
        plots.curve(profile, features, rebuilt, linewidth=1.8)
        plots.dots(profile, features, x, zorder=3)
        plots.note_if_outside(profile, (features, x), "some are off the chart")
        plots.handle(shares, k, kept[k - 1], ways="x")
        return (
            f"Tumour {tumour} is {'malignant' if y[tumour - 1] else 'benign'}. Rebuilt from {k} of "
            f"the {n} components, its z-scores are out by {np.abs(x - rebuilt).mean():.2f} on "
            f"average. Over all {m} tumours, {kept[k - 1]:.1%} of the variance is kept."
        )

    def pick(pointer: live.Pointer) -> dict[str, int]:
        apart = components().Z[:, :2] - (pointer.x, pointer.y)
        return {"tumour": int(np.hypot(*apart.T).argmin()) + 1}

    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 3.7),
        drag={0: pick, 2: live.sets("k")},
        alt="A map of the tumours, one tumour's features measured and rebuilt, and variance kept.",
        tumour=live.slider("tumour", 1, 1, m, colour=plots.MODEL),
        k=live.slider("components k", 2, 1, n, colour=plots.MODEL),
    )
