"""Values in, frame out: runs an explorer's drawing functions, and only those that have to run."""

import contextlib
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from mllib_course.learner import LearnerError, NotYet, signature
from mllib_course.live.recorder import Drawing, digest
from mllib_course.live.stage import Stage
from mllib_course.plots.style import course_style

NOT_YET = "Not yet: your function is still to be written. Grey shows what a right one does."


class Caption(NamedTuple):
    """A caption with a verdict on the learner's code, which stands above it and is never cut."""

    text: str
    verdict: str = ""


class Frame(NamedTuple):
    """The whole picture at one setting of the controls. A layer with nothing in it is empty."""

    backdrop: Drawing
    scenery: Drawing
    marks: Drawing
    caption: Caption

    @property
    def layers(self) -> tuple[Drawing, Drawing, Drawing]:
        return self.backdrop, self.scenery, self.marks

    @property
    def id(self) -> str:
        """The same for two frames if they look the same."""
        return digest(ascii([[layer.get("id") for layer in self.layers], self.caption]).encode())


class Drawers(NamedTuple):
    """The three functions that `Explorer` is given."""

    backdrop: Callable[..., Any]
    draw: Callable[..., str | Caption | None]
    scenery: Callable[..., Any] | None


class Camera:
    def __init__(
        self,
        drawers: Drawers,
        names: Iterable[str],
        figsize: tuple[float, float],
        dragged_panels: Iterable[int],
    ) -> None:
        self.stage: Stage | None = None
        self.seconds_for_marks = 0.0
        self._drawers, self._figsize = drawers, figsize
        self._names, self._dragged_panels = list(names), list(dragged_panels)
        self.backdrop_controls = self._named_by(drawers.backdrop)
        self._scenery_controls = self._named_by(drawers.scenery)
        self._backdrop_values: dict[str, Any] = {}
        self._scenery_values: dict[str, Any] | None = None

    def spare(self) -> "Camera":
        """Another, which can change its backdrop while this one keeps its own."""
        return Camera(self._drawers, self._names, self._figsize, self._dragged_panels)

    def needs_new_backdrop(self, values: Mapping[str, Any]) -> bool:
        return self.stage is None or _some(values, self.backdrop_controls) != self._backdrop_values

    def take(self, values: Mapping[str, Any]) -> Frame:
        try:
            with drawing():
                return self._take(values)
        except LearnerError as error:  # in the backdrop, so there is no picture at all
            self.stage = None
            return Frame({}, {}, {}, Caption(_sentence(error)))

    def _take(self, values: Mapping[str, Any]) -> Frame:
        backdrop, draw, scenery = self._drawers
        if self.stage is None or self.needs_new_backdrop(values):
            wanted = _some(values, self.backdrop_controls)

            def draw_backdrop(figure: Figure) -> Any:
                return backdrop(figure, **wanted)

            self.stage = Stage(self._figsize, draw_backdrop, self._dragged_panels)
            self._backdrop_values, self._scenery_values = wanted, None
        stage = self.stage

        wanted = _some(values, self._scenery_controls)
        if scenery and wanted != self._scenery_values:
            self._scenery_values = None  # in case it fails half way
            stage.set_scenery(lambda scene: scenery(scene, **wanted))
            self._scenery_values = wanted

        def draw_marks(scene: Any) -> Any:
            began = time.perf_counter()
            try:
                return draw(scene, **values)
            except LearnerError as error:  # what was drawn before, such as the right answer, stays
                return _sentence(error)
            finally:
                self.seconds_for_marks = time.perf_counter() - began

        caption, marks = stage.draw_frame(draw_marks)
        return Frame(stage.backdrop, stage.scenery, marks, _as_caption(caption))

    def _named_by(self, drawer: Callable[..., Any] | None) -> list[str]:
        parameters = signature(drawer).parameters if drawer else {}
        return [name for name in self._names if name in parameters]


@contextlib.contextmanager
def drawing() -> Iterator[None]:
    """The course's style, and no warnings about what a picture can cope with.

    Overflow is what a diverging run shows, and the browser has letters that matplotlib lacks.
    """
    with course_style(), np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _some(values: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
    return {name: values[name] for name in names}


def _as_caption(drawn: object) -> Caption:
    """A draw function may end in a matplotlib call, whose result is no caption."""
    if isinstance(drawn, Caption):
        return drawn
    return Caption(drawn if isinstance(drawn, str) else "")


def _sentence(error: LearnerError) -> str:
    return NOT_YET if isinstance(error, NotYet) else str(error)
