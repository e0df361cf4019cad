"""Draws each card's thumbnail from one panel of its lesson's own picture."""

import ast
import base64
import io
import os
from typing import Any
from unittest import mock

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image, ImageOps

from mllib.files import NOTEBOOKS
from mllib_cli import gallery, notebooks
from mllib_cli.server import stills
from tools.solutions import run_as_cell

DPI = 150  # which makes marks a little smaller on a card than in the lesson


def pictures(lesson: str) -> dict[str, Any]:
    """The explorers of a lesson's cards, by cell id, with no exercise done."""
    wanted = {card.cell for card in gallery.CARDS if card.lesson == lesson}
    names: dict[str, Any] = {}
    found = {}
    with mock.patch.dict(os.environ, MLLIB_PICTURES="off"), mock.patch.object(plt, "show"):
        for cell in notebooks.read(NOTEBOOKS / f"{lesson}.ipynb")["cells"]:
            if cell["id"] in wanted:
                *before, last = map(ast.unparse, ast.parse(notebooks.source(cell)).body)
                run_as_cell("\n".join(before), names)
                found[cell["id"]] = eval(last, names)
            elif cell["cell_type"] == "code":
                run_as_cell(notebooks.source(cell), names)
                plt.close("all")
            if found.keys() == wanted:
                return found
    raise LookupError(f"{lesson} has no cell {', '.join(wanted - found.keys())}.")


def draw(card: gallery.Card, explorer: Any) -> bytes:
    """The PNG for a card. The explorer's figure is taken apart to make it."""
    explorer.set(**card.controls)
    if explorer.error:
        raise explorer.error
    figure = explorer.stage.figure
    panel = figure.axes[card.panel]
    width, height = gallery.THUMBNAIL_SIZE
    if card.keeps_shape:
        height = max(height, round(width * panel.bbox.height / panel.bbox.width))
    _keep_only(figure, panel)
    figure.set_size_inches(width / DPI, height / DPI)
    drawn = io.BytesIO()
    figure.savefig(drawn, format="png", dpi=DPI)
    picture = Image.open(drawn).convert("RGB")
    png = io.BytesIO()
    ImageOps.fit(picture, gallery.THUMBNAIL_SIZE).save(png, "png")
    return base64.b64decode(stills.shrink(base64.b64encode(png.getvalue()).decode()))


def _keep_only(figure: Figure, panel: Axes) -> None:
    """Have one panel fill the figure, without its axes, title, legend and notes."""
    others = [axes for axes in figure.axes if axes is not panel]
    words = [*figure.texts, *figure.legends, panel.title, panel.get_legend(), *panel.texts]
    for artist in filter(None, [*others, *words]):
        artist.set_visible(False)
    figure.set_layout_engine(None)
    panel.set_axis_off()
    panel.set(aspect="auto", box_aspect=None, position=(0, 0, 1, 1))
