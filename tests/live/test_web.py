"""What `.save("x.html")` records, and what its page says."""

import base64
import json
import zlib

import ipywidgets as widgets
import numpy as np
import pytest
from bs4 import BeautifulSoup

from mllib import linear, live, watch
from mllib_course.live.web import page
from mllib_course.live.web.sweeps import sweep


def backdrop(figure):
    return figure.add_subplot(xlim=(0, 1), ylim=(0, 1))


def draw(axes, **values):
    axes.plot([0, 1], [0, values["k"] / 1000])
    return " ".join(map(str, values.values()))


def saved(explorer, folder):
    """The page, and the header of its packed frames."""
    explorer.save(folder / "picture.html")
    soup = BeautifulSoup((folder / "picture.html").read_text(encoding="utf-8"), "html.parser")
    packed = zlib.decompress(base64.b64decode(soup.figure["data-frames"]))
    return soup, json.loads(packed[4 : 4 + int.from_bytes(packed[:4], "little")])


def test_each_control_is_recorded_from_where_the_others_are(tmp_path):
    explorer = live.Explorer(
        backdrop,
        draw,
        k=live.slider("k", 1, 0, 2, colour="red"),
        kind=live.choice("kind", {"one": "a", "two": "b"}),
        on=live.rare(live.toggle("on")),
    ).at(k=2)
    soup, header = saved(explorer, tmp_path)
    captions = ["0 a False", "1 a False", *["2 a False"] * 2, "2 b False", "2 a False", "2 a True"]
    assert [frame["caption"] for frame in header["frames"]] == captions
    assert explorer.caption == soup.figcaption.text == "2 a False"
    assert soup.select_one("label:has([name=k])")["style"] == "accent-color: #ff0000ff"
    assert soup.select_one("details input")["type"] == "checkbox"
    assert "One control moves at a time" in soup.select_one(".mllib-note").text
    assert [tag["src"][:11] for tag in soup.select("[src]")] == ["data:image/"]
    assert not soup.select("[href]")
    explorer.set(k=0)
    assert explorer.frame.id == header["frames"][0]["look"]


def test_a_long_slider_keeps_round_numbers_its_start_its_ends_and_what_is_wanted():
    explorer = live.Explorer(backdrop, draw, k=live.slider("k", 123, -7, 985))
    labels = [int(stop.label) for stop in sweep(explorer, "k", wanted=[77, 5000])]
    assert labels == sorted([-7, 77, 123, 985, *range(0, 985, 10)])


def test_a_slider_with_heavy_frames_keeps_fewer():
    def scribble(axes, k):
        axes.plot(*np.random.default_rng(k).random((2, 1000)), ".")

    explorer = live.Explorer(backdrop, scribble, k=live.slider("k", 0, 0, 100))
    assert [stop.place for stop in sweep(explorer, "k")] == list(range(0, 101, 5))


def test_a_value_that_cannot_be_drawn_is_no_stop():
    explorer = live.Explorer(backdrop, lambda _, k: str(1 / k), k=live.slider("k", 1, -1, 1))
    assert [stop.label for stop in sweep(explorer, "k")] == ["-1", "1"]


def test_a_menu_that_changes_nothing_has_no_stops():
    explorer = live.Explorer(backdrop, lambda _, tool: "", tool=live.choice("tool", ["a", "b"]))
    assert sweep(explorer, "tool") == []


def test_a_slider_that_changes_a_range_does_not_cost_a_menu_its_frames(tmp_path):
    def titled(figure, title):
        return figure.subplots(1, 2, subplot_kw={"title": title})[1]

    def zoom(axes, k, title):
        axes.set(xlim=(0, 7**k), ylim=(0, 7**k))

    controls = {"k": live.slider("k", 1, 0, 6), "title": live.choice("title", ["a", "b"])}
    soup, _ = saved(live.Explorer(titled, zoom, **controls), tmp_path)
    assert [option.text for option in soup.select("option")] == ["a", "b"]


def test_a_control_that_does_more_than_draw_is_left_alone_and_named(tmp_path):
    loud, heard = live.slider("volume", 1, 0, 2), []
    loud.observe(heard.append, "value")
    explorer = live.Explorer(
        backdrop,
        draw,
        drag={0: live.sets(x="k")},
        k=live.slider("k", 1, 0, 2),
        loud=loud,
        words=widgets.Text("hello"),
    )
    soup, _ = saved(explorer, tmp_path)
    assert not heard
    assert [tag.text for tag in soup.select(".mllib-fixed")] == ["volume = 1", "words = hello"]
    assert soup.select_one(".mllib-note").text == (
        "You need the notebook to change “volume” and “words”, to click or drag in the picture, "
        "or to run your own code."
    )


def test_a_learners_words_stay_text(tmp_path):
    words = "a < b & \"c\" <i>'d'</i></script>"
    controls = {"k": live.slider(words, 1, 0, 1), words: live.choice(words, [words, "plain"])}

    def say(axes, **values):
        draw(axes, k=values["k"] + len(values[words]))
        return live.Caption(words, words)

    soup, _ = saved(live.Explorer(backdrop, say, alt=words, **controls), tmp_path)
    assert not soup.select("i")
    assert soup.script.string == page.SCRIPT
    texts = [soup.label.span, soup.option, soup.figcaption.b, soup.figcaption.span]
    assert {tag.text for tag in texts} == {words}
    assert soup.img["alt"] == soup.select_one("select")["name"] == words


def test_the_fold_follows_the_backdrop(tmp_path):
    def panels(figure, k):
        if k == 0:
            return backdrop(figure)
        return figure.subplots(1, 2, width_ratios=(k, 1))[0]

    explorer = live.Explorer(panels, draw, k=live.choice("k", [1, 2, 0]))
    soup, header = saved(explorer, tmp_path)
    assert float(soup.select_one(".mllib-picture")["data-fold"]) == pytest.approx(1 / 2, abs=0.02)
    folds = [frame["at"]["fold"] for frame in header["frames"]]
    assert folds == [None, pytest.approx(2 / 3, abs=0.02), 0]


def test_a_scaling_in_watch_shows_the_alpha_that_it_brings():
    x = np.array([100.0, 200, 300, 400])
    explorer = watch(x, x / 10, linear.cost, linear.gradient, scaling="none").explorer
    stop = next(stop for stop in sweep(explorer, "scaling") if stop.label == "z-score")
    explorer.set(scaling="z-score")
    assert float(stop.carried["alpha"]) == explorer.values["alpha"]
    assert stop.frame.id == explorer.frame.id
