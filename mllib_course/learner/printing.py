"""Keeps a learner's printing short, since one move of a slider can make hundreds of calls."""

import contextlib
import ctypes
import io
import os
import sys
from collections.abc import Iterator
from typing import Any

MOST_LINES, MOST_LETTERS = 8, 2000  # over all the calls


class FirstLines(io.TextIOBase):
    """Lets the first few lines of printing through, and says that the rest is hidden."""

    def __init__(self) -> None:
        self._lines = self._letters = 0
        self._is_full = False

    def catching(self) -> contextlib.AbstractContextManager[Any]:
        if isinstance(sys.stdout, FirstLines | _Nowhere):
            return contextlib.nullcontext()
        self._screen = sys.stdout
        return contextlib.redirect_stdout(self)

    def write(self, text: str) -> int:
        if self._is_full:
            return len(text)
        lines = text[: MOST_LETTERS - self._letters].splitlines(keepends=True)
        kept = "".join(lines[: MOST_LINES - self._lines])
        self._lines += kept.count("\n")
        self._letters += len(kept)
        self._screen.write(kept)
        if kept != text:
            self._is_full = True
            self._screen.write("… (the rest of the printing is hidden)\n")
        return len(text)


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    """Nothing that is printed inside this is shown, even by compiled code.

    LAPACK, which NumPy fits with, writes straight to the process's output when it meets a nan.
    """
    with contextlib.ExitStack() as undo:
        undo.enter_context(contextlib.redirect_stdout(_Nowhere()))
        with contextlib.suppress(OSError):  # a process with no console has nothing to silence
            nowhere, screen = os.open(os.devnull, os.O_WRONLY), os.dup(1)
            undo.callback(os.close, nowhere)
            undo.callback(os.close, screen)
            undo.callback(os.dup2, screen, 1)
            undo.callback(_flush_compiled_output)
            _flush_compiled_output()
            os.dup2(nowhere, 1)
        yield


def _flush_compiled_output() -> None:
    ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
