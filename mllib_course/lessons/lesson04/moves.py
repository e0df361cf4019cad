"""A 2 × 2 matrix as a movement of the plane, seen in what it does to a drawing of a house."""

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.lessons.lesson04.exercises import EXERCISES
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.words import number

# The walls are the unit square. The door and chimney are to one side, so that a flip shows.
_ACROSS = 0, 0.16, 0.16, 0.43, 0.43, 1, 1, 0.87, 0.87, 0.71, 0.71, 0.5, 0, 0
_UP = 0, 0, 0.58, 0.58, 0, 0, 1, 1.13, 1.47, 1.47, 1.29, 1.5, 1, 0
HOUSE = np.column_stack([_ACROSS, _UP])
STRETCH = np.array([[2.0, 0], [0, 1]])
COLUMN_COLOURS = plots.MODEL, plots.PATH  # of the arrows that show a matrix's two columns
# Squared paper: the two ends of each of its lines.
RULINGS = np.vstack([[(k, -8.0), (k, 8), (-8, k), (8, k)] for k in range(-8, 9)])


@live.follows_edits
def plane(move: Function, inverse: Function) -> live.Explorer:
    """The house after move(A, points), and after inverse(A) has moved it back."""
    move = Answer(move, lambda A, points: points @ A.T, "table of points")
    inverse = Answer(inverse, np.linalg.inv, "inverse")
    drawing = np.vstack([np.eye(2), HOUSE, RULINGS])  # the two arrows' tips come first
    held = ("a", "c")  # the column of A whose arrow is being dragged

    def backdrop(figure: Figure) -> list[Axes]:
        titles = "After A: drag an arrow's tip", "Then its inverse\n(enlarged)"
        panels = _panels(figure, *titles, middle=1.55)
        before, _, back = panels
        _squared_paper(before, RULINGS)
        _arrows(before, np.eye(2))
        back.set(xlim=(-0.7, 1.7), ylim=(-0.45, 1.95))
        plots.ghost(back, *HOUSE.T)
        return panels

    @compared(move, inverse)
    def draw(panels: list[Axes], a: float, b: float, c: float, d: float, rounded: bool) -> str:
        _, after, back = panels
        A = np.array([[a, b], [c, d]])
        tips, house, rulings = np.split(move(A, drawing), [2, 2 + len(HOUSE)])
        house = house.round(1) if rounded else house
        _squared_paper(after, rulings)
        _house(after, house)
        _arrows(after, tips)
        for (x, y), colour in zip(tips, COLUMN_COLOURS, strict=True):
            plots.handle(after, x, y, colour)

        determinant = round(a * d - b * c, 10)  # the sliders' decimals are not exact in binary
        start = f"The determinant is {number(determinant, 4)}"
        if determinant == 0:
            plots.note(back, "there is no inverse", "upper left")
            flat = "line" if A.any() else "point"
            return f"{start}: A is singular. The whole plane lands on one {flat}, with no way back."
        undo = inverse(A)
        returned = move(undo, house)
        _house(back, returned)
        error = np.hypot(*(returned - HOUSE).T).max()
        flip = ", and the house is mirrored" if determinant < 0 else ""
        outcome = f"misses by up to {number(error, 2)}" if error > 1e-9 else "undoes it exactly"
        return (
            f"{start}: areas are multiplied by {number(abs(determinant), 4)}{flip}. "
            f"The inverse, with entries as large as {number(np.abs(undo).max())}, {outcome}."
        )

    def to_column(pointer: live.Pointer) -> dict[str, float]:
        nonlocal held
        now = pointer.values
        here = pointer.x, pointer.y
        if pointer.pressed:
            columns = ("a", "c"), ("b", "d")
            held = min(columns, key=lambda column: math.dist([now[name] for name in column], here))
        return dict(zip(held, here, strict=True))

    first, second = COLUMN_COLOURS
    return live.Explorer(
        backdrop,
        draw,
        figsize=(9, 4),
        drag={1: to_column},
        alt="A drawing of a house on a grid, then bent by a matrix, then restored by its inverse.",
        a=live.slider("a", 1.5, -2, 2, 0.05, colour=first),
        b=live.slider("b", 0.5, -2, 2, 0.05, colour=second),
        c=live.slider("c", 0.5, -2, 2, 0.05, colour=first),
        d=live.slider("d", 1.0, -2, 2, 0.05, colour=second),
        rounded=live.rare(live.toggle("round the moved points to one decimal")),
    )


def both_orders(A: ArrayLike, B: ArrayLike, names: tuple[str, str] = ("A", "B")) -> None:
    """The house, and where A @ B and B @ A take it."""
    A, B = np.asarray(A), np.asarray(B)
    if not A.shape == B.shape == (2, 2):
        raise ValueError(f"This picture needs two 2 × 2 matrices, not {A.shape} and {B.shape}.")
    a, b = names
    titles = f"{a} @ {b}: {b} acts first", f"{b} @ {a}: {a} acts first"
    panels = _panels(plt.figure(figsize=(9, 3.2)), *titles, reach=3.2)
    before, *afters = panels
    _squared_paper(before, RULINGS)
    for axes, matrix in zip(afters, (A @ B, B @ A), strict=True):
        _squared_paper(axes, RULINGS @ matrix.T)
        _house(axes, HOUSE @ matrix.T)
    plt.show()


