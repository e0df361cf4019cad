"""Keeping a picture: as a file, and as a line of code."""

from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.style
import numpy as np
import pytest
from PIL import Image

from mllib import live, watch
from mllib_course.live.controls import typed_number
from mllib_course.live.expressions import last_expression

X, Y = [1.0, 2, 4], [2.0, 5, 7]


def explorer():
    def draw(axes, alpha, shape, spot):
        axes.plot(alpha, shape(0.5), "o", color="#ff0000")
        return f"<b>$5 & $6</b> at {alpha}"

    return live.Explorer(
        lambda figure: figure.add_subplot(xlim=(0, 1), ylim=(0, 1)),
        draw,
        alpha=live.log_slider("alpha", 0.1, 0.01, 1),
        shape=live.choice("shape", {"root": np.sqrt, "square": np.square}),
        spot=live.State((0, 0)),
    )


def test_a_saved_file_shows_the_picture_as_it_is_now(tmp_path):
    picture = explorer().at(alpha=0.9)
    picture.save(tmp_path / "now.PNG")
    pixels = np.asarray(Image.open(tmp_path / "now.PNG").convert("RGB"))
    _, columns = np.nonzero((pixels == (255, 0, 0)).all(axis=-1))
    assert columns.mean() / pixels.shape[1] == pytest.approx(0.89, abs=0.02)

    picture.save(str(tmp_path / "now.svg"))
    tags = {node.tag.partition("}")[2] for node in ElementTree.parse(tmp_path / "now.svg").iter()}
    assert "path" in tags
    assert not tags & {"b", "image"}


def test_a_bad_name_or_a_failed_picture_loses_nothing(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "old.png").write_text("mine")
    with pytest.raises(ValueError, match="must end in .png.*'notes.txt'"):
        explorer().save(tmp_path / "notes.txt")
    with pytest.raises(ValueError, match="no picture to save.*ZeroDivisionError"):
        live.Explorer(lambda figure: 1 / 0, print).save(tmp_path / "old.png")
    assert {path.read_text() for path in tmp_path.iterdir()} == {"mine"}


@pytest.mark.parametrize(
    ("make", "values"),
    [
        (explorer, {"alpha": 0.351, "shape": "square", "spot": (1, 2)}),
        (lambda: watch(X, Y), {"scaling": "z-score", "alpha": 0.351, "step": 7, "start": (1, 2)}),
    ],
)
def test_copied_settings_make_the_same_picture(make, values):
    first = make().at(**values)
    assert first.values["alpha"] == 0.351
    again = eval(f"make().at({first.picture.frame['arguments']})", {"make": make})
    assert again.frame == first.frame != make().frame


def test_at_names_a_control_that_is_not_there():
    with pytest.raises(ValueError, match="no control named beta. There are alpha, shape"):
        explorer().at(beta=1)


@pytest.mark.parametrize(
    ("source", "expression"),
    [
        ("x = 1\nexplore.descent(\n    x, y)  # look", "explore.descent(x, y)"),
        ("watch(x, y).at(alpha=1)", "watch(x, y)"),
        ("one if wanted else other", "(one if wanted else other)"),
    ],
)
def test_the_copied_line_begins_with_the_cells_last_expression(source, expression):
    assert last_expression(source) == expression


def test_typed_numbers():
    typed = {" 0.35": 0.35, "0,350": 0.35, "1,500": 1500, "1e-3": 0.001, "−2": -2}
    typed |= dict.fromkeys(["", "big", "nan", "inf", "1,2,3"])
    assert {text: typed_number(text) for text in typed} == typed


def test_watch_looks_the_same_in_any_style_and_leaves_that_style_alone():
    usual = watch(X, Y)
    with matplotlib.style.context(["dark_background", "fivethirtyeight"]):
        theirs = dict(mpl.rcParams)
        styled = watch(X, Y)
        assert styled.frame == usual.frame
        styled_still = styled.still()
        assert dict(mpl.rcParams) == theirs
    assert styled_still == usual.still()
