"""Try the course on Windows' own Python, under Wine.

python -m tools.wine             install afresh, use JupyterLab and the commands, run every lesson
python -m tools.wine COMMAND...  run `python run.py COMMAND...` there, as in: test tests/maths

This needs micromamba, Chromium, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
Wine's files are kept for next time, in ~/.cache/mllib-course/wine or the folder $MLLIB_WINE.
"""

import contextlib
import os
import pty
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PREFIX = Path(os.environ.get("MLLIB_WINE", Path.home() / ".cache/mllib-course/wine")).resolve()
# In UTF-8, Á has a byte that is no letter at all in Windows' Western code page, cp1252.
COURSE = PREFIX / "drive_c/Álvaro's course"
PYTHON = r"C:\Python\python.exe"
PYTHON_VERSION = "3.11"  # 3.12 crashes under Wine 8
LINKER = "x86_64-w64-mingw32-ld"
# Programs written in Rust, such as uv, get random bytes from a library that Wine 8 lacks.
# This defines that library, by passing the call on to an older function that does the same.
RANDOM_BYTES = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def variables() -> dict[str, str]:
    """This shell's variables, without those that would lead to its Python, Jupyter or wheels."""
    ours = ("PYTHON", "JUPYTER", "VIRTUAL_ENV", "CONDA", "PIP_FIND_LINKS")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | {
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        # Python's own C library, and no offer to download .NET or a browser.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",
        "LC_ALL": "C.UTF-8",  # which Wine turns into cp1252
    }


def set_up() -> None:
    """Make a Windows 10 with Python in it, unless that is already done."""
    done = PREFIX / f"has-python-{PYTHON_VERSION}"
    if done.exists():
        return
    if missing := [name for name in ("wine", "micromamba", LINKER) if not shutil.which(name)]:
        sys.exit(f"Could not find {', '.join(missing)}.\n\n{__doc__}")
    PREFIX.mkdir(parents=True, exist_ok=True)
    subprocess.run(["wine", "winecfg", "-v", "win10"], env=variables(), check=True)

    definition = PREFIX / "bcryptprimitives.def"
    definition.write_text(RANDOM_BYTES)
    library = PREFIX / "drive_c/windows/system32/bcryptprimitives.dll"
    subprocess.run([LINKER, "--shared", "--entry=0", "-o", library, definition], check=True)

    python = PREFIX / "drive_c/Python"
    create = ["micromamba", "create", "-qy", "--channel=conda-forge", "--platform=win-64"]
    create += [f"--prefix={python}", f"python={PYTHON_VERSION}"]
    subprocess.run(create, env=os.environ | {"CONDA_OVERRIDE_WIN": "10"}, check=True)
    # micromamba puts pip where Linux would have it, and Windows cannot tell lib from Lib.
    shutil.rmtree(python / "lib", ignore_errors=True)
    done.touch()


def copy_course() -> None:
    """Copy the files that git knows of, as they now are."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (COURSE / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, COURSE / name)


def python(*arguments: str, program: str = PYTHON) -> subprocess.CompletedProcess[str]:
    """Run Python in the course's folder with its output piped, which makes it write cp1252."""
    lines = []
    with subprocess.Popen(
        ["wine", program, *arguments],
        cwd=COURSE,
        env=variables(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="cp1252",
        errors="replace",  # uv writes UTF-8
    ) as process:
        assert process.stdout
        for line in process.stdout:
            print(line, end="", flush=True)
            lines.append(line)
    return subprocess.CompletedProcess(arguments, process.returncode, "".join(lines))


@contextlib.contextmanager
def console(command: str, **extra: str) -> Iterator[tuple[subprocess.Popen[bytes], int]]:
    """Type `python COMMAND` in a console whose code page is 1252.

    Yields the process, and a file descriptor that stands for the keyboard.
    """
    keyboard, terminal = pty.openpty()

    def show_output() -> None:
        with contextlib.suppress(OSError):  # the console has closed
            while output := os.read(keyboard, 4096):
                print(output.decode(errors="replace"), end="")

    process = subprocess.Popen(
        # setsid makes the terminal the program's own, without which Ctrl-C would not reach it.
        ["setsid", "--ctty", "wine", "cmd", "/c", f"chcp 1252 && {PYTHON} {command}"],
        cwd=COURSE,
        env=variables() | extra,
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
    )
    os.close(terminal)
    threading.Thread(target=show_output, daemon=True).start()
    try:
        yield process, keyboard
    finally:
        stop_wine()
        process.wait()
        os.close(keyboard)


def stop_wine() -> None:
    """End every program in our own copy of Windows."""
    subprocess.run(["wineserver", "--kill"], env=variables())
    subprocess.run(["wineserver", "--wait"], env=variables())


def main(arguments: list[str]) -> int:
    set_up()
    if not arguments and COURSE.exists():
        shutil.rmtree(COURSE)
    copy_course()
    try:
        if arguments:
            return python("run.py", *arguments).returncode
        journey = ROOT / "tests/browser/under_wine.py"
        return subprocess.call([sys.executable, "-m", "pytest", "-v", "--durations=0", journey])
    finally:
        stop_wine()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
