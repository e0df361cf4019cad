"""A matplotlib renderer that writes down drawing commands for picture.js to carry out.

A frame is then a few kilobytes, no pixels are made in Python, and the picture is sharp at any size.
Coordinates are figure pixels, measured from the bottom left.
"""

import functools
import hashlib
import json
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import BboxBase, Transform

_LETTERS = bytes.maketrans(
    bytes([Path.MOVETO, Path.LINETO, Path.CURVE3, Path.CURVE4, Path.CLOSEPOLY]), b"MLQCZ"
)
FAR = 1e6  # pixels; a browser drops a shape that reaches much further out
MARGIN = 20  # pixels beyond the figure in which a mark could still show
Drawing = dict[str, Any]  # commands in JSON, the binary data that they point into, and an id


class Recorder(RendererBase):
    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.dpi = figure.dpi
        self.width, self.height = figure.bbox.size
        self._bounds = (-MARGIN, -MARGIN, self.width + MARGIN, self.height + MARGIN)
        self._commands: list[dict[str, Any]] = []
        self._data = bytearray()

    def take(self) -> Drawing:
        """Everything drawn since the last call."""
        commands, data = json.dumps(self._commands, separators=(",", ":")), bytes(self._data)
        self._commands, self._data = [], bytearray()
        return {"commands": commands, "data": data, "id": digest(commands.encode() + data)}

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        outline = self._outline(path, transform, trim=rgbFace is None)
        self._commands.append(outline | self._paint(gc, rgbFace))

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        outline = self._outline(marker_path, marker_trans, trim=False)
        places = self._places(trans.transform(path.vertices))
        self._commands.append(outline | self._paint(gc, rgbFace) | places)

    def draw_like(self, mark: Any, example: list[Any], draw: Callable[..., None]) -> None:
        """Draw a line or label by copying the commands of an earlier one that has the same look.

        `example` holds those commands. It is empty for the first such mark, which `draw` draws.
        """
        is_label = isinstance(mark, Text)
        where = np.array(mark.get_position(), float) if is_label else mark.get_xydata()
        points = mark.get_transform().transform(where)
        anchor = points if is_label else 0
        if not example or not len(points) or not np.isfinite(anchor).all():
            first = len(self._commands)
            draw(self)
            if np.abs(anchor).max() < 1e4:  # further out, too few digits are stored
                for command in self._commands[first:]:
                    example.append((command, self._load(command), anchor))
            return
        clip = _corners(mark.get_clip_box() if mark.get_clip_on() else None)
        for command, shape, examples_anchor in example:
            shift = anchor - examples_anchor
            changes: dict[str, Any]
            if "text" in command:
                changes = {"origin": np.add(command["origin"], (*shift, 0)).round(1).tolist()}
            elif is_label:  # the plate behind its text
                changes = {"points": self._store(shape + shift)}
            elif "at" in command:  # a line's markers
                changes = {"points": self._store(shape)} | self._places(points)
            else:
                changes = self._outline(Path(points), None, trim=True)
            self._commands.append(command | changes | {"clip": clip})

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)  # as outlines
            return
        weight = prop.get_weight()
        size = self.points_to_pixels(prop.get_size_in_points())
        self._commands.append(
            {
                "text": s,
                "origin": [round(float(x), 1), round(float(y), 1), float(angle)],
                "room": round(_measure(s, prop, self.dpi)[0], 1),
                "font": f"{prop.get_style()} {'bold' if weight == 'bold' else 400} {size:.1f}px",
                "fill": _css(*gc.get_rgb()),
                "clip": _corners(gc.get_clip_rectangle()),
            }
        )

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        height, width = im.shape[:2]
        self._commands.append(
            {
                "pixels": len(self._data),
                "box": [float(x), float(y), width, height],
                "clip": _corners(gc.get_clip_rectangle()),
            }
        )
        self._data += im.tobytes()

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        if ismath:
            return super().get_text_width_height_descent(s, prop, ismath)
        return _measure(s, prop, self.dpi)

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def flipy(self) -> bool:
        return False

    def _places(self, points: np.ndarray) -> dict[str, Any]:
        visible = ((points > self._bounds[:2]) & (points < self._bounds[2:])).all(axis=1)
        return {"at": self._store(points[visible])}

    def _load(self, command: dict[str, Any]) -> np.ndarray:
        offset, count = command.get("points", (0, 0))
        return np.frombuffer(self._data[offset : offset + 4 * count], "<f4").reshape(-1, 2)

    def _outline(self, path: Path, transform: Transform | None, trim: bool) -> dict[str, Any]:
        clean = path.cleaned(
            transform,
            remove_nans=True,
            clip=self._bounds if trim else None,
            simplify=trim and path.should_simplify,
            curves=True,
        )
        # The last vertex only says "stop".
        codes, vertices = np.asarray(clean.codes)[:-1], np.asarray(clean.vertices)[:-1]
        letters = codes.tobytes().translate(_LETTERS).decode()
        if "Z" in letters:  # matplotlib leaves whatever was in memory as the point that closes
            vertices[codes == Path.CLOSEPOLY] = 0
        return {"moves": letters, "points": self._store(vertices)}

    def _store(self, points: np.ndarray) -> list[int]:
        """Append points to the binary data, and return their byte offset and count of numbers."""
        offset = len(self._data)
        self._data += np.minimum(np.maximum(points, -FAR), FAR).astype("<f4").tobytes()
        return [offset, points.size]

    def _paint(self, gc: GraphicsContextBase, face: Any) -> dict[str, Any]:
        paint: dict[str, Any] = {"clip": _corners(gc.get_clip_rectangle())}
        if face is not None:
            opacity = gc.get_alpha() if gc.get_forced_alpha() or len(face) == 3 else face[3]
            paint["fill"] = _css(*face[:3], opacity)
            if opacity == 1 and not gc.get_antialiased():
                # A canvas always smooths edges, which would leave seams between adjoining cells.
                paint |= {"stroke": paint["fill"], "width": 0.7}
        if gc.get_linewidth() > 0 and gc.get_rgb()[3] > 0:
            paint |= {
                "stroke": _css(*gc.get_rgb()),
                "width": round(self.points_to_pixels(gc.get_linewidth()), 2),
                "cap": gc.get_capstyle().replace("projecting", "square"),
                "join": gc.get_joinstyle(),
            }
            dashes: Any = gc.get_dashes()[1]
            if dashes is not None:
                paint["dashes"] = [round(self.points_to_pixels(float(d)), 2) for d in dashes]
        return paint


def digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def _corners(box: BboxBase | None) -> list[float] | None:
    return None if box is None else [round(edge, 1) for edge in box.get_points().ravel().tolist()]


@functools.lru_cache(maxsize=1024)
def _css(*rgba: float) -> str:
    return "#" + bytes(round(255 * part) for part in rgba).hex()


_RULER = RendererBase()


@functools.lru_cache(maxsize=1024)
def _measure(text: str, font: FontProperties, dpi: float) -> tuple[float, float, float]:
    width, height, descent = _RULER.get_text_width_height_descent(text, font, ismath=False)
    return width * dpi / 72, height * dpi / 72, descent * dpi / 72
