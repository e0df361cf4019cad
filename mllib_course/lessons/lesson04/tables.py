"""Matrices as tables: a product worked entry by entry, and which shapes go together."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.watch.answers import Answer, Function, compared
from mllib_course.words import listed, number

WIDTH = 9.0  # the canvas is measured in roughly inches, downwards from its top left corner
LARGEST = 5  # rows or columns
CENTRED: dict[str, Any] = {"ha": "center", "va": "center", "parse_math": False}

Shape = tuple[int, int]


class Block(NamedTuple):
    """A rectangle of cells, from the one at its top left."""

    row: int
    column: int
    rows: int = 1
    columns: int = 1


class Grid(NamedTuple):
    """Where the cells of one matrix are on the canvas."""

    left: float
    top: float
    cell_width: float
    cell_height: float

    def at(self, row: Any, column: Any) -> tuple[Any, Any]:
        """The x and y of a cell's top left corner."""
        return self.left + column * self.cell_width, self.top + row * self.cell_height

    def paint(self, axes: Axes, blocks: Sequence[Block], fill: Any, **look: Any) -> None:
        """Rectangles of cells, as one mark."""
        boxes = np.reshape(blocks, (-1, 1, 4))
        firsts, sizes = boxes[..., :2], boxes[..., 2:]
        corners = firsts + sizes * [(0, 0), (0, 1), (1, 1), (1, 0)]
        xs, ys = self.at(corners[..., 0], corners[..., 1])
        path = Path.make_compound_path_from_polys(np.dstack([xs, ys]))
        look = {"edgecolor": plots.GHOST, "linewidth": 0.8} | look
        axes.add_artist(PathPatch(path, facecolor=fill, **look))

    def write(self, axes: Axes, table: Array, title: str) -> None:
        """A matrix's cells and numbers, under a title."""
        self.paint(axes, _cells(*table.shape), "none")
        for (i, j), value in np.ndenumerate(table):
            axes.text(*self.at(i + 0.5, j + 0.5), number(value, 5), size=10.5, **CENTRED)
        middle, _ = self.at(0, table.shape[1] / 2)
        axes.text(middle, 0.12, title, size=10.5, **CENTRED)


