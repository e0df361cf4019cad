import itertools
import math

import numpy as np
import pytest
from matplotlib.lines import Line2D
from mllib.explorers import lesson10 as explore
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, LinearSVC

from mllib import exercises, features
from mllib_course.lessons.lesson10.playground import REMOVE


@pytest.fixture
def own(lesson):
    return lesson("10")


@pytest.fixture(params=[1, 4], ids=["polynomial", "kernel"])
def playground(own, request):
    yield own.explorers[request.param]
    own.explorers[request.param].reset()


def test_one_against_all_agrees_with_scikit_learn(own):
    theirs = OneVsRestClassifier(LogisticRegression(tol=1e-10)).fit(own["X"], own["species"])
    np.testing.assert_array_equal(own["predicted"], theirs.predict(own["X_held"]))


def test_the_curved_fit_agrees_with_scikit_learn(own):
    steps = PolynomialFeatures(4, include_bias=False), StandardScaler()
    theirs = make_pipeline(*steps, LogisticRegression(C=2, solver="newton-cholesky", tol=1e-10))
    expected = theirs.fit(own["X"], own["y"]).decision_function(own["X_held"])
    w, b = own["fit_curve"](own["X"], own["y"], 4, 0.5)
    np.testing.assert_allclose(features.polynomial(own["X_held"], 4) @ w + b, expected, atol=1e-5)


@pytest.mark.parametrize(("width", "lambda_"), [(0.3, 1), (1, 0.1), (3, 0.05)])
def test_the_svm_is_scikit_learns_squared_hinge_one_on_the_kernels_features(own, width, lambda_):
    X = own["X"]
    t = 2 * own["y"] - 1
    K = own["similarity"](euclidean_distances(X, squared=True), width)
    np.testing.assert_allclose(K, rbf_kernel(X, gamma=1 / (2 * width**2)), atol=1e-12)
    sizes, directions = np.linalg.eigh(K)
    made = directions * np.sqrt(sizes.clip(0))  # made @ made.T is K
    theirs = LinearSVC(C=1 / lambda_ / 2, dual=False, tol=1e-12).fit(made, t)
    a, b = own["fit_svm"](K, t, lambda_)
    np.testing.assert_allclose(K @ a + b, theirs.decision_function(made), atol=1e-4)


def test_the_svm_reaches_its_minimum_across_the_sliders(own):
    # With 100 penguins, correcting every guess at once would go round in circles at width 0.2.
    X = np.vstack([own["X"], own["X_held"]])[:100]
    t = 2 * np.append(own["y"], own["y_held"])[:100] - 1
    squared = euclidean_distances(X, squared=True)
    for width, lambda_ in itertools.product(
        (0.1, 0.2, 0.3, 0.5, 1, 2, 5, 10), (0.001, 0.01, 0.3, 10)
    ):
        K = own["similarity"](squared, width)
        a, b = own["fit_svm"](K, t, lambda_)
        np.testing.assert_allclose(lambda_ * a, t * np.maximum(0, 1 - t * (K @ a + b)), atol=1e-7)


def test_the_plain_kernel_finds_the_textbook_widest_margin(own):
    X, t = own["X_pair"], own["t_pair"]
    theirs = SVC(kernel="linear", C=1e6, tol=1e-8).fit(X, t)
    widest = 1 / np.linalg.norm(theirs.coef_)
    assert own["margin"](X, t, own["a"] @ X, own["b"]) == pytest.approx(widest, rel=0.01)
    assert set(np.flatnonzero(own["a"])) == set(theirs.support_)
    assert f"widest possible is {widest:.2f}" in own.explorers[2].caption


def test_the_endless_features_add_up_to_the_kernel(own):
    dot = own["powers"](-0.8, 30) @ own["powers"](1.7, 30)
    assert dot == pytest.approx(math.exp(-(2.5**2) / 2))


