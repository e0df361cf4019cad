"""Writing files into a folder that may already hold somebody's work."""

import contextlib
import errno
import os
import shutil
import time
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path

BACKUPS = "backups"
STAGED = ".writing-"  # how the name of a file begins while it is being written


def lay_out(files: Mapping[str, bytes], folder: Path) -> None:
    """Write each file unless something of that name is there, and say which were kept."""
    kept = [name for name, content in files.items() if not create(folder / name, content)]
    print(f"Wrote {len(files) - len(kept)} files in {folder}")
    if kept:
        print("Kept these, which were already there. `mllib update` brings in any changes.")
        print(*(f"  {name}" for name in kept), sep="\n")


def create(path: Path, content: bytes) -> bool:
    """Write a new file, whole or not at all. One that is there is left alone."""
    if os.path.lexists(path):
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    with _staged(path, content) as staged:
        staged.replace(path)
    return True


def replace(path: Path, content: bytes) -> None:
    """Put new content in a file in one step, so that an interruption leaves the old."""
    path = path.resolve()
    with _staged(path, content) as staged:
        # Windows has no such permissions to copy. On a drive that hides names with a leading dot,
        # as Wine's does, trying would leave the file hidden from Jupyter for good.
        if os.name != "nt":
            shutil.copymode(path, staged)
        # The time of the last change tells which lesson was worked on last, so it is nearly kept.
        # It moves on by two seconds, so that Jupyter notices that the file has changed.
        os.utime(staged, (time.time(), path.stat().st_mtime + 2))
        staged.replace(path)


def rewrite(path: Path, old: bytes, new: bytes) -> Path:
    """Replace a learner's file, which must still hold `old`, and return its backup."""
    when, copies = time.strftime("%Y-%m-%d %H.%M.%S"), 1
    backup = path.parent / BACKUPS / f"{path.stem} {when}{path.suffix}"
    while not create(backup, old):
        copies += 1
        backup = backup.with_name(f"{path.stem} {when} ({copies}){path.suffix}")
    if path.read_bytes() != old:
        raise ValueError(f"{path.name} was saved just now, so it was left alone. Try again.")
    replace(path, new)
    return backup


@contextlib.contextmanager
def _staged(path: Path, content: bytes) -> Iterator[Path]:
    """A hidden file beside `path`, with `content` written to the disk and read back."""
    # Not from tempfile: on Windows, its files stay private to their maker after they are moved.
    staged = path.with_name(f"{STAGED}{uuid.uuid4().hex}")
    try:
        with staged.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if staged.read_bytes() != content:
            raise OSError(errno.EIO, "what was written did not read back the same")
        yield staged
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        staged.unlink(missing_ok=True)
