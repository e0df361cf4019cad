"""The engine, driven from Python. test_browser.py covers what happens in the page."""

import json

import numpy as np
import pytest
from kernels import CENSUS, kernel

from mllib import live, plots
from mllib_course.live.recorder import Recorder


def panel(figure):
    return figure.add_subplot(xlim=(0, 10), ylim=(-1, 1))


def commands(drawing):
    return json.loads(drawing["commands"])


def points(drawing, field):
    offset, count = field
    return np.frombuffer(drawing["data"], "<f4", count, offset).reshape(-1, 2)


def dot_explorer(**options):
    def draw(axes, x):
        axes.plot(x, 0, "o")
        return f"{1 / (x - 7):.2f}"

    return live.Explorer(panel, draw, x=live.slider("x", 5, 0, 10, 0.1), **options)


def test_a_frame_holds_only_the_moving_marks_where_matplotlib_puts_them():
    explorer = dot_explorer()
    backdrop, (first,) = explorer.picture.backdrop, commands(explorer.picture.frame)
    explorer.controls["x"].value = 2
    (dot,) = commands(explorer.picture.frame)
    expected = explorer.stage.scene.transData.transform([(2, 0)])
    np.testing.assert_allclose(points(explorer.picture.frame, dot["at"]), expected, rtol=1e-6)
    assert dot["fill"] == first["fill"]
    assert explorer.picture.backdrop is backdrop
    assert dot["fill"] not in backdrop["commands"]


def test_a_failure_shows_keeps_the_last_frame_and_passes():
    explorer = dot_explorer()
    good = explorer.picture.frame["data"]
    explorer.set(x=7)
    assert isinstance(explorer.error, ZeroDivisionError)
    assert "1 / (x - 7)" in explorer.picture.frame["caption"]
    assert explorer.picture.frame["data"] == good
    explorer.set(x=8)
    assert (explorer.error, explorer.caption, len(explorer.stage.marks())) == (None, "1.00", 1)


def test_a_failing_backdrop_or_pointer_handler_shows_too():
    assert "IndexError" in live.Explorer(lambda figure: [][0], print).caption
    explorer = dot_explorer(drag={0: lambda pointer: {"nothing": 1}})
    explorer.point(0, 1, 0)
    assert "KeyError" in explorer.caption


def test_the_pointer_arrives_in_data_coordinates_even_when_merged():
    seen = []
    explorer = dot_explorer(drag={0: lambda pointer: seen.append(pointer) or {"x": pointer.x}})
    press, move, outside = explorer.stage.scene.transData.transform(
        [(1, 0.5), (2.04, 0), (12, 0)]
    ).tolist()
    explorer.picture.pointer = {"id": 1, "pressed": press, "now": move}
    assert explorer.values == {"x": 2.0}
    explorer.picture.pointer = {"id": 1, "pressed": press, "now": outside}
    np.testing.assert_allclose(
        [(p.x, p.y, p.pressed) for p in seen], [(1, 0.5, 1), (2.04, 0, 0), (10, 0, 0)], atol=1e-9
    )


def test_ordinary_calls_that_change_the_backdrop_are_honoured():
    def draw(axes, top):
        axes.bar([1, 2], [1, top])
        axes.set(title=f"up to {top}", ylim=(0, top))

    explorer = live.Explorer(panel, draw, top=live.slider("top", 5, 1, 1000))
    explorer.set(top=800)
    assert "up to 800" in explorer.picture.frame["commands"]
    assert '"800"' in explorer.picture.backdrop["commands"]
    assert "up to" not in explorer.picture.backdrop["commands"]
    assert len(explorer.stage.scene.containers) == 1


def test_a_backdrop_is_rebuilt_for_the_controls_it_names():
    def backdrop(figure, name):
        return figure.add_subplot(xlabel=name)

    explorer = live.Explorer(
        backdrop, lambda axes, name: name, name=live.choice("", ["feet", "metres"])
    )
    explorer.set(name="metres")
    assert "metres" in explorer.picture.backdrop["commands"]


