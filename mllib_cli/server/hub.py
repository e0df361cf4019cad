"""A learner's server on JupyterHub: what `mllib start` does, in place of jupyterhub-singleuser.

The hub runs this as the learner, so the lessons are theirs, and root writes in nobody's home.
"""

import logging
import os
import sys
from pathlib import Path

from jupyterhub.singleuser.extension import JupyterHubSingleUser  # type: ignore[import-untyped]

from mllib_cli import contents, launcher


def main(options: list[str]) -> None:
    path = Path(os.environ.get("JUPYTERHUB_ROOT_DIR", "~/ml-lessons")).expanduser()
    os.environ["JUPYTERHUB_ROOT_DIR"] = str(path)
    try:
        launcher.lay_out(path)
        os.environ.setdefault("JUPYTERHUB_DEFAULT_URL", launcher.url(contents.FILE_NAME))
    except OSError:  # a learner whose disk is full needs the server, to clear some room
        logging.getLogger(__name__).exception("The lessons could not be laid out")
    launcher.serve(JupyterHubSingleUser, options)


if __name__ == "__main__":
    main(sys.argv[1:])
