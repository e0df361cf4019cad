"""From a lecture to its live picture, on a laptop and with JupyterLab's default settings."""

import re

import pytest
from playwright.sync_api import expect
from running import read, tagged
from using import (
    CELL,
    LESSON,
    NOTEBOOK,
    READY,
    cell,
    course_started,
    lower_alpha,
    open_lesson,
    save,
)

from mllib_cli import gallery
from tools import lab

pytestmark = pytest.mark.skipif(not lab.CHROMIUM, reason="needs chromium or google-chrome on PATH")

LAPTOP = {"width": 1366, "height": 768}
TOPICS = [card for section in gallery.SECTIONS if section.in_2022 for card in section.cards]
CARDS = {card.name: card for card in gallery.CARDS}
WAKE = ".mllib-notice button"
WHOLLY = 0.99  # of an element's area, as edges fall between pixels

IS_ALL_IN_VIEW = f"""id => {{
  const view = {NOTEBOOK}.content.outerNode.getBoundingClientRect();
  return [".mllib-controls", "canvas", "[role=status]"].every(part => {{
    const {{ top, bottom, height }} = {CELL}.node.querySelector(part).getBoundingClientRect();
    return height > 0 && top > view.top - 1 && bottom < view.bottom + 1;
  }});
}}"""


@pytest.fixture(scope="module")
def browser():
    with lab.chromium() as browser:
        yield browser


def click_card(page, card):
    """The picture's cell, which the test finds without scrolling to it."""
    page.locator(".lm-DockPanel-tabBar .lm-TabBar-tab", has_text="contents.ipynb").click()
    page.locator(".mllib-gallery a", has_text=card.question).click()
    page.wait_for_function(f"{READY} && {NOTEBOOK}.context.path === '{card.lesson}.ipynb'")
    page.evaluate(f"id => {CELL}.node.dataset.id = id", card.cell)
    view = page.locator(f".jp-Cell[data-id='{card.cell}']")
    expect(view.locator(WAKE), card.name).to_be_in_viewport(ratio=WHOLLY)
    return view


def test_every_topic_of_the_three_weeks_is_two_clicks_from_its_live_picture(browser, tmp_path):
    with course_started(browser, tmp_path / "ml-lessons", tmp_path, LAPTOP) as page:
        expect(page.get_by_role("link", name=TOPICS[0].question)).to_be_in_viewport(ratio=WHOLLY)
        # The first card of each lesson opens it, and the others find it open.
        for lesson in sorted({card.lesson for card in TOPICS}):
            for card in (each for each in TOPICS if each.lesson == lesson):
                view = click_card(page, card)
                view.locator(WAKE).dispatch_event("click")  # Playwright's own click may scroll
                expect(view.locator("[role=status]"), card.name).not_to_be_empty()
                page.wait_for_function(IS_ALL_IN_VIEW, arg=card.cell)
                assert not re.search("Not yet|not every cell ran", view.inner_text()), card.name
            page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
            page.evaluate(f"{NOTEBOOK}.dispose()")


def test_a_lesson_reopens_unchanged_where_it_was_left_unless_a_card_says_where(browser, tmp_path):
    folder = tmp_path / "ml-lessons"
    folded = tagged(read("02")[1], "reference")[0].id
    with course_started(browser, folder, tmp_path, LAPTOP) as page:
        published = (folder / LESSON).read_bytes()
        open_lesson(page)
        page.wait_for_function(f"{NOTEBOOK}.model.getMetadata('language_info').version")
        with page.expect_request(lambda request: folded in (request.post_data or "")):
            view = cell(page, folded)
            view.evaluate("node => node.scrollIntoView()")
            page.mouse.move(800, 400)
            page.mouse.wheel(0, 10)
        left_at = view.bounding_box()["y"]
        assert not page.evaluate(f"{NOTEBOOK}.model.dirty")
    assert (folder / LESSON).read_bytes() == published

    with course_started(browser, folder, tmp_path, LAPTOP) as page:
        open_lesson(page)
        top = f"{CELL}.node.getBoundingClientRect().top"
        page.wait_for_function(f"([id, y]) => Math.abs({top} - y) < 3", arg=[folded, left_at])
        assert not page.evaluate(f"{NOTEBOOK}.model.dirty")

        # Tab stops at the folded cell, and Enter unfolds it.
        view = cell(page, folded)
        view.focus()
        for _ in range(12):  # past the cell's toolbar
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.matches('.jp-Placeholder-content')"):
                break
        page.keyboard.press("Enter")
        expect(view.locator(".cm-content")).to_be_visible()

        page.evaluate(f"{NOTEBOOK}.dispose()")
        view = click_card(page, CARDS["linear-assignment"])
        view.get_by_role("button", name="Wake this").click()
        lower_alpha(view)

        # The learner's own slider, a little further down, moves its plot and is saved as a note.
        own = cell(page, "own-slider")
        for id_ in ("own-slider-plot", "own-slider"):
            cell(page, id_).locator(".cm-content").click()
            page.keyboard.press("Control+Enter")
        first = own.locator("img").get_attribute("src")
        own.locator(".noUi-handle").press("ArrowRight")
        expect(own.locator("img")).not_to_have_attribute("src", first)
        save(page)
    assert b"widget-view" not in (folder / LESSON).read_bytes()
