"""The kernel's half of drawing ahead. The browser's half is in test_drawing_ahead.py."""

import asyncio
import json
import time
import zlib
from unittest import mock

import ipywidgets as widgets
import numpy as np
import pytest

from mllib import linear, live, watch
from mllib_course.live import ahead


@pytest.fixture(autouse=True)
def unhurried_recording(monkeypatch):
    """A busy machine must not make a frame look slow."""
    monkeypatch.setattr(ahead, "SLOW_FRAME", 60)
    monkeypatch.setattr(ahead, "SECONDS_A_SWEEP", 600)
    monkeypatch.setattr(ahead, "ENDLESS_SECONDS", 60)


def explorer_of(draw, **options):
    options = {"k": live.slider("k", 5, 0, 9)} | options
    return live.Explorer(lambda figure: figure.add_subplot(xlim=(0, 9)), draw, **options)


def dot(axes, k, **_):
    axes.plot(k, 0, "o")
    return f"at {k}"


def reach(explorer, name="k", meanwhile=None):
    """Act as the browser does, and return the frames that it is sent."""
    frames = []

    def receive(message, buffers=()):
        if message["kind"] == "frames":
            content = zlib.decompress(buffers[0])
            length = int.from_bytes(content[:4], "little")
            frames.extend(json.loads(content[4 : 4 + length])["frames"])

    async def idle():
        message = {"kind": "reached", "name": name} if name else {"kind": "reached play"}
        explorer.picture._handle_custom_msg(message, [])
        if meanwhile:
            asyncio.get_running_loop().call_later(1e-6, meanwhile)
        while explorer.ahead._timer:
            await asyncio.sleep(0.001)

    with mock.patch.object(explorer.picture, "send", receive):
        asyncio.run(idle())
    return frames


def test_nothing_is_drawn_until_a_control_is_reached_and_then_the_nearest_come_first():
    draw = mock.Mock(side_effect=dot)
    explorer = explorer_of(lambda axes, k: draw(axes, k))
    assert draw.call_count == 1
    frames = reach(explorer)
    assert [frame["at"] for frame in frames] == [[k] for k in (5, 4, 6, 3, 7, 2, 8, 1, 9, 0)]
    assert all(frame["caption"] == f"at {frame['at'][0]}" for frame in frames)
    assert not reach(explorer)  # the browser has them


def test_play_is_recorded_forwards_at_its_own_stride():
    explorer = explorer_of(dot, play="k", k=live.slider("k", 9, 0, 9, 3))
    explorer.controls["k"].step = 1
    assert [frame["at"] for frame in reach(explorer, None)] == [[0], [3], [6], [9]]


def test_recording_prints_nothing_and_changes_neither_run_nor_caption(capfd):
    def gradient(x, y, w, b):
        print("called")
        return linear.gradient(x, y, w, b)

    picture = watch([1.0, 2, 4], [2.0, 5, 7], gradient=gradient, steps=5)
    caption, costs, number = picture.caption, picture.run.costs, picture.picture.frame["number"]
    capfd.readouterr()
    assert len(reach(picture.explorer, "alpha")) == len(picture.controls["alpha"].options)
    assert len(reach(picture.explorer, "scaling")) == 3  # the one on show has been sent
    assert tuple(capfd.readouterr()) == ("", "")
    assert (picture.caption, picture.picture.frame["number"]) == (caption, number)
    np.testing.assert_array_equal(picture.run.costs, costs)


@pytest.mark.parametrize(
    "change",
    [
        lambda explorer: explorer.set(k=5),
        lambda explorer: setattr(explorer.controls["hidden"], "value", 1),
        lambda explorer: explorer._follow_edit(),
        lambda explorer: (ahead._before_cell(None), ahead._after_cell(None)),
        lambda explorer: reach(explorer_of(dot)),
    ],
    ids=["set", "a value with no widget", "an edit", "any cell", "another picture"],
)
def test_frames_are_dropped_when_anything_but_a_control_may_have_changed(change):
    explorer = explorer_of(dot, hidden=live.State(0), other=live.toggle("other"))
    reach(explorer)
    explorer.controls["other"].value = True
    assert explorer.picture.era == 0
    change(explorer)
    assert explorer.picture.era == 1
    assert len(reach(explorer)) == 10


def test_recording_gives_way_to_a_cell(monkeypatch):
    monkeypatch.setattr(ahead, "_is_cell_running", False)
    explorer = explorer_of(lambda axes, k: time.sleep(ahead.SLICE) or dot(axes, k))
    assert len(reach(explorer, meanwhile=lambda: ahead._before_cell(None))) < 4
    assert explorer.stage.marks()[0].get_xdata() == [5]
    assert not reach(explorer)


def test_frames_that_depend_on_more_than_the_controls_are_never_sent():
    random = np.random.default_rng(0)
    explorer = explorer_of(lambda axes, k: f"{random.random()}")
    caption = explorer.caption
    assert not reach(explorer)
    assert explorer.caption == caption


def test_a_control_with_another_observer_and_an_explorer_that_opts_out_are_left_alone():
    linked = explorer_of(dot)
    widgets.link((linked.controls["k"], "value"), (widgets.IntText(5), "value"))
    assert [frame["at"] for frame in reach(linked)] == [[5]]
    assert not reach(explorer_of(dot, ahead=False))


def test_a_backdrop_that_keeps_its_axes_in_a_variable_survives_a_recorded_menu():
    kept = {}

    def backdrop(figure, name):
        kept["axes"] = figure.add_subplot(xlabel=name, xlim=(0, 9))

    explorer = live.Explorer(
        backdrop,
        lambda _, k, name: dot(kept["axes"], k),
        k=live.slider("k", 5, 0, 9),
        name=live.choice("name", ["feet", "metres"]),
    )
    reach(explorer, "name")
    explorer.controls["k"].value = 2
    assert explorer.stage.marks()[0].get_xdata() == [2]


def test_a_slow_function_is_skipped_and_an_endless_one_is_stopped(monkeypatch):
    def endless_at_4(axes, k):
        while k == 4:
            pass

    endless = explorer_of(endless_at_4)
    monkeypatch.setattr(ahead, "ENDLESS_SECONDS", 1)
    assert [4] not in [frame["at"] for frame in reach(endless)]

    monkeypatch.setattr(ahead, "SLOW_FRAME", 0.01)
    assert not reach(explorer_of(lambda axes, k: time.sleep(0.02)))


@pytest.mark.parametrize(("limit", "most"), [("FRAMES_A_SWEEP", 20), ("MOST_BYTES", 20_000)])
def test_a_slider_with_a_million_notches_is_recorded_only_nearby(monkeypatch, limit, most):
    monkeypatch.setattr(ahead, limit, most)
    monkeypatch.setattr(ahead, "SLICE", 1e-4)
    k = live.slider("k", 5, 0, 1_000_000)
    frames = reach(explorer_of(lambda axes, k: dot(axes, k / 100), k=k))
    assert 5 < len(frames) < 100
    assert max(frame["at"][0] for frame in frames) < 100
