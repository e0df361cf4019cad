"""Does to a folder of lessons what a learner would, and reads back what is in it."""

import json
import re
import urllib.parse

from mllib_cli import contents, launcher, notebooks

LESSON = "02_gradient_descent.ipynb"
STUB, OTHER_STUB, PROSE, CHANGED_PROSE = "2bf32482", "0109a8a4", "c53e3882", "f38e6b0d"
ANSWER = 'def my_gradient(x, y, w, b):\r\n    return "né 😀"\n\nexercises.check("line_gradient", f)'


def edit(path, sources=(), change=lambda cells: None):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["id"] in sources:
            cell["source"] = sources[cell["id"]].splitlines(keepends=True)
    change(notebook["cells"])
    path.write_bytes(notebooks.encode(notebook))


def run_and_save(path, first_count=200):
    """What running a lesson in Jupyter changes, apart from the outputs."""
    notebook = json.loads(path.read_bytes())
    notebook["metadata"]["language_info"]["version"] = "3.11.7"
    renumber(notebook["cells"], first_count)
    path.write_bytes(notebooks.encode(notebook))


def renumber(cells, first_count):
    for count, cell in enumerate(cells, first_count):
        if cell["cell_type"] == "code":
            cell["execution_count"] = count


def sources(path):
    return {cell["id"]: "".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def markdown(id_, text):
    return {"cell_type": "markdown", "id": id_, "metadata": {}, "source": text}


def code(id_, text):
    return markdown(id_, text) | {"cell_type": "code", "outputs": [], "execution_count": None}


def left_off_in(folder):
    """Prepare the folder as a start does, and name the file that its contents lead back to."""
    launcher.prepare(folder)
    page = sources(folder / contents.FILE_NAME)[contents.CELL_ID]
    link = re.search(r"You left off in\*\* \[.*?\]\((.*?)\)", page)
    return link and urllib.parse.unquote(link[1])
