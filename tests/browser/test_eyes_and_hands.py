"""The lessons in the dark theme, on a small screen, with a screen reader and with no mouse."""

import io
import re

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect
from running import NUMBERS, read

from mllib.files import NOTEBOOKS
from tools import lab

pytestmark = pytest.mark.skipif(not lab.CHROMIUM, reason="needs chromium or google-chrome on PATH")
expect.set_options(timeout=20_000)

# What a browser leaves of 1366 × 768, and that screen at 150% zoom.
WINDOWS = [{"width": 1366, "height": 650}, {"width": 911, "height": 512}]
MISFITS = """view => {
  const scroller = view.closest(".jp-WindowedPanel-outer");
  const page = scroller.getBoundingClientRect();
  scroller.scrollTop += view.getBoundingClientRect().top - page.top;
  const parts = ".slider-container, select, .jupyter-button, canvas, label, .widget-readout, p";
  const fits = (part) => {
    const { left, right, top, bottom, width } = part.getBoundingClientRect();
    const spills = Math.max(
      part.scrollWidth - part.clientWidth, part.scrollHeight - part.clientHeight);
    const isWhole = spills <= 4 || part.matches(".slider-container");
    const isInView = (part.matches("p") ? top : bottom) <= page.bottom;
    return !width || (isWhole && isInView && left >= page.left && right <= page.right);
  };
  const misfits = [...view.querySelectorAll(parts)].filter((part) => !fits(part));
  return misfits.map((part) => `${part.tagName} ${part.textContent}`);
}"""


@pytest.fixture(scope="module")
def server():
    with lab.jupyterlab(NOTEBOOKS) as server:
        yield server


def switch_theme(page, theme):
    page.evaluate(
        "theme => jupyterapp.commands.execute('apputils:change-theme', {theme})",
        f"JupyterLab {theme}",
    )
    page.wait_for_selector(f"body[data-jp-theme-name='JupyterLab {theme}']", state="attached")
    page.wait_for_selector("#jupyterlab-splash", state="detached")


def brightness(part):
    return np.median(Image.open(io.BytesIO(part.screenshot())).convert("L"))


def serious_faults(page):
    options = {"resultTypes": ["violations"]}
    found = Axe().run(page, ".jp-OutputArea-output", options).response["violations"]
    serious = (fault for fault in found if fault["impact"] in ("serious", "critical"))
    return [(fault["id"], node["html"][:200]) for fault in serious for node in fault["nodes"]]


@pytest.mark.parametrize("number", NUMBERS)
def test_a_lesson_suits_both_themes_a_screen_reader_and_a_small_screen(server, number):
    with server.open(read(number)[0].name) as page:
        lab.run_all(page)
        views = lab.explorers(page)
        pictures = page.locator(".jp-OutputArea-output :is(img, canvas)")
        for alt in pictures.evaluate_all("all => all.map(each => each.alt ?? each.ariaLabel)"):
            assert len(alt) > 20
            assert "follows the controls above" not in alt
        # Otherwise the browser skips the explorers that are out of view, and so would axe.
        page.add_style_tag(content=".mllib-measured { content-visibility: visible !important }")
        # A slider of the learner's own gets its name as a screen reader reaches it.
        for handle in page.locator(".noUi-handle:not(.mllib-live *)").all():
            handle.focus()
        faults = []
        for theme in ("Dark", "Light"):
            switch_theme(page, theme)
            faults += serious_faults(page)
        for window in WINDOWS:
            page.set_viewport_size(window)
            page.wait_for_timeout(1000)
            for k, view in enumerate(views):
                faults += [(window, k, part) for part in view.evaluate(MISFITS)]
        assert not faults, "\n".join(map(str, faults))


def test_stills_figures_and_live_pictures_follow_the_theme_as_it_is_switched(server):
    with server.open("01_cost_surfaces.ipynb") as page:
        stills = page.locator(".jp-OutputArea-output img")
        switch_theme(page, "Dark")
        assert max(map(brightness, stills.all())) < 60
        lab.run_all(page)
        pictures = [lab.explorers(page)[0].locator("canvas"), stills.first]
        assert max(map(brightness, pictures)) < 60
        switch_theme(page, "Light")
        assert min(map(brightness, pictures)) > 200


def test_hints_questions_and_the_surface_work_from_the_keyboard(server):
    with server.open("01_cost_surfaces.ipynb") as page:
        lab.run_all(page)
        for words in ("Hint", "A. "):
            fold = page.locator("details").filter(has_text=words).first
            fold.locator("xpath=ancestor::*[contains(@class, 'jp-Cell ')]").focus()
            summary = fold.locator("summary").first
            for _ in range(8):
                if not summary.evaluate("node => node === document.activeElement"):
                    page.keyboard.press("Tab")
            page.keyboard.press("Enter")
            expect(fold).to_have_attribute("open", "")
            expect(fold).to_be_visible()

        canvas = page.get_by_role("img", name=re.compile("3-D bowl|on a surface")).first
        canvas.scroll_into_view_if_needed()

        def turning(move):
            before = canvas.evaluate("canvas => canvas.toDataURL()")
            move()
            changed = "([canvas, before]) => canvas.toDataURL() !== before"
            page.wait_for_function(changed, arg=[canvas.element_handle(), before])

        def drag():
            box = canvas.bounding_box()
            x, y = box["x"] + 0.6 * box["width"], box["y"] + 0.5 * box["height"]
            page.mouse.move(x, y)
            page.mouse.down()
            page.mouse.move(x + 100, y, steps=4)
            page.mouse.up()

        turning(lambda: canvas.press("ArrowRight"))
        turning(drag)


def test_a_menu_that_needs_a_new_backdrop_says_so_until_it_is_drawn(server):
    with server.open("02_gradient_descent.ipynb") as page:
        lab.run_all(page)
        view = lab.explorers(page)[-1]
        view.locator(".mllib-picture").evaluate(
            """picture => new MutationObserver(() => (window.busy ??= []).push(picture.ariaBusy))
                .observe(picture, { attributeFilter: ["aria-busy"] })"""
        )
        view.get_by_label("scaling").select_option("z-score")
        expect(view.get_by_role("status")).to_contain_text("scaled (z-score)")
        assert page.evaluate("busy") == ["true", None]
