"""A figure in layers: a backdrop recorded once, scenery that seldom moves, and a frame's marks."""

import functools
import io
import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from mllib_course.live.recorder import Drawing, Recorder
from mllib_course.live.rulers import quick_rulers

DPI = 100


class Stage:
    def __init__(
        self,
        figsize: tuple[float, float],
        backdrop: Callable[[Figure], Any],
        dragged_panels: list[int],
    ) -> None:
        self.backdrop: Drawing = {}
        self.scenery: Drawing = {}
        self._dragged_panels = dragged_panels
        self.figure = Figure(figsize, dpi=DPI, facecolor="white", layout="constrained")
        FigureCanvasAgg(self.figure)
        self.scene = backdrop(self.figure)
        self._recorder = Recorder(self.figure)
        self._panels = self.figure.axes
        for axes in self._panels:  # every new mark asks for this, and it never changes
            axes.patch.get_transform = functools.cache(axes.patch.get_transform)  # type: ignore[method-assign]
        self._fixed = {child for axes in self._panels for child in axes.get_children()}
        self._containers = [list(axes.containers) for axes in self._panels]
        self._titles = [axes.get_title() for axes in self._panels]
        self._recorded: object = None
        self._scenery: list[Artist] = []
        self._scenery_is_new = False

    def set_scenery(self, draw: Callable[[Any], Any]) -> None:
        """Replace the scenery."""
        self._fixed -= set(self._scenery)
        self._clear()
        draw(self.scene)
        self._scenery, self._scenery_is_new = self.marks(), True
        self._fixed |= set(self._scenery)

    def draw_frame(self, draw: Callable[[Any], Any]) -> tuple[Any, Drawing]:
        """Replace the marks, and bring the other layers up to date. Also return draw's result."""
        self._clear()
        result = draw(self.scene)
        marks = self.marks()
        for axes, title in zip(self._panels, self._titles, strict=True):
            if axes.get_title() != title:
                axes.title.set_animated(True)
            if axes.title.get_animated():
                marks.append(axes.title)

        self._recorder.take()  # whatever a failed frame left behind
        if self._axes_states() != self._recorded:
            self.backdrop = self._record_backdrop(self._scenery + marks)
            self._scenery_is_new = self._scenery_is_new or bool(self._scenery)
        if self._scenery_is_new:
            self.scenery, self._scenery_is_new = self._record(self._scenery), False
        return result, self._record(marks)

    def marks(self) -> list[Artist]:
        children = (child for axes in self._panels for child in axes.get_children())
        return [child for child in children if child not in self._fixed]

    def still(self, caption: str, footnote: str, format: str, dpi: int) -> bytes:
        """The current frame as a PNG or SVG file, with its caption underneath."""
        width, height = self.figure.get_size_inches()
        letters = int(13.5 * width)
        lines = [line for part in caption.splitlines() for line in textwrap.wrap(part, letters)]
        depth = 0.18 * len(lines) + 0.1
        write = functools.partial(self.figure.text, 0.012, va="top", parse_math=False)
        texts = [
            write(-0.05 / height, "\n".join(lines), size=9.5),
            write(-depth / height, footnote, size=8, color="0.4"),
        ]
        file = io.BytesIO()
        options: dict[str, Any] = {"pil_kwargs": {"compress_level": 2}} if format == "png" else {}
        whole = Bbox.from_extents(0, -depth - 0.22, width, height)
        with rc_context({"figure.constrained_layout.use": False, "figure.autolayout": False}):
            self.figure.set_layout_engine(None)  # with "none", savefig would draw twice
            self.figure.savefig(file, format=format, dpi=dpi, bbox_inches=whole, **options)
        for text in texts:
            text.remove()
        return file.getvalue()

    def _clear(self) -> None:
        for mark in self.marks():
            mark.remove()
        for axes, containers in zip(self._panels, self._containers, strict=True):
            axes.containers[:] = containers
            axes.set_prop_cycle(None)  # or a line with no colour of its own would change each frame

    def _axes_states(self) -> list[object]:
        """The parts of the backdrop that an ordinary matplotlib call in a frame might change."""
        return [_axes_state(axes) for axes in self._panels]

    def _record(self, marks: list[Artist]) -> Drawing:
        for mark in sorted(marks, key=Artist.get_zorder):
            if hasattr(mark, "do_3d_projection") and mark.get_visible():
                mark.do_3d_projection()
            mark.draw(self._recorder)
        return self._recorder.take()

    def _record_backdrop(self, marks: list[Artist]) -> Drawing:
        for mark in marks:
            mark.set_animated(True)
            mark.set_in_layout(False)
        self.figure.set_layout_engine("constrained")
        # The layout asks the canvas what to measure text with. Ours remembers it between figures.
        canvas: Any = self.figure.canvas
        canvas.get_renderer = lambda: self._recorder
        try:
            with quick_rulers(self._panels):
                self.figure.draw(self._recorder)
        finally:
            del canvas.get_renderer
        # From here on the panels must stay where the recorded backdrop has them.
        self.figure.set_layout_engine("none")
        for axes in self._panels:
            axes.set_autoscale_on(False)
        self._recorded = self._axes_states()
        # Rounded, as the layout's last digits differ from run to run, and an export must not.
        areas = [np.round(self._panels[k].bbox.extents, 1).tolist() for k in self._dragged_panels]
        return self._recorder.take() | {
            "size": list(map(float, self.figure.bbox.size)),
            "areas": areas,
        }


def _axes_state(axes: Axes) -> tuple[object, ...]:
    labels = axes.get_xlabel(), axes.get_ylabel()
    return axes.viewLim.get_points().tolist(), labels, axes.title.get_animated()
