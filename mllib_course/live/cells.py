"""What each notebook cell has made, so that it is closed when the cell runs again."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mllib_course import front_end

if TYPE_CHECKING:
    from mllib_course.live.output import Output


@dataclass
class CellRun:
    request_id: str
    made: list["Output"] = field(default_factory=list)
    shown: list["Output"] = field(default_factory=list)


latest_runs: dict[str, CellRun] = {}  # by cell id
_depth = 0


def current_run() -> CellRun | None:
    """The running cell's record. Asking for it closes whatever the cell made last time."""
    request = front_end.request()
    if request is None:
        return None
    # A front end that has no cell ids still sends the same code again.
    cell = front_end.cell_id() or request["content"]["code"]
    request_id = request["header"]["msg_id"]
    last = latest_runs.get(cell)
    if last is None or last.request_id != request_id:
        latest_runs[cell] = CellRun(request_id)
        for output in last.made if last else []:
            output.close()
    return latest_runs[cell]


def is_inside_a_handle() -> bool:
    return _depth > 0


@contextlib.contextmanager
def inside_a_handle() -> Iterator[None]:
    """What is made meanwhile belongs to a handle, which closes it and follows edits for it."""
    global _depth
    _depth += 1
    try:
        yield
    finally:
        _depth -= 1
