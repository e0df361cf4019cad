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
from PIL import Image

from mllib_cli.notebooks import WIDGET_VIEW, Notebook

NOT_SAVED = "Run this cell to see its controls. They need a running kernel, so they are not saved."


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
    """The same picture with a palette, at about a third of the size."""
    original = Image.open(io.BytesIO(base64.b64decode(png)))
    if original.mode == "P":
        return png
    picture = original.convert("RGB")
    indexed = picture.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    # Each colour becomes the mean of its pixels, which keeps white white and pale shades apart.
    index, bands = np.asarray(indexed).ravel(), np.asarray(picture).reshape(-1, 3).T
    means = [np.bincount(index, band) / np.maximum(np.bincount(index), 1) for band in bands]
    indexed.putpalette(np.round(means).T.astype(np.uint8).tobytes())
    smaller = io.BytesIO()
    indexed.save(smaller, "png", compress_level=7)
    return base64.b64encode(smaller.getvalue()).decode()
