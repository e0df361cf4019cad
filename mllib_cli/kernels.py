"""Kernels for marking and recording.

On Linux they are forked from a process that has the libraries loaded, as a kernel started in the
usual way spends most of a lesson's time on its imports.
"""

import asyncio
import contextlib
import multiprocessing
import os
import sys
import tempfile
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

import psutil
from jupyter_client.manager import AsyncKernelManager
from tqdm import tqdm

Job = TypeVar("Job")
Result = TypeVar("Result")

SECONDS_TO_START = 300
PRELOADED = [
    __name__,
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "matplotlib.pyplot",
    "matplotlib_inline.backend_inline",
    "pandas",
    "mllib_course.exercises",
    "mllib_course.watch.watch",
]
# These are read as the libraries load.
LIBRARY_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",  # the cores are already shared out, a notebook to each
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "agg",  # no figure may open a window
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",  # or the kernel's debugger prints a warning
}
# A learner's `%pip install` must not change the teacher's Python.
KERNEL_SETTINGS = {"MLLIB_PICTURES": "off", "PIP_DRY_RUN": "1", "PIP_NO_INDEX": "1"}


class Kernel(AsyncKernelManager):
    """A running kernel, in the form that nbclient takes."""

    def __init__(self, process: Any) -> None:
        super().__init__()
        self.process = process

    @property
    def has_kernel(self) -> bool:
        return True

    async def is_alive(self) -> bool:  # type: ignore[override]
        return self.process.is_alive()

    _async_is_alive = is_alive

    def bytes_held(self) -> int:
        try:
            return psutil.Process(self.process.pid).memory_info().rss
        except psutil.NoSuchProcess:
            return 0

    def kill_all(self) -> None:
        """Kill the kernel, and any processes that it started."""
        if not self.process.is_alive():
            return
        children = []
        with contextlib.suppress(psutil.NoSuchProcess):
            children = psutil.Process(self.process.pid).children(recursive=True)
        self.process.kill()
        for child in children:
            with contextlib.suppress(psutil.NoSuchProcess):
                child.kill()
        self.process.join()


def side_by_side(
    run: Callable[[Job], Awaitable[Result]], jobs: Collection[Job], doing: str
) -> dict[Job, Result]:
    """Run a job on each core at a time, under a progress bar that says what it is `doing`."""
    waiting = iter(jobs)
    results: dict[Job, Result] = {}

    async def work() -> None:
        for job in waiting:
            results[job] = await run(job)
            bar.update()

    async def work_on_every_core() -> None:
        await asyncio.gather(*(work() for _ in range(os.cpu_count() or 1)))

    with (
        tqdm(desc=doing, total=len(jobs), unit=" notebooks", leave=False, disable=None) as bar,
        # ZeroMQ needs this kind of loop, which is not the default on Windows.
        asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
    ):
        runner.run(work_on_every_core())
    return results


@contextlib.asynccontextmanager
async def started(folder: Path) -> AsyncIterator[Kernel]:
    """A new kernel that works in `folder`. It is killed afterwards, with all that it started."""
    context = _context()
    receiver, sender = context.Pipe(duplex=False)
    with receiver, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        process = context.Process(target=_serve, args=(folder, Path(scratch), sender))
        with sender:
            process.start()
        kernel = Kernel(process)
        try:
            try:
                kernel.load_connection_info(await asyncio.to_thread(receiver.recv))
            except EOFError:
                raise ValueError("A kernel could not be started. Run: mllib doctor") from None
            yield kernel
        finally:
            kernel.kill_all()


def _context() -> Any:
    os.environ.update(LIBRARY_SETTINGS)
    if sys.platform != "linux":  # elsewhere, a fork is impossible or unsafe
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    return context


def _serve(folder: Path, scratch: Path, sender: Connection) -> None:
    """In the child: start a kernel on the loopback address, and send back how to reach it."""
    from ipykernel.kernelapp import IPKernelApp

    _silence_streams()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # An empty IPython folder keeps the teacher's start-up files and history out of it.
    os.environ.update(KERNEL_SETTINGS, IPYTHONDIR=str(scratch))
    os.chdir(folder)
    app = IPKernelApp.instance(connection_file=str(scratch / "kernel.json"))
    app.initialize(["--HistoryManager.enabled=False", "--IPKernelApp.capture_fd_output=False"])
    sender.send(app.get_connection_info())
    app.start()


def _silence_streams() -> None:
    """Replace the stream objects as well as their descriptors, as a Windows console needs."""
    nowhere = Path(os.devnull).open("w+", encoding="utf-8")  # noqa: SIM115
    for descriptor in range(3):
        os.dup2(nowhere.fileno(), descriptor)
    for name in ("stdout", "stderr", "__stdout__", "__stderr__"):
        setattr(sys, name, nowhere)


def _exit_with_parent() -> None:
    """An endless loop must not outlive a marking run that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
