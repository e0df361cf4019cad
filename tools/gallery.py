"""Renews all that is made from mllib_cli/gallery.toml.

python -m tools.gallery         every thumbnail
python -m tools.gallery 02 09   only those of lessons 2 and 9
"""

import contextlib
import io
import sys

from mllib_cli import gallery
from tools import thumbnails


def renew_thumbnails(lesson: str) -> None:
    with contextlib.redirect_stdout(io.StringIO()):  # what the lesson prints
        explorers = thumbnails.pictures(lesson)
    for card in gallery.CARDS:
        if card.lesson == lesson:
            card.thumbnail.write_bytes(thumbnails.draw(card, explorers[card.cell]))
            print(f"{card.thumbnail.name}: {card.thumbnail.stat().st_size // 1000} KB")


if __name__ == "__main__":
    for lesson in sorted({card.lesson for card in gallery.CARDS}):
        if lesson[:2] in sys.argv[1:] or not sys.argv[1:]:
            renew_thumbnails(lesson)
