"""Training examples that the reader adds and removes, with the pointer or the keyboard."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mllib import inputs
from mllib.inputs import Array
from mllib_course import live, plots
from mllib_course.lessons.lesson10.straight import labelled
from mllib_course.watch.answers import Function
from mllib_course.watch.names import name_of
from mllib_course.watch.panels import Plane, class_dots, class_look, some
from mllib_course.words import number

Points = tuple[tuple[float, ...], ...]  # a row of (x₁, x₂, y) for each example
REMOVE = -1
MOST_ROWS = 200  # to train on, since every move of a slider is a new fit
REACH = 0.04  # of the panel's width: how near a click must be to remove an example
STRIDE = 0.025  # of its width: how far an arrow key moves the cross
ADDED: dict[str, Any] = {"markersize": 10, "markeredgecolor": plots.INK, "markeredgewidth": 1.5}


class Playground(Plane):
    """Training examples that the reader edits, beside held-out ones that stay as they are."""

    def __init__(self, X: ArrayLike, y: ArrayLike, X_held: ArrayLike, y_held: ArrayLike) -> None:
        self.classes = name_of(y, "y").classes
        X, y, self.labels = labelled(X, y)
        X_held, y_held, _ = labelled(X_held, y_held)
        self.X_held, self.y_held = some(X_held), some(y_held)
        super().__init__(np.vstack([X, self.X_held]), (76, 60))
        rows = some(np.column_stack([X, inputs.labels(y, X)]), MOST_ROWS)
        self.points = tuple(map(tuple, rows.tolist()))
        self._real = set(self.points)
        self.title = "Training examples" if len(rows) == len(X) else f"A sample of the {len(X):,}"
        # A classifier judges all of these in one go.
        self.probes = np.vstack([self.grid, self.X_held])

    def explorer(self, draw: Function, alt: str, shading: str, **controls: Any) -> live.Explorer:
        """`draw(panels, points, **controls)` fits a model to the points, and calls `show_fit`.

        `shading` tells the legend what the shades stand for.
        """
        zero, one = self.classes
        tools = {f"adds a '{one}'": 1, f"adds a '{zero}'": 0, "removes an example": REMOVE}

        def draw_with_cross(
            panels: list[Axes], points: Points, tool: int, cross: Any, **others: float
        ) -> str:
            if not cross:
                return draw(panels, points, **others)
            training, _ = panels
            x, y = cross
            plots.current(training, x, y, marker="+", markersize=18, markeredgecolor="black")
            return f"{draw(panels, points, **others)} The cross is at ({number(x)}, {number(y)})."

        explorer = live.Explorer(
            lambda figure: self._draw_panels(figure, shading),
            draw_with_cross,
            figsize=(9, 3.9),
            drag={0: self._edit},
            arrows=self._move_cross,
            alt=f"{alt} The arrow keys move a cross, and a button above then clicks at it.",
            **controls,
            tool=live.choice("a click", tools),
            points=live.State(self.points),
            cross=live.State(None),  # the keyboard's pointer, unseen until it is used
        )
        button = widgets.Button(description="Click at the cross", layout={"display": "none"})

        def show_button_with_cross(change: Any) -> None:
            button.layout.display = None if change.new else "none"

        explorer.controls["cross"].observe(show_button_with_cross, "value")
        button.on_click(lambda _: explorer.set(**self._click_at_cross(explorer.values)))
        explorer.attach(button)
        return explorer

    def show_fit(
        self,
        panels: list[Axes],
        rows: Array,
        z_rows: Array,
        z_probes: Array,
        shade: Function = plots.shade,
    ) -> str:
        """Both panels, from z at the training rows and at `probes`."""
        training, held_out = panels
        z_grid, z_held = np.split(z_probes, [len(self.grid)])
        z = self.tracer(z_grid)
        shade(training, z)
        boundary = z.lines(0)
        plots.curve(training, *boundary)
        plots.curve(held_out, *boundary, linewidth=1.6)
        is_added = np.array([row not in self._real for row in map(tuple, rows.tolist())])
        class_dots(training, rows[~is_added, :2], rows[~is_added, 2])
        class_dots(training, rows[is_added, :2], rows[is_added, 2], zorder=4.5, **ADDED)
        seen = np.mean((z_rows >= 0) == rows[:, 2])
        unseen = np.mean((z_held >= 0) == self.y_held)
        held = f"{unseen:.0%} on the {len(z_held):,} held out"
        return f"Accuracy is {seen:.0%} on the {len(rows)} training examples, and {held}."

    def _draw_panels(self, figure: Figure, shading: str) -> list[Axes]:
        training, held_out = figure.subplots(1, 2, width_ratios=(1.6, 1))
        plots.classes(held_out, self.X_held[:, 0], self.X_held[:, 1], self.y_held, self.classes)
        plots.classes(training, [], [], [], self.classes, **class_look(len(self.points)))
        added = ADDED | {"marker": "^", "color": plots.GHOST, "linestyle": "none"}
        plots.legend(training, {"added by you": added}, shading)
        self.frame(training, self.labels, f"{self.title}: click to change them")
        return [training, self.frame(held_out, (self.labels[0], ""), "Held-out examples")]

    def _move_cross(self, right: int, up: int, values: Mapping[str, Any]) -> dict[str, Any]:
        """Move the cross. As in a drag, it carries the example that it has just added."""
        here = values["cross"] or (self.low + self.high) / 2
        size = self.high - self.low
        x, y = np.clip(here + STRIDE * size * (right, up), self.low, self.high).tolist()
        is_carrying = values["points"][-1] == (*here, values["tool"])
        carried = self._edit(live.Pointer(x, y, False, values)) if is_carrying else {}
        return {"cross": (x, y), **carried}

    def _click_at_cross(self, values: Mapping[str, Any]) -> dict[str, Any]:
        x, y = self._move_cross(0, 0, values)["cross"]
        return {"cross": (x, y), **self._edit(live.Pointer(x, y, True, values))}

    def _edit(self, pointer: live.Pointer) -> dict[str, Points]:
        """Add, carry or remove an example, as the chosen tool says."""
        points, label = pointer.values["points"], pointer.values["tool"]
        if label != REMOVE:
            kept = points if pointer.pressed else points[:-1]  # a drag carries the new example
            return {"points": (*kept, (pointer.x, pointer.y, label))}
        rows = np.array(points)
        away = np.hypot(*((rows[:, :2] - (pointer.x, pointer.y)) / (self.high - self.low)).T)
        k = int(away.argmin())
        is_last_of_its_class = (rows[:, 2] == rows[k, 2]).sum() == 1
        stays = away[k] > REACH or is_last_of_its_class
        return {} if stays else {"points": points[:k] + points[k + 1 :]}
