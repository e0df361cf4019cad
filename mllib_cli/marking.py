"""Runs learners' notebooks afresh, each in a kernel of its own, and collects the checks' verdicts.

This guards against accidents, such as an endless loop. It is not a sandbox.
"""

import asyncio
import re
from collections import defaultdict
from dataclasses import dataclass
from time import monotonic
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from mllib_cli import kernels, marks, notebooks, passes
from mllib_cli.course import Lesson
from mllib_cli.folder import Copy
from mllib_cli.marks import Mark, Marks
from mllib_cli.notebooks import Cell

MOST_BYTES = 2e9
NOT_CHECKED = "The exercise's cell was edited, but its check was not run."


@dataclass(frozen=True)
class Outcome:
    marks: Marks
    early_end: str = ""  # why the notebook did not run to its last check, if it did not


def run_all(copies: list[Copy], lessons: dict[str, Lesson], seconds: float) -> dict[Copy, Outcome]:
    """A notebook in which no code was edited is not run, as it holds no answer."""
    edited = [copy for copy in copies if _edited_code(copy)]
    outcomes = kernels.side_by_side(
        lambda copy: _run(copy, lessons[copy.origin.lesson], seconds), edited, "Checking"
    )
    return {copy: outcomes.get(copy, Outcome({})) for copy in copies}


class _Client(NotebookClient):
    """Keeps only verdicts and errors, so that endless printing cannot fill our own memory."""

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        is_verdict = msg["msg_type"] == "display_data" and "mllib" in msg["content"]["metadata"]
        if is_verdict or msg["msg_type"] in ("status", "error"):
            return super().process_message(msg, cell, cell_index)
        return None

    async def run_cells(self) -> None:
        for index, cell in enumerate(self.nb.cells):
            await self.async_execute_cell(cell, index)


async def _run(copy: Copy, lesson: Lesson, seconds: float) -> Outcome:
    code = [cell for cell in copy.notebook["cells"] if cell["cell_type"] == "code"]
    while code and not notebooks.checked_in(code[-1]):
        code.pop()
    notebook = new_notebook(cells=[new_code_cell(_source_to_run(cell)) for cell in code])
    async with kernels.started(copy.path.parent) as kernel:
        client = _Client(
            notebook,
            kernel,
            allow_errors=True,
            record_timing=False,
            startup_timeout=kernels.SECONDS_TO_START,
        )
        connection = await client.async_start_new_kernel_client()
        try:
            early_end = await _run_within_limits(client, kernel, seconds)
        finally:
            connection.stop_channels()
    return Outcome(_marks(copy, lesson, notebook.cells, early_end), early_end)


async def _run_within_limits(client: _Client, kernel: kernels.Kernel, seconds: float) -> str:
    """Run every cell. If the notebook ends early, say why."""
    deadline, stopped_for = monotonic() + seconds, ""
    running = asyncio.create_task(client.run_cells())
    while not running.done():
        await asyncio.wait([running], timeout=0.1)
        if running.done() or stopped_for:
            continue
        if monotonic() > deadline:
            stopped_for = f"The notebook was stopped at its limit of {seconds:g} seconds."
        elif kernel.bytes_held() > MOST_BYTES:
            stopped_for = f"The notebook was stopped for using over {MOST_BYTES / 1e9:g} GB."
        if stopped_for:
            kernel.kill_all()  # nbclient then reads the last verdicts, and raises DeadKernelError
    try:
        running.result()
    except DeadKernelError:
        return stopped_for or "The notebook's code ended its kernel."
    return stopped_for


def _marks(copy: Copy, lesson: Lesson, run_cells: list[Cell], early_end: str) -> Marks:
    verdicts: dict[str, list[Mark]] = defaultdict(list)
    errors: dict[str, str] = {}
    for cell in run_cells:
        for record in passes.records(cell):
            status = passes.VERDICTS[record["verdict"]]
            diagnosis = str(record.get("diagnosis", "")) if status == "failed" else ""
            verdicts[record["exercise"]].append(Mark(status, diagnosis))
        if error := marks.error_in(cell):
            errors |= dict.fromkeys(notebooks.checked_in(cell), error)

    # An answer whose check is never reached, because of an error or a limit, has not passed.
    found = {
        exercise: Mark("failed", errors.get(exercise) or early_end or NOT_CHECKED)
        for exercise in _attempted(copy, lesson)
    }
    return found | {exercise: marks.best(reversed(each)) for exercise, each in verdicts.items()}


def _attempted(copy: Copy, lesson: Lesson) -> list[str]:
    edited = _edited_code(copy)
    ids = {cell.get("id") for cell in edited}
    checked = {exercise for cell in edited for exercise in notebooks.checked_in(cell)}
    return [name for name, stub in lesson.exercises.items() if stub["id"] in ids or name in checked]


def _edited_code(copy: Copy) -> list[Cell]:
    received = set(copy.origin.cells.values())
    code = (cell for cell in copy.notebook["cells"] if cell["cell_type"] == "code")
    return [cell for cell in code if notebooks.fingerprint(cell) not in received]


def _source_to_run(cell: Cell) -> str:
    """The cell's code without a first line of `%%capture`, which would swallow the verdict."""
    return re.sub(r"\A\s*%%capture\b.*", "", notebooks.source(cell))
