"""The arguments of the `progress` and `export` commands.

Each command's code is imported when it is called, so that `mllib doctor` runs if mllib is broken.
"""

import argparse
import contextlib
import sys
from pathlib import Path


def add_commands(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]", usual_folder: Path
) -> None:
    progress = commands.add_parser("progress", help="show which exercises are passed")
    progress.set_defaults(usual_folder=usual_folder)
    progress.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="learners' folders, notebooks, or a learning platform's download, zipped or not "
        "(your own lessons, if left out)",
    )
    progress.add_argument(
        "--run",
        action="store_true",
        help="check the answers afresh. This runs the learners' code on this computer, with your "
        "rights, so use it only on work that you trust",
    )
    progress.add_argument(
        "--limit", type=_seconds, default=30, metavar="SECONDS", help="for each notebook (30)"
    )
    progress.add_argument(
        "--lessons", metavar="NUMBERS", help="mark only the lessons that were set, such as 2,5-7"
    )
    progress.add_argument(
        "--learner-per",
        choices=["folder", "file"],
        help="say whether each folder or each notebook is one learner",
    )
    progress.add_argument("--csv", action="store_true", help="write learner,lesson,exercise,status")
    progress.add_argument(
        "--sheet",
        type=Path,
        metavar="FILE",
        help="also make a .xlsx or .csv file with a row for each learner, and each diagnosis",
    )

    export = commands.add_parser("export", help="make student notebooks and an HTML edition")
    export.add_argument("folder", type=Path, metavar="DIR")
    export.add_argument("--answers", action="store_true", help="keep answers in the HTML edition")
    export.add_argument(
        "--stills",
        action="store_true",
        help="leave the HTML edition's pictures still, which takes seconds rather than minutes",
    )


def export(options: argparse.Namespace) -> int:
    from mllib_cli import exporting

    try:
        exporting.write(options.folder.expanduser().resolve(), options.answers, options.stills)
    except KeyboardInterrupt:
        sys.exit("Stopped before the export was finished.")
    return 0


def show_progress(options: argparse.Namespace) -> int:
    from mllib_cli import reporting

    try:
        return reporting.report(options)
    except KeyboardInterrupt:
        sys.exit("Stopped before the marking was finished.")


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
