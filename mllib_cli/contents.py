"""The contents page of a learner's folder: what to do next, the gallery, and their progress."""

import base64
import urllib.parse
from html import escape
from pathlib import Path

from mllib_cli import course, gallery, notebooks, progress, writing
from mllib_cli.folder import Folder

FILE_NAME = "contents.ipynb"
CELL_ID = "mllib-contents"
UPDATE_WAITING = (
    "An update is waiting. To bring it in and keep your work, stop JupyterLab and run "
    "`python run.py update` in the course's folder, or else `mllib update`."
)
INVITATION = (
    "Choose a topic. Its card opens the lesson at that picture, and **Wake this** makes it move. "
    "[Your progress](#Your-progress) is at the end."
)
FOOTNOTE = (
    "If time is short, take the lessons marked ★. An exercise counts once you have passed it and "
    "saved its lesson."
)


def write(folder: Folder) -> None:
    """Make the page, or bring it up to date. Any cells that the learner has added to it stay."""
    path = folder.path / FILE_NAME
    cell: notebooks.Cell = {
        "cell_type": "markdown",
        "id": CELL_ID,
        "metadata": {"editable": False, "deletable": False},
        "attachments": {
            card.thumbnail.name: {
                "image/png": base64.b64encode(card.thumbnail.read_bytes()).decode()
            }
            for card in gallery.CARDS
        },
        "source": _text(folder).splitlines(keepends=True),
    }
    if not path.exists():
        writing.create(path, notebooks.encode(_blank() | {"cells": [cell]}))
    elif is_in(folder.path):
        page = notebooks.read(path)
        cells = [cell if each.get("id") == CELL_ID else each for each in page["cells"]]
        if cells != page["cells"]:
            writing.replace(path, notebooks.encode(page | {"cells": cells}))


def is_in(folder: Path) -> bool:
    try:
        return any(c.get("id") == CELL_ID for c in notebooks.read(folder / FILE_NAME)["cells"])
    except (OSError, notebooks.Unreadable):
        return False


def has_no_notes(folder: Path) -> bool:
    """Whether the folder has the page, and the learner has added no cell to it."""
    return is_in(folder) and len(notebooks.read(folder / FILE_NAME)["cells"]) == 1


def _text(folder: Folder) -> str:
    report = progress.saved(folder)
    advice = _advice(folder, report)
    if folder.behind:
        advice += f" {UPDATE_WAITING}"
    parts = [f"# {course.COURSE}", advice, INVITATION]
    parts += [_section(folder, section) for section in gallery.SECTIONS]
    parts += ["## Your progress", _table(folder, report), FOOTNOTE]
    return "\n\n".join(parts)


def _advice(folder: Folder, report: progress.Report) -> str:
    last = folder.last_worked_on()
    step = progress.next_step(report, last.origin.lesson if last else "")
    sentences = []
    if last:
        title = folder.lessons[last.origin.lesson].title
        sentences.append(f"**You left off in** [{title}]({urllib.parse.quote(last.path.name)}).")
    if not step:
        sentences.append("**You have passed every exercise.** Try `watch` on your own assignment.")
    elif set(report[step[0]].values()) == {"not started"}:
        sentences.append(f"**Next:** {_link(folder, step[0])}.")
    else:
        name, exercise = step
        number = list(report[name]).index(exercise) + 1
        address = _address(folder, name, folder.lessons[name].exercises[exercise]["id"])
        sentences.append(f"**Next:** [{folder.lessons[name].title}, exercise {number}]({address}).")
    return " ".join(sentences)


def _section(folder: Folder, section: gallery.Section) -> str:
    """The classes are styled by the JupyterLab extension. Without it, the cards are a list."""
    return "\n".join(
        [
            f"## {section.title}: {section.about}",
            "",
            f'<div class="mllib-gallery"><p>{escape(section.weeks)}</p><ul>',
            *(f"<li>{_card(folder, section, card)}</li>" for card in section.cards),
            "</ul></div>",
        ]
    )


def _card(folder: Folder, section: gallery.Section, card: gallery.Card) -> str:
    notes = [f"Lesson {card.lesson_number}", section.weeks_of(card)]
    if _lacks(folder, card.lesson, card.cell):
        notes.append("not in your copy")
    return (
        f'<a href="{_address(folder, card.lesson, card.cell)}">'
        f'<img src="attachment:{card.thumbnail.name}" alt="" width="180"> '
        f"<b>{escape(card.topic)}</b> <span>{escape(card.question)}</span> "
        f"<small>{escape(' · '.join(filter(None, notes)))}</small></a>"
    )


def _table(folder: Folder, report: progress.Report) -> str:
    rows = ["| Lesson | Time | Exercises passed |", "|:-|-:|:-|"]
    for name, lesson in folder.lessons.items():
        statuses = report[name].values()
        star = "★ " if name in gallery.STARRED else ""
        tick = " ✓" if set(statuses) == {"passed"} else ""
        passed = progress.tally(statuses)
        rows.append(f"| {star}{_link(folder, name)} | {lesson.minutes} min | {passed}{tick} |")
    return "\n".join(rows)


def _link(folder: Folder, name: str) -> str:
    return f"[{folder.lessons[name].title}]({_address(folder, name)})"


def _address(folder: Folder, name: str, cell: str | None = None) -> str:
    """The address of the learner's copy of a lesson, and of that cell if their copy has it."""
    copies = folder.working(name)
    file = urllib.parse.quote(copies[0].path.name if copies else folder.lessons[name].file_name)
    return f"{file}#cell-id={cell}" if cell and not _lacks(folder, name, cell) else file


def _lacks(folder: Folder, name: str, cell: str) -> bool:
    """Whether the learner's copy is older than that cell, or they have deleted it."""
    copies = folder.working(name)
    return bool(copies) and all(each.get("id") != cell for each in copies[0].notebook["cells"])


def _blank() -> notebooks.Notebook:
    from ipykernel.ipkernel import IPythonKernel

    # With all that the kernel would add, so that the page never has changes of its own to save.
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel, "language_info": IPythonKernel.language_info}
    return {"metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def follow(saved: Path) -> None:
    """After a notebook is saved: if its folder has the page, bring that up to date."""
    if saved.name != FILE_NAME and is_in(saved.parent):
        write(Folder(saved.parent, course.lessons()))
