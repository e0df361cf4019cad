"""Makes widgets and cells take turns, as matplotlib cannot be used from two threads at once.

JupyterLab 4.4 to 4.6 has ipykernel 7 handle widget messages on a second thread. A slider then draws
in the middle of a running cell, and IPython shows that cell's half-made figure. Other versions make
a widget wait for the cell, and so does this.
"""

import contextlib
import inspect
import threading
from collections.abc import Callable, Iterator
from importlib import metadata
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.utils.capture import capture_output
from packaging.specifiers import SpecifierSet

from mllib_course.learner import printing

_AFFECTED = SpecifierSet(">=4.4,<4.7", prereleases=True)
turn = threading.RLock()
_outputs = threading.RLock()  # held while the shell's outputs are not its own


def take_turns() -> None:
    shell: Any = get_ipython()
    kernel = getattr(shell, "kernel", None)
    handlers = getattr(kernel, "shell_handlers", {})
    has_threads = "create_subshell_request" in getattr(kernel, "control_handlers", {})
    if has_threads:
        shell.set_parent = _once_outputs_are_back(shell.set_parent)
    if has_threads and "comm_msg" in handlers and _front_end_may_use_them():
        handlers["comm_msg"] = _in_turn(handlers["comm_msg"], on_any_thread=True)
        # A console on a subshell is there to look in while a cell runs, so it does not wait.
        handlers["execute_request"] = _in_turn(handlers["execute_request"], on_any_thread=False)


@contextlib.contextmanager
def unseen() -> Iterator[None]:
    """Nothing that is printed or displayed inside this is shown."""
    with _outputs, capture_output(stdout=False), printing.silenced():
        yield


def _once_outputs_are_back(set_parent: Callable[[Any], None]) -> Callable[[Any], None]:
    """ipykernel tells the outputs of each message as it arrives, and drops it if they are gone."""

    def patient(message: Any) -> None:
        with _outputs:
            set_parent(message)

    return patient


def _front_end_may_use_them() -> bool:
    try:
        return metadata.version("jupyterlab") in _AFFECTED
    except metadata.PackageNotFoundError:  # it is in another environment, of any version
        return True


def _in_turn(handle: Callable[..., Any], on_any_thread: bool) -> Callable[..., Any]:
    async def handled(*message: Any) -> None:
        waits = on_any_thread or threading.current_thread() is threading.main_thread()
        with turn if waits else contextlib.nullcontext():
            result = handle(*message)
            if inspect.isawaitable(result):
                await result

    return handled
