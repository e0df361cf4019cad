"""Install the course in a clean environment. Run every lesson there, and one in a browser.

python tools/try_install.py newest   a wheel, with the newest libraries
python tools/try_install.py oldest   a wheel, beside the oldest that pyproject.toml allows
python tools/try_install.py conda    environment.yml, with micromamba
python tools/try_install.py git      the last commit, as pip install git+file://... does
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTERS = ["nbval", "pytest", "pytest-xdist", "playwright", "hypothesis"]


def main(way: str, scratch: Path) -> None:
    prefix = scratch / "env"
    programs = prefix / ("Scripts" if os.name == "nt" else "bin")
    python, mllib = programs / "python", programs / "mllib"
    environment = os.environ | {
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "JUPYTER_PREFER_ENV_PATH": "1",
        "OPENBLAS_NUM_THREADS": "1",  # the lessons run in parallel
    }

    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=scratch, env=environment, check=True)

    def install(*needs: str | Path) -> None:
        run(python, "-m", "pip", "install", "--quiet", "--no-compile", *needs)

    def versions() -> set[str]:
        return set(subprocess.check_output([python, "-m", "pip", "freeze"], text=True).split("\n"))

    if way == "conda":
        run("micromamba", "create", "-qy", "--prefix", prefix, "--file", ROOT / "environment.yml")
    else:
        run(sys.executable, "-m", "venv", prefix)
        if way == "oldest":
            project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
            # Anaconda has pyarrow too. Without it, pandas 2.2.0 prints a notice that nbval rejects.
            needs = [*project["dependencies"], "notebook>=7.2", "pyarrow>=16.1"]
            needs += project["optional-dependencies"]["lab"]  # last, as it raises some minimums
            lowest = dict(need.split(">=") for need in needs)
            install(*(f"{name}=={version}" for name, version in lowest.items()))
        before = versions()
        install(f"mllib-course[lab] @ git+{ROOT.as_uri()}" if way == "git" else f"{ROOT}[lab]")
        if upgraded := before - versions():
            sys.exit(f"Installing the course replaced {upgraded}.")
    install(*TESTERS)

    run(mllib, "doctor")
    run(mllib, "copy", "lessons")
    run(mllib, "export", "handouts", "--stills")
    for part in (
        "etc/jupyter/jupyter_server_config.d/mllib.json",
        "share/jupyter/labextensions/mllib-course",
    ):
        if not (prefix / part).exists():
            sys.exit(f"{part} was not installed.")
    in_parallel = ["--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile"]
    run(python, "-m", "pytest", "-q", *in_parallel, "--nbval", "--nbval-current-env", "lessons")
    run(python, "-m", "pytest", "-q", ROOT / "tests/browser/test_browser.py")


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in ("newest", "oldest", "conda", "git"):
        sys.exit(__doc__)
    # conda itself does not support a space in its path.
    suffix = "" if sys.argv[1] == "conda" else " with spaces"
    with tempfile.TemporaryDirectory(suffix=suffix) as folder:
        main(sys.argv[1], Path(folder))
