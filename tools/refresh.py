"""Run lessons and store their outputs, with a small still picture in place of each explorer.

python tools/refresh.py notebooks/02_gradient_descent.ipynb
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from mllib_cli import course, notebooks
from mllib_cli.server import stills

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    resources = {"metadata": {"path": path.parent}}
    NotebookClient(
        notebook,
        resources=resources,
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
    ).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    notebooks.stamp(notebook, path.stem)
    stills.to_stills(notebook)
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if "image/png" in output.get("data", {}) and "mllib" not in output.metadata:
            output.data["image/png"] = stills.shrink(output.data["image/png"])
    nbformat.write(notebook, path)
    course.keep_original(path)
    print(f"{path.name}: {path.stat().st_size // 1000} KB")


def edited_stubs(path: Path) -> list[str]:
    """The exercises whose cells differ from when the lesson was last stored."""
    notebook = notebooks.read(path)
    origin = course.origin_of(notebook)
    return [
        name
        for cell in notebook["cells"]
        if origin and origin.cells.get(cell["id"]) not in (None, notebooks.fingerprint(cell))
        for name in notebooks.checked_in(cell)
    ]


if __name__ == "__main__":
    for lesson in (Path(argument) for argument in sys.argv[1:] if argument != "--new-stubs"):
        if (edited := edited_stubs(lesson)) and "--new-stubs" not in sys.argv:
            sys.exit(
                f"{lesson.name} was not stored, as {', '.join(edited)} may hold part of an answer. "
                "Put the stub back, or if this is the new stub, add --new-stubs."
            )
        refresh(lesson)
