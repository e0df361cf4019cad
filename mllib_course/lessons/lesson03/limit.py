"""Where the limit on alpha comes from: one parabola, then the parabolas that make up a bowl."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib.descent import descend
from mllib_course import live, plots
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.watch.curves import Parabola
from mllib_course.watch.maps import Map, around_large, name_minimum, show_start
from mllib_course.watch.problem import Regression
from mllib_course.watch.walking import walk
from mllib_course.words import number


@live.follows_edits
def one_parameter(x: ArrayLike, y: ArrayLike, factor: Function, steps: int = 10) -> live.Explorer:
    """Descent on J(w) from w = 0, beside the distances that factor(x, alpha) predicts."""
    problem = Regression(x, y, features=1)
    ks = np.arange(steps + 1)
    x = problem.x
    y = problem.y
    curvature = problem.sizes[0] ** 2 or 1
    factor = Answer(factor, lambda x, alpha: 1 - alpha * curvature, "factor")
    best = np.mean(x * y) / curvature
    limit = 2 / curvature
    reach = 2 * abs(best) or 1

    def backdrop(figure: Figure) -> tuple[Axes, Axes]:
        bowl, distances = figure.subplots(1, 2)
        ws = Parabola(bowl, problem, f"{steps} steps on J(w)", (best - reach, best + reach)).ws
        plots.curve(bowl, ws, problem.J(np.outer(ws, (1, 0))), zorder=2, **plots.THIN)
        plots.optimum(bowl, best, problem.J([best, 0]))
        plots.level(distances, 0)
        view = {"xlim": (-0.4, steps + 0.4), "ylim": (-reach, reach), "ylabel": "w − best w"}
        title = "Distance: real (dots) and predicted (rings)"
        return bowl, plots.frame(distances, xlabel="step", title=title, **view)

    @compared(factor)
    def draw(panels: tuple[Axes, Axes], alpha: float) -> str:
        bowl, distances = panels
        # The slope along b is given as 0, so that b stays at 0.
        states = descend(x, y, 0, 0, alpha, lambda x, y, w, _: ((w * x - y) @ x / len(x), 0))
        path = walk(states, steps)
        ws = path[:, 0]
        costs = problem.J(path)
        plots.path(bowl, ws, costs, markersize=5)
        show_start(bowl, (ws[0], costs[0]))
        name_minimum(bowl, (best, problem.J([best, 0])))
        plots.current(bowl, ws[-1], costs[-1])
        plots.note_if_outside(bowl, (ws[-1], costs[-1]), corner="lower right")
        plots.path(distances, ks, ws - best, markersize=5)
        r = round(factor(x, alpha), 9)
        plots.rings(distances, ks, -best * r**ks, plots.INK, markersize=10)
        if not np.allclose(-best * r**ks, ws - best, atol=1e-6 * reach):
            return f"The factor is given as {number(r)}, but that is not what descent does."
        return f"Each step multiplies the distance by {number(r)}, so {_what_w_does(r)}."

    return live.Explorer(
        backdrop,
        draw,
        alt="Descent bouncing on a parabola, and its distance from the minimum after each step.",
        alpha=live.span_slider(
            "alpha", limit / 4, limit / 80, 1.25 * limit, stops=90, colour=plots.PATH
        ),
    )


@live.follows_edits
def slices(x: ArrayLike, y: ArrayLike, curvature: Function) -> live.Explorer:
    """A cut through the bottom of the bowl, and curvature(x, dw, db) in every direction."""
    problem = Regression(x, y, features=1)
    angles = np.arange(181)
    shares = np.linspace(-1, 1, 41)
    J = problem.J
    reach = problem.widths / 2.4
    curvature = Answer(curvature, lambda x, dw, db: np.mean((dw * x + db) ** 2), "curvature")
    # Angles are as the map shows them, or in some units the valley would fall between two.
    moves = reach * np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
    directions = moves / np.hypot(*moves.T)[:, None]
    right = (directions @ J.hessian * directions).sum(axis=1)
    remarks = {
        0: " This is the direction of w alone.",
        90: " This is the direction of b alone.",
        int(right.argmax()) % 180: " This is the sharpest cut, across the valley.",
        int(right.argmin()) % 180: " This is the gentlest cut, along the valley.",
    }
    is_square = np.ptp(reach) == 0
    warning = "" if is_square else " The map's unequal scales distort angles and distances."

    def backdrop(figure: Figure) -> list[Any]:
        side, ground, by_angle = around_large(figure)
        curvatures = curvature.over([(problem.x, *each) for each in directions], right)
        contours = Map(ground, problem.widened(), "The cut, from above", drag="xy")
        contours.draw_cost(J)
        plots.optimum(side, 0, J.lowest)
        view = {"xlim": (-reach[1], reach[1]), "ylim": (0, 1.05 * J(J.best + moves).max())}
        plots.frame(side, "The cut, from the side", "distance from the minimum", "cost J", **view)
        by_angle.plot(angles, curvatures, **plots.THIN)
        scale = "log" if right.max() > 1000 * right.min() else "linear"
        words = "Every direction", "direction (degrees)", "curvature"
        plots.frame(by_angle, *words, xticks=angles[::45], xlim=(0, 180), yscale=scale)
        return [contours, side, by_angle, curvatures]

    @compared(curvature)
    def draw(panels: list[Any], angle: int) -> str:
        contours, side, by_angle, curvatures = panels
        cut = J.best + np.outer(shares, moves[angle])
        plots.curve(contours.axes, *cut[[0, -1]].T)
        for end in cut[[0, -1]]:
            contours.mark(end)
        plots.curve(side, shares * reach[1], J(cut))
        here = curvatures[angle]
        plots.handle(by_angle, angle, here, ways="x")
        return (
            f"At {angle}° the curvature is {number(here)}, which by itself would allow "
            f"any alpha below {number(2 / here)}.{remarks.get(angle % 180, '')}{warning}"
        )

    def towards(pointer: live.Pointer) -> dict[str, float]:
        dw, db = ((pointer.x, pointer.y) - J.best) / reach
        return {"angle": np.degrees(np.arctan2(db, dw)) % 180}

    return live.Explorer(
        backdrop,
        draw,
        drag={1: towards, 2: live.sets("angle")},
        alt="A cut across the contour map, the parabola that it exposes, and its curvature.",
        angle=live.slider("direction", 0, 0, 180, colour=plots.MODEL),
    )


def _what_w_does(factor: float) -> str:
    if factor > 0:
        return "w closes in from one side"
    if factor == 0:
        return "the first step lands exactly on the minimum"
    if factor > -1:
        return "w changes sides at every step, but still closes in"
    if factor == -1:
        return "w bounces between the same two points for ever"
    return "w changes sides and gets further away each time: descent diverges"
