"""Runs lessons, each in a kernel of its own, and records their pictures for the web edition."""

import asyncio
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from mllib_cli import kernels, notebooks
from mllib_cli.notebooks import Cell, Notebook

KERNELS_HALF = "mllib_cli.recording_kernel"
NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?")


class Picture(NamedTuple):
    """`html` and `frames` are those of a Recording, in mllib_course/live/web/page.py."""

    html: str
    frames: str
    runs_a_solution: bool


Pictures = dict[str, list[Picture | None]]  # by cell id, with an item for each live output


def record_all(lessons: Mapping[str, Notebook]) -> dict[str, Pictures]:
    """By lesson. Pictures run the solutions that their lesson prints, and a handout prints none."""
    return kernels.side_by_side(
        lambda name: _record(name, lessons[name]), lessons, "Recording pictures"
    )


async def _record(name: str, lesson: Notebook) -> Pictures:
    # An empty folder, so that lesson 13 finds no file of the teacher's.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        async with kernels.started(Path(folder)) as kernel:
            client = NotebookClient(
                new_notebook(), kernel, startup_timeout=kernels.SECONDS_TO_START
            )
            connection = await client.async_start_new_kernel_client()
            try:
                return await _run_and_record(client, lesson["cells"])
            except CellExecutionError as error:
                problem = f"{error.ename}: {error.evalue}"
            except DeadKernelError:  # which nbclient also raises when its task is cancelled
                if (task := asyncio.current_task()) and task.cancelling():
                    raise asyncio.CancelledError from None
                problem = "Its kernel died."
            finally:
                connection.stop_channels()
    raise ValueError(
        f"Nothing was exported, because {name}.ipynb failed while its pictures were being "
        f"recorded.\n{problem}\nRun `mllib doctor`, or add --stills to export without running it."
    )


async def _run_and_record(client: NotebookClient, cells: list[Cell]) -> Pictures:
    async def run(source: str) -> Cell:
        client.nb.cells.append(new_code_cell(source))
        return await client.async_execute_cell(client.nb.cells[-1], len(client.nb.cells) - 1)

    await run(f"import {KERNELS_HALF}; {KERNELS_HALF}.relax_time_limits()")
    pictures: Pictures = {}
    solved: set[str] = set()  # the names of the functions that solutions have defined
    last = max((k for k, cell in enumerate(cells) if _has_live_output(cell)), default=-1)
    for k, cell in enumerate(cells[: last + 1]):
        if cell["cell_type"] != "code":
            continue
        source = notebooks.source(cell)
        await run(source)
        if "exercise" in notebooks.tags(cell):
            solution = _solution_after(cells[k + 1 :])
            await run(solution)
            solved.update(re.findall(r"^def (\w+)", solution, re.MULTILINE))
        if _has_live_output(cell):
            arguments = f"{source!r}, {_numbers_named(cells[max(k - 1, 0) : k + 2])}"
            ran = await run(f"{KERNELS_HALF}.display_recordings({arguments})")
            (found,) = (each.data["application/json"] for each in ran["outputs"] if "data" in each)
            is_solved = not solved.isdisjoint(re.findall(r"\w+", source))
            pictures[cell["id"]] = [
                Picture(each[0], each[1], is_solved) if each else None
                for each in found["recordings"]
            ]
    return pictures


def _has_live_output(cell: Cell) -> bool:
    return any(map(notebooks.is_live, cell.get("outputs", [])))


def _solution_after(cells: list[Cell]) -> str:
    """The code of the first solution in these cells, unless another exercise comes before it."""
    for cell in cells:
        if "solution" in notebooks.tags(cell):
            return "\n".join(notebooks.python_blocks(notebooks.source(cell)))
        if "exercise" in notebooks.tags(cell):
            break
    return ""


def _numbers_named(cells: list[Cell]) -> list[float]:
    """The numbers in the prose beside a picture, which may tell the reader to try one."""
    prose = " ".join(notebooks.source(cell) for cell in cells if cell["cell_type"] == "markdown")
    found = NUMBER.findall(prose.replace("−", "-"))
    return sorted({float(number.replace(",", "")) for number in found})