@pytest.mark.parametrize(
    ("view", "values", "words"),
    [
        (0, {"x1": 0.45, "x2": 0.2}, "No classifier claims it"),
        (0, {"x1": 0.45, "x2": 0.2}, "add up to 0."),
        (0, {"x1": 2, "x2": -0.5}, "Chinstrap and Gentoo"),
        (1, {"lambda_": 0.0001, "degree": 1}, "74% on the 253"),
        (1, {"lambda_": 0.0001, "degree": 3}, "83% on the 253"),
        (1, {"lambda_": 0.0001, "degree": 6}, "94% on the 80 training examples, and 70%"),
        (1, {"lambda_": 1, "degree": 6}, "83% on the 253"),
        (2, {"angle": 72, "b": 0.12}, "reached the star"),
        (2, {"b": 1.5}, "negative"),
        (4, {"width": 1}, "83% on the 253"),
        (4, {"width": 0.1}, "100% on the 80 training examples, and 60%"),
    ],
)
def test_the_things_to_try_happen(own, view, values, words):
    assert words in own.caption_at(view, values)


def test_no_menu_starts_blank(own):
    menus = [own.explorers[0].controls["alone"], own.explorers[1].controls["tool"]]
    assert [menu.index for menu in menus] == [0, 0]


def test_a_click_adds_a_penguin_and_a_drag_carries_it(playground):
    playground.set(tool=0)
    playground.point(0, 2, 2)
    playground.point(0, 2.5, -1, pressed=False)
    assert playground.values["points"][80:] == ((2.5, -1, 0),)
    assert "81 training examples" in playground.caption


def test_an_added_penguin_is_larger_than_the_real_ones_and_outlined(playground):
    playground.point(0, 2.5, -1)
    dots = [mark for mark in playground.stage.marks() if isinstance(mark, Line2D)]
    real, added = (mark for mark in dots if mark.get_marker() == "^")
    assert added.get_xydata().tolist() == [[2.5, -1]]
    assert added.get_markersize() > real.get_markersize()
    assert added.get_markeredgecolor() != real.get_markeredgecolor()


def test_the_button_for_the_cross_shows_only_while_the_cross_does(playground):
    button = playground.widget.children[1]
    assert button.layout.display == "none"
    press_arrows(playground, 1, 0)
    assert button.layout.display is None
    playground.reset()
    assert button.layout.display == "none"


def press_arrows(explorer, right, up):
    explorer.picture.arrows = np.add(explorer.picture.arrows, (right, up)).tolist()


def test_penguins_can_be_added_and_carried_by_keyboard_alone(playground):
    axes = playground.stage.figure.axes[0]
    button = playground.widget.children[1]
    assert playground.picture.has_arrows
    press_arrows(playground, -100, -100)
    assert len(playground.values["points"]) == 80
    assert "The cross is at (−" in playground.caption
    button.click()
    left, bottom, right, top = axes.viewLim.extents
    assert playground.values["points"][80:] == ((left, bottom, 1),)

    press_arrows(playground, 20, 0)
    playground.controls["tool"].value = 0
    press_arrows(playground, 0, 100)  # the male stays behind, as the menu has changed
    button.click()
    middle = (left + right) / 2
    added = playground.values["points"][80:]
    np.testing.assert_allclose(added, [(middle, bottom, 1), (middle, top, 0)])
    assert "82 training examples" in playground.caption


def test_a_penguin_can_be_removed_by_keyboard_alone(playground):
    first, *rest = playground.values["points"]
    view = playground.stage.figure.axes[0].viewLim
    presses = np.round(40 * (first[:2] - view.get_points().mean(axis=0)) / view.size)
    playground.controls["tool"].value = REMOVE
    press_arrows(playground, *presses.astype(int))
    assert len(playground.values["points"]) == 80
    playground.widget.children[1].click()
    assert playground.values["points"] == tuple(rest)


def test_the_button_still_works_once_the_picture_has_been_made_again(own):
    handle = explore.curves(own["X"], own["y"], own["X_held"], own["y_held"], own["fit_curve"])
    first = handle.explorer
    first.widget.children[1].click()
    handle._replace()  # as an edit to fit_curve does
    assert handle.explorer is not first
    handle.explorer.widget.children[1].click()
    assert "82 training examples" in handle.caption


def test_one_male_wins_the_empty_corner(own):
    def corner_is_male(X, y):
        w, b = own["fit_curve"](X, y, 3, 0.01)
        return (features.polynomial([[-2, -2]], 3) @ w + b)[0] > 0

    assert not corner_is_male(own["X"], own["y"])
    assert corner_is_male(np.vstack([own["X"], [-2, -2]]), np.append(own["y"], True))


