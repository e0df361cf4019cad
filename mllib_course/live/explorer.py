"""An explorer: controls, a picture that follows them, and a sentence saying what it shows."""

import base64
import contextlib
import math
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import ipywidgets as widgets
import numpy as np

from mllib_course import front_end
from mllib_course.learner import describe
from mllib_course.live import bar, cells, notches, settings
from mllib_course.live.ahead import Ahead
from mllib_course.live.camera import Camera, Caption, Drawers, Frame, drawing
from mllib_course.live.controls import (
    Pointer,
    add_stop,
    can_gain_stop,
    close_tree,
    has_other_observers,
    nearest_stop,
    reading,
    typed_number,
)
from mllib_course.live.edits import Follower
from mllib_course.live.output import Bundle, Output
from mllib_course.live.picture import Picture
from mllib_course.live.player import Player
from mllib_course.live.stage import DPI, Stage
from mllib_course.live.web import page

STILL_DPI, SAVED_DPI = 150, 250
FORMATS = ("png", "svg", "html")


class Explorer(Output):
    """A live picture.

    `backdrop(figure)` draws what stands still and returns its axes, or anything else.
    `draw(axes, **values)` gets that and the controls' values, draws what moves, and returns a
    caption. If `backdrop` has parameters named after controls, it runs again when those change.

    `scenery(axes, ...)` is for marks that only a few controls move, named in the same way.

    `drag` maps a panel's position in `figure.axes` to a function that takes a `Pointer` and
    returns new values for controls. `arrows(right, up, values)` does the same for the arrow keys.
    `play` names an integer slider for a Play button to advance, every `interval` milliseconds.
    `alt` describes the picture to a screen reader, and the caption has room for `lines` lines.
    Frames are drawn `ahead` of time, which suits a `draw` that does nothing but draw.
    """

    def __init__(
        self,
        backdrop: Callable[..., Any],
        draw: Callable[..., str | Caption | None],
        *,
        figsize: tuple[float, float] = (9, 3.3),
        scenery: Callable[..., Any] | None = None,
        drag: Mapping[int, Callable[[Pointer], Mapping[str, Any]]] | None = None,
        arrows: Callable[[int, int, Mapping[str, Any]], Mapping[str, Any]] | None = None,
        play: str | None = None,
        interval: int = 60,
        alt: str = "A picture that follows the controls above it.",
        lines: int = 2,
        ahead: bool = True,
        **controls: Any,
    ) -> None:
        for name, control in controls.items():
            if not hasattr(control, "observe"):
                raise ValueError(f"{name} must be a control, such as slider('{name}', 5, 0, 10).")
        self.controls = controls
        self.drag = dict(drag or {})
        self.caption = ""
        self.error: Exception | None = None
        self.frame = Frame({}, {}, {}, Caption(""))  # the one on show
        self.seconds_for_marks = 0.0  # how long `draw` took for it
        self.camera = Camera(Drawers(backdrop, draw, scenery), controls, figsize, self.drag)
        self._figsize, self._arrows, self._draws_ahead = figsize, arrows, ahead
        self._start = self.values
        self._holding = False
        self._frames = 0

        self.player = Player(controls[play], interval) if play else None
        self.picture = Picture(
            alt=alt,
            lines=lines,
            has_arrows=bool(arrows),
            size=[DPI * inches for inches in figsize],
            controls=bar.describe(controls),
            player={"id": self.player.button.model_id, "name": play} if self.player else {},
        )
        self.picture.observe(self._follow_arrows, "arrows")
        self.picture.observe(self._follow_pointer, "pointer")
        self.picture.on_msg(self._follow_message)
        self.ahead = Ahead(self)
        self.widget = widgets.VBox(
            [bar.lay_out(controls, self.player, self.reset), self.picture],
            _dom_classes=["mllib-explorer", "mllib-live"],
        )
        for control in controls.values():
            control.observe(self._follow_control, "value")
        is_owned = cells.is_inside_a_handle()
        self._follower = Follower([] if is_owned else [backdrop, draw, scenery], self._follow_edit)
        super().__init__()
        if is_owned or not front_end.pictures_are_off():
            self._redraw()

    @property
    def values(self) -> dict[str, Any]:
        return {name: reading(control) for name, control in self.controls.items()}

    @property
    def stage(self) -> Stage | None:
        return self.camera.stage

    @property
    def moved(self) -> dict[str, Any]:
        """The values that are no longer as they began."""
        return {
            name: value
            for name, value in self.values.items()
            if not _are_equal(value, self._start[name])
        }

    def set(self, **values: Any) -> None:
        """Move several controls, and draw once."""
        with self.holding():
            for name, value in values.items():
                self.controls[name].value = nearest_stop(self.controls[name], value)
        self._redraw()

    def set_exactly(self, values: dict[str, Any]) -> None:
        """Like `set`, but a log slider gains a stop for a value that it lacks."""
        with self.holding():
            for name, value in values.items():
                if can_gain_stop(self.controls[name], value):
                    add_stop(self.controls[name], value)
        self.set(**values)

    def at(self, **values: Any) -> Self:
        """This explorer, with its controls moved. A menu's option may be given by its label."""
        if unknown := values.keys() - self.controls.keys():
            names = ", ".join(self.controls)
            raise ValueError(f"There is no control named {min(unknown)}. There are {names}.")
        self.set_exactly(values | settings.from_json(values, self.controls))
        return self

    def values_after(self, name: str, value: Any) -> dict[str, Any] | None:
        """What the controls would hold if that one were moved, or None if that cannot be known."""
        return self.values | {name: value} if self._does_nothing_else(name) else None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture as it is now, with its caption and settings, as a PNG or SVG file.

        An HTML file also has the controls, which move one at a time with no need of Python.
        """
        path = Path(path).expanduser()
        format = path.suffix.lower().removeprefix(".")
        if format not in FORMATS:
            raise ValueError(
                f"The file's name must end in .png, .svg or .html, but is {path.name!r}."
            )
        path.write_bytes(self._as_file(format))

    @contextlib.contextmanager
    def holding(self) -> Iterator[None]:
        """While this lasts, controls move without drawing."""
        before, self._holding = self._holding, True
        try:
            yield
        finally:
            self._holding = before

    def reset(self) -> None:
        if self.player:
            self.player.stop()
        self.set(**self._start)

    def point(self, panel: int, x: float, y: float, pressed: bool = True) -> None:
        """Act as if the pointer were at (x, y) in that panel."""
        try:
            self.set(**self.drag[panel](Pointer(x, y, pressed, self.values)))
        except Exception as error:
            self.fail(error)

    def restore(self, saved: dict[str, Any]) -> None:
        values = settings.from_json(saved, self.controls)
        if not (values or self.moved):
            return
        try:
            self.set_exactly({name: self._start[name] for name in self.moved} | values)
        except Exception:  # saved by another version of the picture, whose values mean nothing here
            self.reset()

    def close(self) -> None:
        """Free the widgets, the figure, and the data that the drawing functions hold."""
        if self.widget is None:
            return
        self._follower.stop()
        self.ahead.close()
        for control in self.controls.values():
            control.unobserve(self._follow_control, "value")
        close_tree(self.widget)
        # The notebook's output history keeps this object, so it has to let go of everything.
        vars(self).clear()
        self.controls, self.widget = {}, None

    def attach(self, widget: widgets.Widget) -> None:
        """Show another widget above the picture, to be closed along with the rest."""
        self.widget.children = (*self.widget.children[:-1], widget, self.picture)

    def fail(self, error: Exception) -> None:
        """Keep the last good frame, and say what went wrong."""
        caption = Caption(f"The picture could not be drawn. {describe(error)}")
        self.ahead.forget()
        self._show(self.frame._replace(caption=caption), error)

    def still(self) -> Bundle:
        if not self._frames:
            self._redraw()
        if self.stage is None or self.error:
            return {"text/plain": self.caption}, {}
        about = {"image/png": {"width": self.picture.size[0], "alt": self.picture.alt}}
        if front_end.makes_stills():
            return {"text/plain": self.caption}, about
        with drawing():
            png = self.stage.still(self.caption, self.picture.frame["footnote"], "png", STILL_DPI)
        return {"text/plain": self.caption, "image/png": base64.b64encode(png).decode()}, about

    def still_source(self) -> Picture:
        return self.picture

    def _as_file(self, format: str) -> bytes:
        if not self._frames:
            self._redraw()
        self.ahead.tidy()
        if self.stage is None or self.error:
            raise ValueError(f"There is no picture to save. {self.caption}")
        if format == "html":
            return page.document(self)
        with drawing():
            words = settings.in_words(self.controls)
            return self.stage.still(self.caption, words, format, SAVED_DPI)

    def _does_nothing_else(self, name: str) -> bool:
        """Whether moving this control is known to do nothing but change the frame."""
        control = self.controls[name]
        if not (self._draws_ahead and notches.has_notches(control)):
            return False
        return not has_other_observers(control, ours=[self._follow_control, self.player])

    def _follow_edit(self) -> None:
        drawers = Drawers(*self._follower.values)
        self.camera = Camera(drawers, self.controls, self._figsize, self.drag)
        self._redraw()

    def _redraw(self, moved: str | None = None) -> None:
        """`moved` names a control, if that is all that has changed since the last frame."""
        if moved is None:
            self.ahead.forget()
        values = self.values
        if self.stage and self.camera.needs_new_backdrop(values):
            self.picture.send({"kind": "working"})  # that takes long enough to notice
        try:
            frame = self.camera.take(values)
        except Exception as error:
            self.fail(error)
            return
        self.seconds_for_marks = self.camera.seconds_for_marks
        self._show(frame, None)
        self.ahead.follow(moved, frame)

    def _show(self, frame: Frame, error: Exception | None) -> None:
        self.frame, self.error = frame, error
        self.caption = f"{frame.caption.verdict}\n{frame.caption.text}".strip()
        self._frames += 1
        moved = self.moved
        shown = {name: reading(self.controls[name]) for name in self.ahead.names}
        with self.picture.hold_sync():
            self.picture.size = frame.backdrop.get("size", self.picture.size)
            self.picture.backdrop, self.picture.scenery = frame.backdrop, frame.scenery
            self.picture.frame = frame.marks | {
                "caption": frame.caption.text,
                "verdict": frame.caption.verdict,
                "failed": error is not None,
                "number": self._frames,
                "look": frame.id,
                "at": self.ahead.positions(),
                "settings": settings.to_json(moved, self.controls),
                "arguments": settings.as_arguments(shown | moved, self.controls),
                "footnote": f"A still of a live picture. {settings.in_words(self.controls)}",
            }

    def _follow_control(self, change: Any) -> None:
        # A slider set from Python answers with the same value, give or take its last digit.
        is_echo = isinstance(change.owner, widgets.FloatSlider) and math.isclose(
            change.old, change.new, rel_tol=0, abs_tol=1e-9 * (change.owner.max - change.owner.min)
        )
        if not (self._holding or is_echo):
            name = next(name for name, each in self.controls.items() if each is change.owner)
            self._redraw(name if self._does_nothing_else(name) else None)

    def _follow_message(self, _picture: Picture, message: dict[str, Any], _buffers: Any) -> None:
        match message:
            case {"kind": "reached", "name": name} if (
                self._draws_ahead and name in self.ahead.names
            ):
                self.ahead.start(name)
            case {"kind": "reached play"} if self._draws_ahead and self.player:
                self.ahead.start(self.picture.player["name"], self.player.button.step)
            case {"kind": "typed", "name": name, "text": text}:
                if (number := typed_number(text)) is not None:
                    control = self.controls[name]
                    is_exact = can_gain_stop(control, number)
                    self.set_exactly({name: number if is_exact else nearest_stop(control, number)})
            case {"kind": "save", "format": format}:
                try:
                    problem, files = "", [self._as_file(format)]
                except ValueError as error:
                    problem, files = str(error), []
                self.picture.send(message | {"kind": "saved", "problem": problem}, files)

    def _follow_arrows(self, change: Any) -> None:
        # Running totals, so that no press is lost when several arrive merged.
        right, up = (new - old for new, old in zip(change.new, change.old, strict=True))
        if self._arrows:
            self.set(**self._arrows(right, up, self.values))

    def _follow_pointer(self, change: Any) -> None:
        pressed, now = change.new["pressed"], change.new["now"]
        # The press and the first moves may arrive merged into one change.
        began = change.old.get("id") != change.new["id"]
        events = [(pressed, True)] if began else []
        if not began or now != pressed:
            events.append((now, False))
        for panel in self.drag:
            axes = self.stage.figure.axes[panel] if self.stage else None
            if axes and axes.bbox.contains(*pressed):
                to_data = axes.transData.inverted()
                for pixel, is_press in events:
                    x, y = to_data.transform(np.clip(pixel, axes.bbox.min, axes.bbox.max)).tolist()
                    self.point(panel, x, y, pressed=is_press)


def _are_equal(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    try:
        return one is other or bool(one == other)
    except ValueError:  # such as lists of arrays, which have no single answer
        return False