def test_enormous_and_missing_points_are_trimmed():
    explorer = live.Explorer(
        panel, lambda axes: axes.plot([5, 1e200, np.nan, np.inf], [0, 0, 0, 0], "o-")
    )
    assert np.abs(np.frombuffer(explorer.picture.frame["data"], "<f4")).max() < 1000


def test_the_browsers_rounding_error_neither_redraws_nor_reaches_the_drawing():
    explorer = dot_explorer()
    explorer.set(x=0)
    frame = explorer.picture.frame
    explorer.controls["x"].value = 1.4e-14
    assert explorer.picture.frame is frame
    explorer.controls["x"].value = 0.1 + 0.2
    assert explorer.values == {"x": 0.3}


def test_a_tick_that_was_on_its_way_does_not_undo_a_reset():
    explorer = live.Explorer(panel, lambda axes, k: str(k), play="k", k=live.slider("k", 9, 0, 9))
    play = explorer.widget.children[0].children[1].children[0]
    play.set_state({"playing": True, "value": 3})
    assert explorer.caption == "3"
    explorer.reset()
    play.set_state({"value": 4})
    assert (explorer.caption, play.value, play.playing) == ("9", 9, False)


@pytest.mark.parametrize("position", [2.0000000000000004, 1.9999999999999998])
def test_a_list_slider_takes_a_position_with_colabs_rounding_error(position):
    slider = live.list_slider("k", 10, [10, 20, 30, 40])
    slider.set_state({"index": position})
    assert slider.value == 30


def test_a_log_slider_holds_exactly_the_numbers_it_shows():
    slider = live.log_slider("alpha", 0.03, 0.001, 3)
    assert (slider.value, slider.label) == (0.03, "0.03")
    assert all(float(label) == value for label, value in slider.options)
    assert {0.001, 0.003, 0.01, 0.1, 0.3, 1, 3} <= {value for _, value in slider.options}


CELL = """
live.Explorer(lambda figure: figure.subplots(), lambda axes, k: str(k),
              play="k", k=live.slider("k", 0, 0, 9))
"""


@pytest.mark.parametrize("cell_ids", [True, False])
def test_rerunning_a_cell_fifty_times_leaks_nothing(cell_ids):
    with kernel(cell_ids) as run:
        run(f"from mllib import live\nother = {CELL.strip()}", "other")
        run(CELL, "cell")
        once = run(CENSUS, "census")
        for edit in range(50):
            run(CELL + f"# edit {edit}" * cell_ids, "cell")
        assert run(CENSUS, "census") == once
        assert (
            run("other.set(k=4); print(other.caption, other.picture.comm is None)", "use")
            == "4 False\n"
        )


def test_a_copied_mark_is_recorded_just_as_matplotlib_draws_it():
    def draw(axes, k):
        plots.path(axes, [1, k, np.nan, 3, 400], [1, 2, 3, k, 5], linestyle="--")
        plots.current(axes, k, 2)
        plots.label(axes, k, k, "$5 or $6", ha="right", plate=True)

    explorer = live.Explorer(
        lambda figure: figure.add_subplot(xlim=(0, 5), ylim=(1, 9), yscale="log"),
        draw,
        k=live.slider("k", 1, 1, 9),
    )
    for k in (2, 4, 8):
        explorer.set(k=k)
        recorder = Recorder(explorer.stage.figure)
        for mark in sorted(explorer.stage.marks(), key=lambda mark: mark.get_zorder()):
            assert mark.example
            mark.example = None
            mark.draw(recorder)
        quick, slow = explorer.picture.frame, recorder.take()
        for ours, theirs in zip(*(json.loads(f["commands"]) for f in (quick, slow)), strict=True):
            assert ours.pop("origin", 0) == pytest.approx(theirs.pop("origin", 0), abs=0.11)
            assert ours == theirs
        np.testing.assert_allclose(points_drawn(quick), points_drawn(slow), atol=0.01)


def points_drawn(frame):
    """All of a frame's points, but for the unused ones that go with a Z."""
    points = np.frombuffer(frame["data"], "<f4").reshape(-1, 2).copy()
    for command in json.loads(frame["commands"]):
        if "Z" in command.get("moves", ""):
            points[command["points"][0] // 8 + command["moves"].index("Z")] = 0
    return points
