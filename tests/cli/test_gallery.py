"""The gallery, and the pages that are made from it."""

import re

import pytest
from folders import LESSON, edit, markdown, sources
from PIL import Image
from running import NUMBERS, RELEASED, read

from mllib_cli import contents, course, gallery, handouts, launcher, notebooks
from tools import gallery as pages
from tools import thumbnails

pytestmark = pytest.mark.usefixtures("no_servers")
CARDS = {card.name: card for card in gallery.CARDS}


def links(folder):
    """Each card's address and words, by its name, as a start leaves them."""
    launcher.lay_out(folder)
    page = sources(folder / contents.FILE_NAME)[contents.CELL_ID]
    found = re.findall(r'<a href="(.*?)"><img src="attachment:(.*?)\.png"(.*?)</a>', page)
    return {name: (address, words) for address, name, words in found}


def test_every_card_has_a_picture_of_its_own_with_prose_on_both_sides():
    assert len({(card.lesson, card.cell) for card in gallery.CARDS}) == len(gallery.CARDS)
    for card in gallery.CARDS:
        cells = read(card.lesson[:2])[1].cells
        at = [cell.id for cell in cells].index(card.cell)
        kinds = [cell.cell_type for cell in cells[at - 1 : at + 2]]
        assert kinds == ["markdown", "code", "markdown"], card.name
        assert not cells[at - 1].metadata.get("tags"), card.name


def test_the_thumbnails_are_those_of_the_cards_and_are_small():
    assert sorted(gallery.THUMBNAILS.iterdir()) == sorted(c.thumbnail for c in gallery.CARDS)
    for card in gallery.CARDS:
        assert card.thumbnail.stat().st_size < 40_000
        with Image.open(card.thumbnail) as picture:
            assert picture.size == gallery.THUMBNAIL_SIZE
            assert len(picture.getcolors()) > 10, f"{card.name} is blank"


@pytest.mark.slow
@pytest.mark.parametrize("lesson", sorted({card.lesson for card in gallery.CARDS}))
def test_every_cards_picture_works_with_no_exercise_done(lesson):
    explorers = thumbnails.pictures(lesson)
    for card in (each for each in gallery.CARDS if each.lesson == lesson):
        explorer = explorers[card.cell]
        assert "image/png" in explorer.still()[0]
        assert not re.search("not yet", explorer.caption, re.IGNORECASE)
        assert thumbnails.draw(card, explorer).startswith(b"\x89PNG")


def test_the_readme_and_the_map_in_lesson_0_are_up_to_date():
    """If not, run: python -m tools.gallery"""
    readme = pages.README.read_text(encoding="utf-8")
    assert pages.small_gallery() in readme
    assert pages.lesson_map("notebooks/") in readme
    assert any(pages.lesson_map() in cell.source for cell in read("00")[1].cells)


def test_each_card_leads_to_its_cell_and_the_page_holds_its_thumbnail(tmp_path):
    addresses = {name: address for name, (address, _) in links(tmp_path).items()}
    assert addresses == {c.name: f"{c.lesson}.ipynb#cell-id={c.cell}" for c in gallery.CARDS}
    (page,) = notebooks.read(tmp_path / contents.FILE_NAME)["cells"]
    assert page["attachments"].keys() == {f"{name}.png" for name in CARDS}
    assert "commandlinker" not in notebooks.source(page)


def test_cards_follow_a_renamed_lesson_and_the_learners_own_cells_stay(tmp_path):
    launcher.lay_out(tmp_path)
    (tmp_path / LESSON).rename(tmp_path / "mine & (Ada's).ipynb")
    edit(tmp_path / contents.FILE_NAME, change=lambda cells: cells.insert(0, markdown("a", "Hi")))
    address, _ = links(tmp_path)["running"]
    assert address == f"mine%20%26%20%28Ada%27s%29.ipynb#cell-id={CARDS['running'].cell}"
    assert list(sources(tmp_path / contents.FILE_NAME)) == ["a", contents.CELL_ID]


def test_a_card_says_when_an_older_copy_lacks_its_picture(tmp_path):
    (tmp_path / LESSON).write_bytes((RELEASED / LESSON).with_suffix(".json").read_bytes())
    edit(tmp_path / LESSON, change=lambda cells: cells.remove(next(filter(is_running, cells))))
    found = links(tmp_path)
    assert found["running"][0] == LESSON
    assert "not in your copy" in found["running"][1]
    assert found["step"][0].endswith(CARDS["step"].cell)


def is_running(cell):
    return cell["id"] == CARDS["running"].cell


def test_handouts_have_every_cards_picture():
    for name, lesson in course.lessons().items():
        ids = {cell["id"] for cell in handouts.without_answers(lesson.notebook)["cells"]}
        assert {card.cell for card in gallery.CARDS if card.lesson == name} <= ids


@pytest.mark.parametrize("number", NUMBERS)
def test_no_lesson_has_a_remark_for_a_linter(number):
    remark = re.compile(
        r"#\s*(noqa|nosec|pragma|(type|fmt|ruff|flake8|pylint|mypy|isort)\s*:)", re.I
    )
    assert [cell.id for cell in read(number)[1].cells if remark.search(cell.source)] == []
