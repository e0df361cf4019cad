"""A quickly drawn axis against matplotlib's own."""

import contextlib
import json

import pytest

from mllib import live
from mllib_course.live import rulers, stage

PANELS = {
    "plain": lambda axes: axes.set(xlim=(0, 7), ylim=(-1500, 20), xlabel="across", ylabel="up"),
    "upside down": lambda axes: axes.set(xlim=(3, -3), ylim=(0.9, 0.1), ylabel="two\nlines"),
    "log": lambda axes: (axes.set(yscale="log", ylim=(1e-4, 1e3)), axes.minorticks_off()),
    "no ticks": lambda axes: axes.set(xticks=[], xlabel="across"),
    "grid": lambda axes: axes.grid(),
    "rotated": lambda axes: axes.set_xticks([0.2, 0.8], ["a long name", "b"], rotation=45),
    "twinned": lambda axes: axes.twinx().set(ylim=(0, 500), ylabel="right"),
    "centred": lambda axes: axes.spines["bottom"].set_position("center"),
    "offset": lambda axes: axes.set(ylim=(0, 3e12)),
}


def drawn(style):
    def backdrop(figure):
        for axes in figure.subplots(1, 2):
            style(axes)

    return json.loads(live.Explorer(backdrop, lambda _: None).frame.backdrop["commands"])


@pytest.mark.parametrize("name", PANELS)
def test_a_backdrop_has_the_same_ticks_and_words_in_the_same_places(name, monkeypatch):
    quick = drawn(PANELS[name])
    monkeypatch.setattr(stage, "quick_rulers", lambda _: contextlib.nullcontext())
    for ours, theirs in zip(quick, drawn(PANELS[name]), strict=True):
        for place in ("origin", "clip"):
            assert (ours.pop(place, 0) or 0) == pytest.approx(theirs.pop(place, 0) or 0, abs=3)
        assert ours == theirs


def test_a_plain_panel_is_drawn_without_making_its_ticks():
    explorer = live.Explorer(lambda figure: figure.subplots(), lambda _: None)
    assert len(explorer.stage.scene.xaxis.majorTicks) == 1
    assert rulers._is_ordinary(explorer.stage.scene.yaxis)
    assert '"0.6"' in explorer.frame.backdrop["commands"]
