"""What the notebook's front end has asked the kernel to do."""

import os
from typing import Any

from IPython.core.getipython import get_ipython


def request() -> dict[str, Any] | None:
    """The message that started the running cell. A script or a slider's callback has none."""
    message = getattr(get_ipython(), "parent_header", None)
    if message and message["header"]["msg_type"] == "execute_request":
        return message
    return None


def cell_id() -> str | None:
    """The running cell's id. Colab has its own place for it, and the classic Notebook has none."""
    message = request()
    metadata = message["metadata"] if message else {}
    return metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")


def options() -> dict[str, Any]:
    """What the course's JupyterLab extension sent along with the running cell."""
    message = request()
    return message["metadata"].get("mllib", {}) if message else {}


def pictures_are_off() -> bool:
    """Marking runs a notebook without drawing, and so does waking, above the picture it wants."""
    return "off" in (os.environ.get("MLLIB_PICTURES"), options().get("pictures"))


def makes_stills() -> bool:
    """Whether the browser will make a picture's still when it saves, which spares the kernel."""
    return options().get("stills") == "browser"
