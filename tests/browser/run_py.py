"""`python run.py`, with the tests' Python as its finished installation, and the lessons elsewhere.

python -m tests.browser.run_py FOLDER [OPTION...]
"""

import sys
from pathlib import Path

import run

if __name__ == "__main__":
    folder, *options = sys.argv[1:]
    run.prepare = lambda extras: None
    run.PYTHON, run.LESSONS = Path(sys.executable), Path(folder)
    sys.exit(run.main(options))
