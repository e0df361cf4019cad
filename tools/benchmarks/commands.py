"""The first start beside a plain pip install.

python -m tools.benchmarks.commands
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tools.benchmarks.report import head, row

ROOT = Path(__file__).resolve().parents[2]


def seconds(*command: str | Path, within: Path) -> float:
    """With empty caches, so that everything is downloaded."""
    caches = {"PIP_CACHE_DIR": str(within / "cache")}  # run.py passes it on to uv
    start = time.perf_counter()
    subprocess.run(command, cwd=within, env=os.environ | caches, capture_output=True, check=True)
    return time.perf_counter() - start


def first_start(scratch: Path) -> None:
    """Up to the moment when the `mllib` command has loaded JupyterLab."""
    for clone in ("ours", "plain"):
        subprocess.run(["git", "clone", "--quiet", ROOT, scratch / clone], check=True)
    ours = seconds(sys.executable, "run.py", "--version", within=scratch / "ours")
    steps = [
        [sys.executable, "-m", "venv", ".venv"],
        [".venv/bin/pip", "install", "--editable", ".[lab]"],
        [".venv/bin/mllib", "start", "--version"],
    ]
    plain = sum(seconds(*step, within=scratch / "plain") for step in steps)
    size = sum(path.lstat().st_size for path in (scratch / "ours/.venv").rglob("*")) / 1e6
    row(
        "First `python run.py` ÷ the same with pip",
        f"{ours / plain:.2f} ({ours:.0f} s, {size:.0f} MB)",
    )


def main() -> None:
    head("Command", "Result")
    with tempfile.TemporaryDirectory() as scratch:
        first_start(Path(scratch))


if __name__ == "__main__":
    main()
