"""What recording.py has a lesson's kernel do. Only that kernel imports this."""

from collections.abc import Collection

from IPython.display import display

from mllib_course.learner import function
from mllib_course.live import ahead, cells
from mllib_course.live.explorer import Explorer
from mllib_course.live.handle import Handle
from mllib_course.live.web import page
from mllib_course.watch import descent

PATIENCE = 60.0  # seconds


def relax_time_limits() -> None:
    """They let a picture keep up with a hand. Here they would make frames depend on the load."""
    descent.SECONDS = descent.FIRST_SECONDS = function.SECONDS = ahead.ENDLESS_SECONDS = PATIENCE


def display_recordings(source: str, wanted: Collection[float]) -> None:
    """Record what the cell with this source showed. An output with no picture gives null."""
    recordings = []
    for output in cells.latest_runs[source].shown:
        explorer = output.explorer if isinstance(output, Handle) else output
        recording = None
        if isinstance(explorer, Explorer):
            explorer.set()  # pictures are off, so it may not have been drawn
            if explorer.error:
                raise explorer.error
            recording = page.record(explorer, wanted) if explorer.stage else None
        recordings.append(recording)
    display({"application/json": {"recordings": recordings}}, raw=True)
