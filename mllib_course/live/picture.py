"""The widget that shows a recorded drawing and its caption."""

from importlib.resources import files

import anywidget
from traitlets import Bool, Dict, Int, List, Unicode

_PARTS = ("guard", "painter", "packing", "ahead", "controls", "toolbar", "picture")


def asset(name: str) -> str:
    return files("mllib_course.live").joinpath(name).read_text(encoding="utf-8")


class StillSource(anywidget.AnyWidget):
    """A widget whose script can make a still of the output that it is in."""

    _esm = asset("loader.js")

    script: "Unicode[str, str | bytes]"
    output = Unicode().tag(sync=True)  # the model id of that output's outermost widget
    expression = Unicode().tag(sync=True)  # the code that made that output


class HtmlStill(StillSource):
    """An unseen part of a panel of ordinary widgets, which gives it a still and guard.js's care."""

    STYLES = asset("picture.css")

    script = Unicode(asset("guard.js") + asset("panel.js")).tag(sync=True)
    html = Unicode().tag(sync=True)


class Picture(StillSource):
    _css = asset("picture.css")

    script = Unicode("".join(asset(f"{part}.js") for part in _PARTS)).tag(sync=True)
    size: "List[float]" = List().tag(sync=True)
    alt = Unicode().tag(sync=True)
    lines = Int().tag(sync=True)
    has_arrows = Bool().tag(sync=True)
    controls: "List[dict[str, object]]" = List().tag(sync=True)  # from bar.describe
    player = Dict().tag(sync=True)  # Play's model id, and the name of the slider that it moves
    era = Int().tag(sync=True)  # goes up when the recorded frames are out of date
    backdrop = Dict().tag(sync=True)
    scenery = Dict().tag(sync=True)
    frame = Dict().tag(sync=True)
    pointer = Dict().tag(sync=True, echo_update=False)
    arrows: "List[int]" = List([0, 0]).tag(sync=True, echo_update=False)
