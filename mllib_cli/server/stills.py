"""Saves each of our live outputs as a small still, since a widget cannot outlast its kernel.

The JupyterLab extension has usually put in a still of what was on screen. Other front ends send the
widget, with the still that was made when its cell ran.
"""

import base64
import functools
import io
import logging
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mllib_cli.notebooks import WIDGET_VIEW, Notebook

NOT_SAVED = "Run this cell to see its controls. They need a running kernel, so they are not saved."
EDGE_COLOURS = 32
SMALLEST_AREA = 40  # pixels of one flat colour, for it to be kept exactly


def before_save(model: dict[str, Any], **_: Any) -> None:
    """Jupyter's pre-save hook. The page keeps its live widgets: only the file gets stills."""
    if model.get("type") == "notebook" and model.get("content"):
        try:
            to_stills(model["content"])
        except Exception:  # the learner's work has to be saved, whatever became of a picture
            logging.getLogger(__name__).exception("A picture could not be made into a still")


def to_stills(notebook: Notebook) -> None:
    metadata = notebook.get("metadata", {})
    # A learner's own widget would reopen as "model not found", unless Jupyter saves widgets' state.
    drops_other_widgets = "mllib" in metadata and not metadata.get("widgets")
    for cell in notebook["cells"]:
        if "outputs" not in cell:
            continue
        # 0.2.0 saved a button under each still. The JupyterLab extension now makes its own.
        cell["outputs"] = [output for output in cell["outputs"] if _mark(output) != "wake"]
        for output in cell["outputs"]:
            if _mark(output) == "live":
                data = output["data"]
                data.pop(WIDGET_VIEW, None)
                if "image/png" in data:
                    data["image/png"] = shrink("".join(data["image/png"]))
            elif drops_other_widgets and WIDGET_VIEW in output.get("data", {}):
                del output["data"][WIDGET_VIEW]
                output["data"]["text/plain"] = NOT_SAVED


def _mark(output: dict[str, Any]) -> Any:
    return output.get("metadata", {}).get("mllib")


@functools.lru_cache(maxsize=64)  # autosave sends the same pictures again and again
def shrink(png: str) -> str:
    """The same picture with a palette, at about a quarter of the size.

    Each flat area keeps its exact colour, so that close shades stay apart. The pixels along edges
    take most of the room, and they share a few colours, since the eye cannot tell.
    """
    original = Image.open(io.BytesIO(base64.b64decode(png)))
    if original.mode == "P":
        return png
    picture = original.convert("RGB")
    colours = np.asarray(picture.convert("RGBX")).view(np.uint32)[..., 0]  # a number for each
    flat = _flat_colours(colours)
    is_drawing = (
        np.isin(colours, flat).mean() > 0.8
    )  # a photograph needs all the colours it can get
    others = EDGE_COLOURS if is_drawing else 256 - len(flat)
    palette = picture.quantize(others, Image.Quantize.MAXCOVERAGE)
    flat_rgb = flat.view(np.uint8).reshape(-1, 4)[:, :3]
    palette.putpalette(flat_rgb.tobytes() + bytes(palette.getpalette() or []))
    indexed = picture.quantize(palette=palette, dither=Image.Dither.NONE)
    index = np.array(indexed)
    for k, colour in enumerate(flat):  # Pillow finds only roughly the nearest colour
        index[colours == colour] = k
    indexed.frombytes(index.tobytes())
    smaller = io.BytesIO()
    indexed.save(smaller, "png", compress_level=9)
    return base64.b64encode(smaller.getvalue()).decode()


def _flat_colours(colours: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The commonest colours among the pixels that match their neighbours above and to the left."""
    pixels = colours[1:, 1:]
    is_flat = (pixels == colours[:-1, 1:]) & (pixels == colours[1:, :-1])
    found, counts = np.unique(pixels[is_flat], return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[: 256 - EDGE_COLOURS]
    return found[commonest[counts[commonest] >= SMALLEST_AREA]]