def test_removing_penguins_stops_at_one_of_each_sex(playground):
    playground.set(tool=REMOVE)
    playground.point(0, 3, -2)
    assert len(playground.values["points"]) == 80
    for x1, x2, _ in playground.values["points"]:
        playground.point(0, x1, x2)
        assert playground.error is None
        assert "Accuracy" in playground.caption
    assert sorted(label for *_, label in playground.values["points"]) == [0, 1]


def test_only_support_vectors_have_a_say(own):
    X = own["X"]
    t = 2 * own["y"] - 1
    K = rbf_kernel(X, gamma=0.5)
    a, _ = own["fit_svm"](K, t, 0.1)
    kept = a != 0
    np.testing.assert_allclose(own["fit_svm"](K[kept][:, kept], t[kept], 0.1)[0], a[kept])


def test_overlapping_classes_have_no_margin(own):
    with pytest.raises(ValueError, match="overlap"):
        explore.margins(own["X"], own["y"], ["female", "male"], own["margin"])


def svm_cost(loss=lambda z, t: max(0, 1 - t * z) ** 2, penalty=lambda w, b: sum(w * w)):
    def cost(X, t, w, b, lambda_):
        losses = [loss(row @ w + b, label) for row, label in zip(X, t, strict=True)]
        return 0.5 * sum(losses) + 0.5 * lambda_ * penalty(w, b)

    return cost


def bump(u, v, width):
    return math.exp(-0.5 * (math.dist(u, v) / width) ** 2)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("likeliest_class", lambda F: [list(row).index(max(row)) for row in F]),
        ("svm_cost", svm_cost()),
        ("gaussian_similarity", bump),
    ],
)
def test_answers_with_loops_pass(name, function):
    result = exercises.check(name, function)
    assert result.passed, result.message


@pytest.mark.parametrize(
    ("name", "function", "words"),
    [
        ("likeliest_class", lambda F: [max(row) for row in F], "positions"),
        ("likeliest_class", lambda F: np.argmax(F, 0), "down each column"),
        ("likeliest_class", lambda F: F.argmax(), "whole table"),
        ("likeliest_class", lambda F: np.argmax(F > 0.5, 1), "threshold"),
        ("svm_cost", svm_cost(loss=lambda z, t: (z - t) ** 2), "too right"),
        ("svm_cost", svm_cost(loss=lambda z, t: max(0, 1 - z) ** 2), "label is left out"),
        ("svm_cost", svm_cost(loss=lambda z, t: max(0, 1 - t * z)), "should be squared"),
        ("svm_cost", svm_cost(penalty=lambda w, b: w @ w + b * b), "b is being penalised"),
        ("svm_cost", svm_cost(penalty=lambda w, b: 0), "penalty on the weights is missing"),
        ("gaussian_similarity", lambda *case: 1 / bump(*case), "minus sign"),
        ("gaussian_similarity", lambda u, v, s: bump(u, v, 1 / s), "Brackets"),
        ("gaussian_similarity", lambda u, v, s: bump(u, v, s**0.5), "width should be squared"),
        ("gaussian_similarity", lambda u, v, s: np.exp(-math.dist(u, v) / 2 / s**2), "no root"),
        ("gaussian_similarity", lambda u, v, s: np.exp(-((u - v) ** 2) / 2 / s**2), "each feature"),
    ],
)
def test_each_usual_mistake_is_named(name, function, words):
    result = exercises.check(name, function)
    assert not result.passed
    assert words in result.message


@pytest.mark.parametrize(
    ("similarity", "words"),
    [
        (bump, "follows"),
        (lambda u, v, width: bump(u, v, 2 * width), "strays"),
        (lambda u, v, width: u - v, "should be one number"),
        (lambda u, v, width: math.nan, "nan"),
        (lambda u, v, width: u[2], "IndexError"),
    ],
)
def test_any_similarity_gets_a_sentence_and_a_live_widget(similarity, words):
    explorer = explore.your_similarity(similarity)
    assert words in explorer.caption
    before = explorer.picture.frame["data"]
    explorer.set(width=2)
    assert explorer.error is None
    assert explorer.picture.frame["data"] != before
