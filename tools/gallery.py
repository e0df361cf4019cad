"""Renews the thumbnails, the README's gallery and the map in lesson 0, from gallery.toml.

python -m tools.gallery         everything
python -m tools.gallery 02 09   of the thumbnails, only those of lessons 2 and 9

If the map has changed, refresh lesson 0 afterwards.
"""

import contextlib
import io
import re
import sys
from html import escape
from pathlib import Path

import nbformat

from mllib.files import NOTEBOOKS
from mllib_cli import course, gallery
from tools import thumbnails

README = Path(__file__).parent.parent / "README.md"
LESSON_0 = NOTEBOOKS / "00_start_here.ipynb"
SMALL_GALLERY = re.compile(r"(?<=<!-- gallery -->\n).*?(?=<!-- end of gallery -->)", re.DOTALL)
MAP = re.compile(r"^\| Lesson \| Topics .*\n(?:\|.*\n)+", re.MULTILINE)
CARDS_IN_A_ROW = 5


def small_gallery() -> str:
    """HTML that GitHub shows. It can link to a notebook, but not to a cell."""
    lines = ["<table>"]
    for section in gallery.SECTIONS:
        heading = escape(f"{section.title}: {section.about}")
        lines.append(f'<tr><th colspan="{CARDS_IN_A_ROW}" align="left">{heading}</th></tr>')
        for first in range(0, len(section.cards), CARDS_IN_A_ROW):
            row = section.cards[first : first + CARDS_IN_A_ROW]
            lines += ['<tr valign="top">', *map(_small_card, row), "</tr>"]
    return "\n".join([*lines, "</table>", ""])


def _small_card(card: gallery.Card) -> str:
    source = f"mllib_cli/thumbnails/{card.thumbnail.name}"
    return (
        f'<td width="20%"><a href="notebooks/{card.lesson}.ipynb" title="{escape(card.question)}">'
        f'<img src="{source}" width="120" alt="{escape(card.question)}"><br>'
        f"<sub>{escape(card.topic)}</sub></a></td>"
    )


def lesson_map(folder: str = "") -> str:
    """A table of the lessons, with the topics and the weeks of their cards."""
    rows = ["| Lesson | Topics | 2022 | 2011 |", "|:--|:--|:--|:--|"]
    for name, lesson in course.lessons().items():
        cards = [card for card in gallery.CARDS if card.lesson == name]
        star = "★ " if name in gallery.STARRED else ""
        columns = [
            f"{star}[{lesson.title}]({folder}{lesson.file_name})",
            " · ".join(card.topic for card in cards) or "Practice",
            _each_once([card.in_2022 for card in cards]),
            _each_once([card.in_2011 for card in cards]),
        ]
        rows.append(f"| {' | '.join(columns)} |")
    return "\n".join([*rows, ""])


def _each_once(weeks: list[str]) -> str:
    return " · ".join(dict.fromkeys(filter(None, weeks))) or "–"


def renew_pages() -> None:
    text = SMALL_GALLERY.sub(small_gallery(), README.read_text(encoding="utf-8"))
    README.write_text(MAP.sub(lesson_map("notebooks/"), text), encoding="utf-8", newline="\n")
    notebook = nbformat.read(LESSON_0, as_version=4)
    for cell in notebook.cells:
        cell.source = MAP.sub(lesson_map(), cell.source)
    nbformat.write(notebook, LESSON_0)


def renew_thumbnails(lesson: str) -> None:
    with contextlib.redirect_stdout(io.StringIO()):  # what the lesson prints
        explorers = thumbnails.pictures(lesson)
    for card in gallery.CARDS:
        if card.lesson == lesson:
            card.thumbnail.write_bytes(thumbnails.draw(card, explorers[card.cell]))
            print(f"{card.thumbnail.name}: {card.thumbnail.stat().st_size // 1000} KB")


if __name__ == "__main__":
    renew_pages()
    for lesson in sorted({card.lesson for card in gallery.CARDS}):
        if lesson[:2] in sys.argv[1:] or not sys.argv[1:]:
            renew_thumbnails(lesson)
