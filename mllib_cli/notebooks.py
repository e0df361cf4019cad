"""Notebooks as plain JSON: nbformat is slower, and changes what it finds amiss without asking."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from mllib_course import answer_text

Notebook = dict[str, Any]
Cell = dict[str, Any]

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Unreadable(ValueError):
    """A file that is not a whole notebook."""


def parse(content: bytes, name: str) -> Notebook:
    try:
        notebook = json.loads(content)
        if not (isinstance(notebook["metadata"], dict) and notebook["nbformat"] == 4):
            raise TypeError
        for cell in notebook["cells"]:
            source(cell), tags(cell), cell["cell_type"], hash(cell.get("id"))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Unreadable(f"{name} is damaged, and cannot be read as a notebook.") from None
    return notebook


def read(path: Path) -> Notebook:
    return parse(path.read_bytes(), path.name)


def encode(notebook: Notebook) -> bytes:
    """As Jupyter writes it."""
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")  # half an emoji stays a JSON escape


def source(cell: Cell) -> str:
    return "".join(cell["source"])


def tags(cell: Cell) -> list[str]:
    return list(cell.get("metadata", {}).get("tags", []))


def checked_in(cell: Cell) -> list[str]:
    """The names of the exercises that a cell checks."""
    return answer_text.exercises_checked(source(cell)) if cell["cell_type"] == "code" else []


def is_live(output: dict[str, Any]) -> bool:
    """Whether it is one of our pictures or panels, or the still of one."""
    return output.get("metadata", {}).get("mllib") == "live"


def python_blocks(markdown: str) -> list[str]:
    return re.findall(r"```python\n(.*?)```", markdown, flags=re.DOTALL)


def fingerprint(cell: Cell) -> str:
    text = f"{cell['cell_type']}\n{source(cell)}".replace("\r\n", "\n")
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


def stamp(notebook: Notebook, lesson: str) -> None:
    """Record what each cell holds now, so that a copy can tell later which ones were edited."""
    cells = [f"{cell['id']} {fingerprint(cell)}" for cell in notebook["cells"]]
    notebook["metadata"]["mllib"] = {"lesson": lesson, "cells": cells}