@live.follows_edits
def product(
    A: ArrayLike,
    B: ArrayLike,
    dot: Function,
    names: tuple[str, str] = ("A", "B"),
    headings: Sequence[str] = (),
) -> live.Explorer:
    """A @ B, a multiplication at a time, using dot(u, v). `headings` go over A's columns."""
    left, right = np.asarray(A, dtype=float), np.asarray(B, dtype=float)
    _check_product(left.shape, right.shape, names)
    b_is_vector = right.ndim == 1
    shapes = left.shape, right.shape, left.shape[:1] + right.shape[1:]
    right = right.reshape(len(right), -1)
    dot = Answer(dot, np.dot, "dot product")
    rows, terms = left.shape
    columns = right.shape[1]
    entries = _cells(rows, columns)
    grids = _in_a_row([left.shape, right.shape, (rows, columns)])
    first, second, answer = grids

    def backdrop(figure: Figure) -> Axes:
        axes = _canvas(figure, 3.0)
        titles = *names, " @ ".join(names)
        tables = left, right, np.array([[dot(row, column) for column in right.T] for row in left])
        for grid, table, title, shape in zip(grids, tables, titles, shapes, strict=True):
            grid.write(axes, table, f"{title}, shape {shape}")
        for j, heading in enumerate(headings):
            axes.text(first.at(0, j + 0.5)[0], first.top - 0.12, heading, size=8.5, **CENTRED)
        for grid, sign in ((second, "@"), (answer, "=")):
            axes.text(grid.left - 0.45, 1.5, sign, size=15, **CENTRED)
        return axes

    @compared(dot)
    def draw(axes: Axes, step: int) -> str:
        entry, k = divmod(step - 1, terms)
        i, j = divmod(entry, columns)
        for grid, band, pair, colour in (
            (first, Block(i, 0, columns=terms), Block(i, k), plots.DATA),
            (second, Block(0, j, rows=terms), Block(k, j), plots.MODEL),
        ):
            grid.paint(axes, [band], to_rgba(colour, 0.15), linewidth=0)
            grid.paint(axes, [pair], "none", edgecolor=colour, linewidth=2.5)
        # The backdrop holds the whole answer, since covering text is quicker than writing it.
        answer.paint(axes, entries[entry:], "white", zorder=4)
        answer.paint(axes, [entries[entry]], "none", edgecolor=plots.INK, linewidth=2.5, zorder=4)
        u = left[i, : k + 1]
        v = right[: k + 1, j]
        so_far = number(dot(u, v), 5)
        finished = k + 1 == terms
        written = so_far if finished else f"{so_far} …"
        axes.text(*answer.at(i + 0.5, j + 0.5), written, size=10.5, zorder=5, **CENTRED)
        working = "  +  ".join(f"{_factor(a)} × {_factor(b)}" for a, b in zip(u, v, strict=True))
        axes.text(WIDTH / 2, 2.8, f"{working}  =  {so_far}", size=12, **CENTRED)

        partner = names[1] if b_is_vector else f"column {j + 1} of {names[1]}"
        index = f"{i}" if b_is_vector else f"{i}, {j}"
        meeting = f"Row {i + 1} of {names[0]} meets {partner}."
        if not finished:
            return f"{meeting} After {k + 1} of their {terms} pairs, the total so far is {so_far}."
        return f"{meeting} Their dot product is {so_far}: in Python, entry [{index}] of the answer."

    def to_entry(pointer: live.Pointer) -> dict[str, int]:
        i = int((pointer.y - answer.top) // answer.cell_height)
        j = int((pointer.x - answer.left) // answer.cell_width)
        on_answer = 0 <= i < rows and 0 <= j < columns
        return {"step": (i * columns + j + 1) * terms} if on_answer else {}

    return live.Explorer(
        backdrop,
        draw,
        figsize=(WIDTH, 3.0),
        drag={0: to_entry},
        play="step",
        interval=700,
        alt="Two tables of numbers and their product, with the row and column in use marked.",
        step=live.slider("multiplication", terms, 1, len(entries) * terms),
    )


def shapes() -> live.Explorer:
    """Whether NumPy accepts A @ B or A − B, and the shape that comes out."""
    cell, top, middle = 0.36, 0.45, 0.63

    def backdrop(figure: Figure) -> Axes:
        axes = _canvas(figure, 2.4)
        axes.text(6, middle, "=", size=15, **CENTRED)
        return axes

    def draw(axes: Axes, sign: str, **sizes: int) -> str:
        a = sizes["a_rows"], sizes["a_columns"]
        b = sizes["b_rows"], sizes["b_columns"]
        result, caption = _multiplied(a, b) if sign == "@" else _subtracted(a, b)
        axes.text(3, middle, sign, size=15, **CENTRED)
        parts = ("A", a, plots.DATA), ("B", b, plots.MODEL), ("result", result, plots.INK)
        for centre, (name, shape, colour) in zip((1.5, 4.5, 7.5), parts, strict=True):
            if shape is None:
                axes.text(centre, middle, "ValueError", color=plots.ERROR, size=12, **CENTRED)
                continue
            whole = result if result and sign != "@" else shape
            grid = Grid(centre - cell * whole[1] / 2, top, cell, cell)
            if whole != shape:
                grid.paint(axes, _cells(*whole), "none", edgecolor=colour, linestyle=":")
            grid.paint(axes, _cells(*shape), to_rgba(colour, 0.25), edgecolor=colour)
            axes.text(centre, 0.18, f"{name} {shape}", size=11, **CENTRED)
        return caption

    return live.Explorer(
        backdrop,
        draw,
        figsize=(WIDTH, 2.4),
        alt="Two empty grids of adjustable shape, and the grid that results from combining them.",
        a_rows=live.slider("A: rows", 4, 1, LARGEST, colour=plots.DATA),
        b_rows=live.slider("B: rows", 3, 1, LARGEST, colour=plots.MODEL),
        a_columns=live.slider("A: columns", 3, 1, LARGEST, colour=plots.DATA),
        b_columns=live.slider("B: columns", 2, 1, LARGEST, colour=plots.MODEL),
        sign=live.choice("operation", {"A @ B": "@", "A − B": "−"}),
    )


def _multiplied(a: Shape, b: Shape) -> tuple[Shape | None, str]:
    if a[1] != b[0]:
        lengths = f"a row of A has length {a[1]} and a column of B has length {b[0]}"
        return None, f"No product: {lengths}, so their entries cannot be paired off."
    return (a[0], b[1]), (
        f"The rows of A and the columns of B both have length {a[1]}, so they pair off. "
        f"The outer numbers, {a[0]} and {b[1]}, are the shape of the result."
    )


def _subtracted(a: Shape, b: Shape) -> tuple[Shape | None, str]:
    for side, of_a, of_b in zip(("rows", "columns"), a, b, strict=True):
        if of_a != of_b and 1 not in (of_a, of_b):
            rule = "The two numbers must be equal, or one of them must be 1."
            return None, f"No result: A has {of_a} {side} and B has {of_b}. {rule}"
    result = max(a[0], b[0]), max(a[1], b[1])
    repeated = listed(name for name, shape in (("A", a), ("B", b)) if shape != result)
    if not repeated:
        return result, "The shapes are equal, so each entry has exactly one partner."
    return result, f"NumPy repeats {repeated} into the dotted cells, and then subtracts."


def _check_product(a: tuple[int, ...], b: tuple[int, ...], names: tuple[str, str]) -> None:
    given = f"{names[0]} has shape {a} and {names[1]} has shape {b}."
    if len(a) != 2 or len(b) not in (1, 2) or not all(0 < size <= LARGEST for size in a + b):
        sizes = f"with 1 to {LARGEST} rows and columns each"
        raise ValueError(f"This needs a matrix and then a vector or matrix, {sizes}. {given}")
    if a[1] != b[0]:
        raise ValueError(f"The first needs as many columns as the second has rows, but {given}")


def _in_a_row(shapes: Sequence[tuple[int, ...]], gap: float = 0.9) -> list[Grid]:
    """Grids side by side, centred on the canvas."""
    columns = sum(shape[1] for shape in shapes)
    gaps = gap * (len(shapes) - 1)
    width = min(0.85, (WIDTH - gaps - 0.4) / columns)
    height = min(0.45, 1.9 / max(shape[0] for shape in shapes))
    left = (WIDTH - gaps - columns * width) / 2
    grids = []
    for shape in shapes:
        grids.append(Grid(left, 1.5 - height * shape[0] / 2, width, height))
        left += width * shape[1] + gap
    return grids


def _canvas(figure: Figure, height: float) -> Axes:
    axes = figure.add_subplot(xlim=(0, WIDTH), ylim=(height, 0))
    axes.set_axis_off()
    return axes


def _cells(rows: int, columns: int) -> list[Block]:
    return [Block(i, j) for i in range(rows) for j in range(columns)]


def _factor(value: float) -> str:
    return f"({number(value, 5)})" if value < 0 else number(value, 5)
