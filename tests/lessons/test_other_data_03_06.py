"""Lessons 3 and 6 on other data: right code is never accused, and wrong code always named."""

import functools
import re

import numpy as np
import other_data
import pytest
from matplotlib.text import Text
from mllib.explorers import lesson03, lesson06
from other_data import REGRESSIONS, regression
from running import run_once

from mllib import gradient_descent, linear, plots
from mllib_course.words import number

solved = functools.partial(run_once, solved=True)
SWEPT = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]

# An explorer, its function by its name in the lesson, and the exercise whose mistakes it names.
VIEWS = [
    (lesson03.four_fates, "", None),
    (lesson03.sweep, "", None),
    (lesson03.one_parameter, "factor", None),
    (lesson03.slices, "curvature", None),
    (lesson03.steps_needed, "", None),
    (lesson03.your_stop, "my_stop", "epsilon_stopping_step"),
    (lesson03.plateau, "has_settled", None),
    (lesson03.your_alpha, "my_alpha", None),
    (lesson03.challenge, "", None),
    (lesson03.your_alphas, "my_alphas", None),
    (lesson06.morph, "rescale", None),
    (lesson06.side_by_side, "rescale", None),
    (lesson06.your_z_score, "my_z_score", "z_score"),
    (lesson06.your_prediction, "my_predict", "predict_scaled"),
    (lesson06.your_raw_parameters, "my_raw_parameters", "raw_parameters"),
    (lesson06.two_weights, "", None),
    (lesson06.correlated, "", None),
]


def named(view):
    return view[0].__name__


def prepared(view, name):
    """The explorer with the arguments that the notebook would give it, and its functions."""
    make, functions, _ = view
    own = solved(re.search(r"lesson(\d\d)", make.__module__)[1])
    x, y = regression(name)
    X, Y = regression(name, 3)
    arguments = x, y
    options = {}
    if make is lesson03.sweep:
        arguments += (own["sweep"](x, y, SWEPT, 200),)
    elif make is lesson03.plateau:
        arguments += (1e-7,)
    elif make is lesson06.side_by_side:
        options["methods"] = {"by maximum": (0, x.max()), "z-score": (x.mean(), x.std())}
    elif make is lesson06.your_z_score:
        arguments = X, ["p", "q", "r"]
    elif make in (lesson06.two_weights, lesson06.correlated):
        arguments = dict(zip("pqr", X.T, strict=True)) | {"p squared": X[:, 0] ** 2}, Y
    return functools.partial(make, *arguments, **options), [own[f] for f in functions.split()]


@pytest.mark.parametrize("name", REGRESSIONS)
@pytest.mark.parametrize("view", VIEWS, ids=named)
def test_right_code_gets_a_true_picture(view, name):
    make, functions = prepared(view, name)
    explorer = make(*functions)
    for text in explorer.stage.figure.findobj(Text):
        # These label a region, and say nothing about the run.
        if text.get_text() in ("diverging", "above the limit: diverges"):
            text.set_visible(False)
    if "Every one of these alphas is too large" in explorer.caption:
        assert gradient_descent(*regression(name), min(SWEPT), 200).status == "diverged"
        assert not re.search(other_data.UGLY_NUMBERS, other_data.words_on(explorer))
    else:
        other_data.assert_suits(explorer, name)


@pytest.mark.parametrize("name", ["tiny x, huge y", "huge x, tiny y"])
@pytest.mark.parametrize("view", [view for view in VIEWS if view[2]], ids=named)
def test_each_known_mistake_is_named(view, name):
    other_data.assert_names_each_mistake(prepared(view, name)[0], view[2])


@pytest.mark.parametrize("view", [view for view in VIEWS if view[1]], ids=named)
def test_a_function_that_raises_or_is_unwritten_gets_one_sentence(view):
    other_data.assert_trouble_is_a_sentence(*prepared(view, "city profits"))


@pytest.mark.parametrize("name", ["city profits", "huge x, tiny y"])
@pytest.mark.parametrize("view", [v for v in VIEWS if v[1] and "alpha" not in v[1]], ids=named)
def test_every_function_is_compared_with_the_right_one(view, name):
    make, (right,) = prepared(view, name)

    def a_little_off(*arguments):
        answer = right(*arguments)
        return (1.1 * answer[0], answer[1]) if isinstance(answer, tuple) else 1.1 * answer

    assert make(a_little_off).caption.startswith("Your a_little_off strays")


@pytest.mark.parametrize("name", REGRESSIONS)
def test_alphas_are_judged_against_the_datas_own_limit(name):
    x, y = regression(name)
    sharpest = np.linalg.eigvalsh([[np.mean(x**2), x.mean()], [x.mean(), 1]])[-1]
    for multiple, words in ((0.1, "needlessly slow"), (1, "good choice"), (2.1, "not converge")):
        assert words in lesson03.your_alpha(x, y, lambda *_, k=multiple: k / sharpest).caption
    assert "You arrive" in lesson03.your_alphas(x, y, solved("03")["my_alphas"]).caption


@pytest.mark.parametrize("name", ["city profits", "centred"])
def test_a_run_that_arrives_has_the_best_parameters(name):
    x, y = regression(name)
    explorer = lesson03.four_fates(x, y, steps=20_000)
    explorer.set(alpha=1 / (np.mean(x**2) + 1))
    assert "It arrives at step" in explorer.caption
    contours = explorer.stage.figure.axes[1]
    (current,) = [line for line in contours.lines if line.get_color() == plots.MODEL]
    end = current.get_xydata()[-1]
    np.testing.assert_allclose(end, np.polyfit(x, y, 1), atol=0.01 * contours.viewLim.height)


def test_in_raw_feet_the_fewest_steps_are_millions():
    x = 1000 * solved("03")["x"]
    y = solved("03")["y"]
    fewest = re.search(r"fewest possible is ([\d,]+),", lesson03.steps_needed(x, y).caption)
    assert 1e7 < int(fewest[1].replace(",", "")) < 1e9
    assert "takes over 1,000." in lesson03.challenge(x, y).caption


def test_a_plateau_with_an_unsafe_alpha_uses_a_safe_one():
    explorer = lesson03.plateau(*regression("huge x, tiny y"), 1e-7, solved("03")["has_settled"])
    assert explorer.caption.startswith("Alpha = 10⁻⁷ fails here, so this uses")


@pytest.mark.parametrize("name", REGRESSIONS)
def test_the_sliders_reach_the_z_score_and_a_round_bowl(name):
    x, y = regression(name)
    explorer = lesson06.morph(x, y, solved("06")["rescale"])
    explorer.set(offset=x.mean(), scale=x.std())
    assert "The bowl is round." in explorer.caption
    explorer = lesson06.your_raw_parameters(x, y, solved("06")["my_raw_parameters"])
    assert f"into w = {number(linear.normal_equation(x, y).w)}," in explorer.caption


def test_a_column_or_method_that_divides_by_zero_is_not_blamed_on_the_learner():
    own = solved("06")
    x = -np.arange(9.0)
    explorer = lesson06.your_z_score(np.column_stack([x, 0 * x]), ["p", "q"], own["my_z_score"])
    assert explorer.caption.endswith("Leave out q.")
    explorer = lesson06.side_by_side(x, x**2, own["rescale"], {"by maximum": (0, x.max())})
    assert "that method divides by zero" in explorer.caption
