"""Makes widgets and cells take turns, as matplotlib cannot be used from two threads at once.

JupyterLab 4.4 to 4.6 has ipykernel 7 handle widget messages on a second thread. A slider then draws
in the middle of a running cell, and IPython shows that cell's half-made figure. Other versions make
a widget wait for the cell, and so does this.
"""

import contextlib
import inspect
import threading
from collections.abc import Callable
from importlib import metadata
from typing import Any

from IPython.core.getipython import get_ipython
from packaging.specifiers import SpecifierSet

_AFFECTED = SpecifierSet(">=4.4,<4.7", prereleases=True)
turn = threading.RLock()


def take_turns() -> None:
    kernel = getattr(get_ipython(), "kernel", None)
    handlers = getattr(kernel, "shell_handlers", {})
    has_threads = "create_subshell_request" in getattr(kernel, "control_handlers", {})
    if has_threads and "comm_msg" in handlers and _front_end_may_use_them():
        handlers["comm_msg"] = _in_turn(handlers["comm_msg"], on_any_thread=True)
        # A console on a subshell is there to look in while a cell runs, so it does not wait.
        handlers["execute_request"] = _in_turn(handlers["execute_request"], on_any_thread=False)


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
