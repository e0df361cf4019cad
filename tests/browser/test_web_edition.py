"""The web edition and a saved picture, opened from files with the network refused."""

import base64
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from running import read

from mllib import live
from mllib_cli import edition, gallery, notebooks, recording, writing
from tools import lab, thumbnails

pytestmark = pytest.mark.skipif(not lab.CHROMIUM, reason="needs chromium or google-chrome on PATH")
expect.set_options(timeout=90_000)

(CARD,) = (card for card in gallery.CARDS if card.name == "cost")
PHONE = {"width": 390, "height": 844}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """It is made before the browser starts, as each needs an event loop of its own."""
    folder = tmp_path_factory.mktemp("edition")
    lesson = notebooks.read(read(CARD.lesson[:2])[0])
    for cell in lesson["cells"]:
        if cell["cell_type"] == "code" and cell["id"] != CARD.cell:
            cell["outputs"] = []  # so that only one picture is recorded
    lessons = {CARD.lesson: lesson}
    for name, content in edition.files(lessons, "", recording.record_all(lessons)).items():
        writing.create(folder / name, content)
    return folder


@pytest.fixture
def page():
    with lab.chromium() as browser:
        page, errors = browser.new_page(offline=True), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


def blurred(png):
    """Coarse enough that two painters' letters and edges look the same."""
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB").resize((90, 33)), float)


def drawn_by_matplotlib(explorer):
    file = io.BytesIO()
    explorer.stage.figure.savefig(file, format="png")
    return blurred(file.getvalue())


def test_a_card_leads_to_a_picture_that_moves_as_the_live_one_does(page, site):
    explorer = thumbnails.pictures(CARD.lesson)[CARD.cell].explorer
    at_start = drawn_by_matplotlib(explorer)

    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((site / "index.html").as_uri())
    page.get_by_role("link", name=CARD.question).click()
    figure = page.locator(".mllib-web")
    slider = figure.get_by_role("slider").first
    expect(slider).to_be_enabled()
    expect(figure.locator("img")).to_be_in_viewport()
    expect(figure.locator("figcaption")).to_have_text(explorer.caption)
    assert not [url for url in asked if "/frames/" in url]

    name = slider.get_attribute("name")
    slider.press("End")
    explorer.set(**{name: explorer.controls[name].max})
    expect(figure.locator("figcaption")).to_have_text(explorer.caption)
    assert len([url for url in asked if "/frames/" in url]) == 1
    address = figure.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    painted = blurred(base64.b64decode(address.partition(",")[2]))
    error = np.square(painted - drawn_by_matplotlib(explorer)).mean()
    assert error < np.square(painted - at_start).mean() / 10

    page.set_viewport_size(PHONE)
    page.wait_for_function("document.querySelector('canvas').height > 400")  # folded in two
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    slider.press("ArrowLeft")
    explorer.set(**{name: float(slider.get_attribute("aria-valuetext"))})
    expect(figure.locator("figcaption")).to_have_text(explorer.caption)
    assert all(url.startswith(("file:", "data:")) for url in asked)

    # A page that was copied without its frames says so.
    (frames,) = (site / "frames").iterdir()
    frames.unlink()
    page.reload()
    slider.press("Home")
    expect(figure).to_contain_text("could not be loaded")


def test_a_saved_picture_moves_one_control_at_a_time_and_plays(page, tmp_path):
    explorer = live.Explorer(
        lambda figure: figure.add_subplot(),
        lambda axes, step, kind, on: f"{step} {kind} {on}",
        play="step",
        step=live.slider("step", 2, 0, 5),
        kind=live.choice("kind", ["plain", "<b>bold</b>"]),
        on=live.toggle("on"),
    )
    explorer.save(tmp_path / "mine.html")
    page.goto((tmp_path / "mine.html").as_uri())
    caption, slider = page.locator("figcaption"), page.get_by_role("slider", name="step")

    slider.press("ArrowRight")
    expect(caption).to_have_text("3 plain False")
    page.get_by_role("combobox").select_option(index=1)
    expect(caption).to_have_text("2 <b>bold</b> False")
    expect(slider).to_have_value("2")
    expect(page.locator("samp")).to_have_text("2")
    page.get_by_role("checkbox").check()
    expect(caption).to_have_text("2 plain True")
    page.get_by_role("button", name="Play").click()
    expect(caption).to_have_text("5 plain False")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.get_by_role("button", name="Reset").click()
    expect(caption).to_have_text("2 plain False")
