"""What holds for all the lessons alike. nbval checks their outputs."""

import itertools
import re

import pytest
from legends import assert_legends_are_clear
from other_data import ends
from running import NUMBERS, read, tagged

from mllib import live
from mllib_course.live import notches

pytestmark = pytest.mark.parametrize("number", NUMBERS)


def put_through_its_paces(explorer):
    def drew():
        assert explorer.error is None, (explorer.values, explorer.caption)
        words = explorer.picture.frame["caption"]  # a verdict above them takes the room it needs
        assert 0 < len(words) <= 105 * explorer.picture.lines, explorer.caption
        assert not re.search(r"\b(nan|inf)\b|raised", explorer.caption), explorer.caption

    drew()
    start, first_frame = explorer.values, explorer.picture.frame
    for name, control in explorer.controls.items():
        for end in ends(control):
            control.value = end
            drew()
        control.value = start[name]
    sliders = {
        name: ends(c) for name, c in explorer.controls.items() if "Slider" in type(c).__name__
    }
    for corner in itertools.islice(itertools.product(*sliders.values()), 64):
        explorer.set(**dict(zip(sliders, corner, strict=True)))
        drew()
    explorer.reset()
    for panel in explorer.drag:
        axes = explorer.stage.figure.axes[panel]
        for i, (x, y) in enumerate(itertools.product(axes.get_xlim(), axes.get_ylim())):
            explorer.point(panel, x, y, pressed=i % 2 == 0)
            drew()
    explorer.reset()
    assert explorer.picture.frame["data"] == first_frame["data"], "Reset gives another picture"


def results(lesson):
    """What the check in each exercise's cell says, now that the whole lesson has run."""
    cells = tagged(lesson.notebook, "exercise")
    assert cells
    return [eval(re.search(r"exercises\.check\(.*", c.source)[0], lesson.names) for c in cells]


def test_every_control_reaches_both_ends(lesson, number):
    assert lesson(number).explorers
    for explorer in lesson(number).explorers:
        put_through_its_paces(explorer)


def test_legends_are_whole_and_cover_nothing(lesson, number):
    for explorer in lesson(number).explorers:
        assert_legends_are_clear(explorer.stage.figure)


def test_recorded_frames_are_the_live_ones(lesson, number):
    agreed = 0
    for explorer in lesson(number, solved=True).explorers:
        for name in explorer.ahead.names:
            control, before = explorer.controls[name], explorer.frame
            here, places = notches.places(control)
            place = places[len(places) // 3] if len(places) > 3 else places[here - 1]
            value, position = notches.notch(control, place)
            recorded = explorer.ahead.record(name, value)
            explorer.ahead.tidy()
            assert explorer.frame is before
            assert explorer.camera.take(explorer.values) == before
            if recorded:
                control.value = value
                assert notches.position(control) == position
                assert explorer.frame == recorded, (explorer.picture.alt, name)
                explorer.reset()
                agreed += 1
    assert agreed


def test_what_a_pointer_moves_a_keyboard_can_move(lesson, number):
    for explorer in (each for each in lesson(number).explorers if each.drag):
        has_no_control = any(isinstance(c, live.State) for c in explorer.controls.values())
        assert explorer.picture.has_arrows or not has_no_control


def test_stubs_say_not_yet(lesson, number):
    for result in results(lesson(number)):
        assert not result.passed
        assert result.message.startswith("Not yet")


def test_printed_solutions_pass_and_drive_the_pictures(lesson, number):
    solved = lesson(number, solved=True)
    for result in results(solved):
        assert result.passed, result.message
    for before, explorer in zip(lesson(number).explorers, solved.explorers, strict=True):
        assert "Not yet" not in explorer.caption
        if "Not yet" in before.caption:
            put_through_its_paces(explorer)


def test_each_exercise_has_hints_and_a_solution(number):
    tags = [tag for cell in read(number)[1].cells for tag in cell.metadata.get("tags", [])]
    order = [tag for tag in tags if tag in ("exercise", "hints", "solution")]
    assert order == ["exercise", "hints", "solution"] * tags.count("exercise")


def test_stored_outputs_read_well_without_a_kernel(lesson, number):
    path, notebook = read(number)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert "widget-view" not in path.read_text(encoding="utf-8")
    stills = [o for o in outputs if "mllib" in o.get("metadata", {}) and "image/png" in o.data]
    assert len(stills) == len(lesson(number).explorers)
    assert path.stat().st_size < 620_000