@live.follows_edits
def your_product(product: Function) -> live.Explorer:
    """The learner's product(A, B) multiplies a turn by a stretch, in both orders."""
    product = Answer(product, EXERCISES["matrix_product"])
    titles = "my_product(turn, stretch)", "my_product(stretch, turn)"

    @compared(product, exercise=True)
    def draw(panels: list[Axes], angle: int) -> str:
        _, *afters = panels
        pairs = (_turn(angle), STRETCH), (STRETCH, _turn(angle))
        for axes, (A, B) in zip(afters, pairs, strict=True):
            plots.ghost(axes, *A @ B @ HOUSE.T)
        for axes, pair in zip(afters, pairs, strict=True):
            _house(axes, HOUSE @ product(*pair).T)
        return f"With a turn of {angle}°, the two orders {'differ' if angle % 180 else 'agree'}."

    return live.Explorer(
        lambda figure: _panels(figure, *titles, reach=3.2),
        draw,
        alt="A house, stretched and then turned, and turned and then stretched.",
        angle=live.slider("turn (degrees)", 45, 0, 360, 5, colour=plots.DATA),
    )


@live.follows_edits
def your_undo(undo: Function) -> live.Explorer:
    """The house is stretched and then turned. The learner's undo(first, second) brings it back."""
    undo = Answer(undo, EXERCISES["undo_two_moves"])

    def backdrop(figure: Figure) -> list[Axes]:
        panels = _panels(figure, "Stretched, then turned", "After your matrix")
        _, _, back = panels
        plots.ghost(back, *HOUSE.T)
        return panels

    @compared(undo)
    def draw(panels: list[Axes], angle: int) -> str:
        _, after, back = panels
        house = HOUSE @ (_turn(angle) @ STRETCH).T
        _house(after, house)
        returned = house @ undo(STRETCH, _turn(angle)).T
        _house(back, returned)
        outcome = "brings" if np.allclose(returned, HOUSE) else "does not bring"
        return f"After a stretch and a turn of {angle}°, your matrix {outcome} the house back."

    return live.Explorer(
        backdrop,
        draw,
        alt="A house, the same house stretched and turned, and your attempt to restore it.",
        angle=live.slider("turn (degrees)", 60, 0, 360, 5, colour=plots.DATA),
    )


def _turn(degrees: float) -> Array:
    cos = np.cos(np.radians(degrees))
    sin = np.sin(np.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def _panels(figure: Figure, *titles: str, reach: float = 2.5, middle: float = 1) -> list[Axes]:
    """The house as it starts, and then an empty panel for each title.

    The middle panel is `middle` times as wide as the others.
    """
    panels = list(figure.subplots(1, 3, width_ratios=(1, middle, 1), subplot_kw={"box_aspect": 1}))
    for axes, title in zip(panels, ("Before", *titles), strict=True):
        axes.axhline(0, color=plots.GHOST, linewidth=0.7, zorder=0.5)
        axes.axvline(0, color=plots.GHOST, linewidth=0.7, zorder=0.5)
        axes.set(title=title, xlabel="across", xlim=(-reach, reach), ylim=(-reach, reach))
        axes.locator_params(integer=True)
    panels[0].set_ylabel("up")
    _house(panels[0], HOUSE)
    return panels


def _squared_paper(axes: Axes, ends: Array) -> None:
    """Squared paper, from the two ends of each of its lines."""
    plots.segments(axes, *ends[::2].T, *ends[1::2].T, color=plots.DATA, alpha=0.22, zorder=0.6)


def _house(axes: Axes, corners: Array) -> None:
    look: dict[str, Any] = {"edgecolor": plots.DATA, "linewidth": 1.6, "joinstyle": "round"}
    axes.add_artist(Polygon(corners, facecolor=to_rgba(plots.DATA, 0.25), zorder=2, **look))
    free_corner = "lower left" if corners[:, 1].mean() > 0 else "upper left"
    plots.note_if_outside(axes, corners.T, "the house runs off the chart", free_corner)


def _arrows(axes: Axes, tips: Array) -> None:
    """From the origin to each of two tips, numbered like the columns that they show."""
    # As complex numbers, which turn by multiplication.
    for name, tip, colour in zip("12", tips @ (1, 1j), COLUMN_COLOURS, strict=True):
        back = min(abs(tip), 0.25) * np.exp(1j * np.angle(tip))
        ends = np.array([0, tip - back * np.exp(0.45j), tip - back * np.exp(-0.45j)])
        look = {"color": colour, "linewidth": 2.2, "zorder": 3, "solid_capstyle": "round"}
        plots.segments(axes, ends.real, ends.imag, tip.real, tip.imag, **look)
        plots.name_point(axes, (tip.real, tip.imag), name, colour, gap=13)
