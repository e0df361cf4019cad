import math

import numpy as np
import pytest
from mllib.explorers import lesson09 as explore
from running import run_once
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from mllib import exercises, gradient_descent, linear, logistic


@pytest.fixture
def own(lesson):
    return lesson("09")


def g(z):
    return 1 / (1 + np.exp(-z))


def plain_cost(X, y, w, b):
    f = g(X @ w + b)
    return -np.mean(y * np.log(f) + (1 - y) * np.log(1 - f))


def looped_cost(X, y, w, b):
    total = 0
    for row, label in zip(X, y, strict=True):
        f = 1 / (1 + math.exp(-(row @ w + b)))
        total -= label * math.log(f) + (1 - label) * math.log(1 - f)
    return total / len(y)


def branching_cost(X, y, w, b):
    pairs = zip(X @ w + b, y, strict=True)
    return np.mean([-math.log(g(z) if label else g(-z)) for z, label in pairs])


def clipped(by):
    def cost(X, y, w, b):
        f = np.clip(g(X @ w + b), by, 1 - by)
        return -np.mean(y * np.log(f) + (1 - y) * np.log(1 - f))

    return cost


def padded_cost(X, y, w, b):
    f = g(X @ w + b)
    return -np.mean(y * np.log(f + 1e-5) + (1 - y) * np.log(1 - f + 1e-5))


def penalised(cost, penalty):
    return lambda X, y, w, b, lambda_: cost(X, y, w, b) + lambda_ * penalty(w, len(y))


def returns_too_soon(X, y, w, b):
    for row, label in zip(X, y, strict=True):
        f = g(row @ w + b)
        return -np.log(f if label else 1 - f) / len(y)
    return None


def looped_gradient(X, y, w, b):
    dj_dw, dj_db = [0.0] * len(w), 0.0
    for row, label in zip(X, y, strict=True):
        residual = g(row @ w + b) - label
        dj_db += residual / len(y)
        for j, value in enumerate(row):
            dj_dw[j] += residual * value / len(y)
    return dj_dw, dj_db


def gradient_from(residuals):
    def gradient(X, y, w, b):
        r = residuals(X @ w + b, y)
        return X.T @ r / len(y), np.mean(r)

    return gradient


def test_the_lessons_functions_agree_with_mllib(own):
    case = own["X"], own["y"], np.array([0.7, -1.3]), 0.4
    f = logistic.predict(case[0], *case[2:])
    np.testing.assert_allclose(own["predict"](case[0], *case[2:]), f)
    assert own["cost"](*case) == pytest.approx(log_loss(own["y"], f))
    assert own["loss"](f, own["y"]).mean() == pytest.approx(logistic.cost(*case))
    np.testing.assert_allclose(
        np.append(*own["gradient"](*case)), np.append(*logistic.gradient(*case))
    )
    run = gradient_descent(*case[:2], 0.5, 20, logistic.cost, logistic.gradient, *case[2:])
    np.testing.assert_allclose([w for w, _ in own["descend"](*case, 0.5, 20)], run.ws)


def test_the_lessons_cost_survives_confident_predictions(own):
    X, y = np.array([[40.0], [40], [-800]]), np.array([1, 0, 1])
    assert own["cost"](X, y, np.ones(1), 0) == pytest.approx(840 / 3)


def test_the_fit_and_its_counts_agree_with_scikit_learn(own):
    theirs = LogisticRegression(C=1e12, tol=1e-10).fit(own["X"], own["y"])
    np.testing.assert_allclose(own["w"], theirs.coef_[0], rtol=1e-5)
    counts = own["confusion"](own["predict"](own["X"], own["w"], own["b"]), own["y"], 0.5)
    np.testing.assert_array_equal(counts, confusion_matrix(own["y"], theirs.predict(own["X"])))


def test_thirty_features_separate_and_a_penalty_does_better_on_new_tumours(own):
    free, penalised = (logistic.fit(own["X_30"], own["y"], lambda_) for lambda_ in (0, 1))
    assert "classes separate" in free.notes[0]
    wrong = [((m.predict(own["X_30_held"]) >= 0.5) != own["y_held"]) for m in (free, penalised)]
    assert wrong[0].sum() > wrong[1].sum()


@pytest.mark.parametrize(
    ("view", "values", "words"),
    [
        (0, {"place": 22}, "calls 9 of the 23"),
        (0, {"place": 66}, "calls 23 of the 23"),
        (3, {"w": 3, "b": -0.6}, "cost is 0.335; at the star it is 0.335"),
        (3, {"w": 3, "b": -0.6}, "puts 7 of 60"),
        (3, {"w": 12, "b": -2.4}, "cost is 0.64;"),
        (3, {"w": 12, "b": -2.4}, "puts 7 of 60"),
        (5, {"alpha": 10}, "45 of 400 examples on the wrong side. It has reached"),
        (5, {"alpha": 30}, "overshoot"),
        (5, {"alpha": 100}, "overshoot"),
        (7, {}, "gets 7 of 60 examples wrong, and squared error (dotted) gets 37"),
        (7, {"w": 0, "b": 0}, "gets 7 of 60 examples wrong, and squared error (dotted) gets 7"),
        (
            8,
            {},
            "misses 30 of the 147 'malignant' examples, and raises a false alarm for 15 of the 253",
        ),
        (
            8,
            {"threshold": 0.1},
            "misses 6 of the 147 'malignant' examples, and raises a false alarm for 85",
        ),
        (8, {"threshold": 0.99}, "Accuracy is 75.8%"),
        (5, {"step": 0}, "w = (−1, 1), b = 0 and"),
        (10, {}, "on 2 of the 60 training examples, which are ringed, and on 27 of the 169"),
        (10, {"lambda_": 0.01}, "on 7 of the 60 training examples, which are ringed, and on 15 of"),
    ],
)
def test_the_things_to_try_happen(own, view, values, words):
    assert words in own.caption_at(view, values)


def test_lambda_gives_separable_classes_a_minimum():
    solved = run_once("09", solved=True)
    assert "no minimum" in solved.caption_at(9, {"lambda_": 0})
    for lambda_ in (0.1, 3):
        theirs = LogisticRegression(C=1 / lambda_, tol=1e-10).fit(
            solved["X_apart"], solved["y_apart"]
        )
        caption = solved.caption_at(9, {"lambda_": lambda_})
        assert f"w = {theirs.coef_.item():.3g}," in caption
        assert "0 of 4 examples on the wrong side" in caption


def test_the_whole_lambda_slider_shrinks_the_weight():
    watching = run_once("09", solved=True).explorers[9]
    weights = []
    for _, lambda_ in watching.controls["lambda_"].options[::-6]:
        watching.set(lambda_=lambda_)
        weights.append(watching.run.w.item())
    watching.reset()
    assert 0 < weights[0] < 0.5
    assert weights == sorted(weights)


@pytest.mark.parametrize("lambda_", [0.001, 0.1, 100])
def test_the_curved_boundary_is_scikit_learns(own, lambda_):
    fit = LogisticRegression(C=1 / lambda_, solver="newton-cholesky", tol=1e-10)
    theirs = make_pipeline(PolynomialFeatures(6, include_bias=False), StandardScaler(), fit)
    theirs.fit(own["X"][:60], own["y"][:60])
    X_held = own["scaler"].transform(own["held_out"][own["columns"]])
    caption = own.caption_at(10, {"lambda_": lambda_})
    assert f"a size of {abs(fit.coef_).max():.3g}." in caption
    assert f"on {(theirs.predict(X_held) != own['y_held']).sum()} of the 169" in caption


def test_an_enormous_lambda_predicts_the_share_that_are_malignant(own):
    f = logistic.fit(own["X"], own["y"], 1e9).predict(own["X"])
    np.testing.assert_allclose(f, 0.37, atol=0.005)


def test_editing_the_algorithm_changes_the_picture(own):
    def frozen_b(X, y, w, b, alpha, steps):
        return [(w, 2.5) for w, _ in own["descend"](X, y, w, b, alpha, steps)]

    caption = explore.descent(own["X"], own["y"], frozen_b).caption
    assert "b = 2.5" in caption
    assert "strays" in caption


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("sigmoid", lambda z: np.exp(z) / (1 + np.exp(z))),
        ("sigmoid", lambda z: (1 + np.tanh(z / 2)) / 2),
        ("sigmoid", np.vectorize(lambda z: 1 / (1 + math.e**-z))),
        ("logistic_cost", logistic.cost),
        ("logistic_cost", branching_cost),
        ("logistic_cost", clipped(1e-15)),
        ("logistic_cost", clipped(1e-7)),
        ("logistic_cost", padded_cost),
        ("logistic_cost", lambda X, y, w, b: np.mean(np.logaddexp(0, z := X @ w + b) - y * z)),
        ("logistic_gradient", looped_gradient),
        ("predict_by_threshold", lambda X, w, b, t: [0 if g(x @ w + b) < t else 1 for x in X]),
        ("predict_by_threshold", lambda X, w, b, t: X @ w + b >= math.log(t / (1 - t))),
        ("regularised_logistic_cost", penalised(looped_cost, lambda w, m: sum(w**2) / (2 * m))),
        ("regularised_logistic_cost", penalised(clipped(1e-15), lambda w, m: w @ w / 2 / m)),
        ("logistic_gradient", gradient_from(lambda z, y: g(z) - y)),
    ],
)
def test_any_right_answer_passes(name, function):
    result = exercises.check(name, function)
    assert result.passed, result.message


@pytest.mark.parametrize(
    ("name", "function", "words"),
    [
        ("sigmoid", lambda z: 1 / 1 + np.exp(-z), "Brackets are missing"),
        ("sigmoid", lambda z: 1 / (1 + np.exp(z)), "sign of z is wrong"),
        ("sigmoid", lambda z: 1 / (1 - np.exp(-z)), "sign under the line"),
        ("sigmoid", lambda z: 1 / np.exp(-z), "1 + under the line is missing"),
        ("logistic_cost", plain_cost, "right until z is large"),
        ("logistic_cost", looped_cost, "right until z is large"),
        ("logistic_cost", lambda *case: -plain_cost(*case), "minus sign is missing"),
        ("logistic_cost", lambda *case: -clipped(1e-12)(*case), "minus sign is missing"),
        ("logistic_cost", lambda X, y, w, b: np.mean((g(X @ w + b) - y) ** 2) / 2, "squared error"),
        ("logistic_cost", lambda X, y, w, b: plain_cost(X, 1 - y, w, b), "swapped"),
        ("logistic_cost", lambda X, y, w, b: plain_cost(X, y, w, 0), "leave out b"),
        ("logistic_cost", lambda *case: plain_cost(*case) * len(case[1]), "division by m"),
        ("logistic_cost", lambda *case: plain_cost(*case) / math.log(10), "wrong base"),
        ("logistic_cost", lambda X, y, w, b: plain_cost(X, y[:, None], w, b), "broadcast"),
        ("logistic_cost", returns_too_soon, "Only the first example"),
        ("logistic_cost", clipped(0.01), "tiny amount"),
        ("logistic_gradient", gradient_from(lambda z, y: z - y), "sigmoid is left out"),
        ("logistic_gradient", gradient_from(lambda z, y: y - g(z)), "sign is wrong"),
        ("logistic_gradient", gradient_from(lambda z, y: (g(z) - y) ** 2), "is squared"),
        ("logistic_gradient", gradient_from(lambda z, y: g(z).round() - y), "probability f"),
        (
            "logistic_gradient",
            gradient_from(lambda z, y: (g(z) - y) * g(z) * g(-z)),
            "gradient of squared error",
        ),
        ("logistic_gradient", lambda *case: looped_gradient(*case)[::-1], "swapped"),
        ("predict_by_threshold", lambda X, w, b, t: X @ w + b >= t, "It is z"),
        ("predict_by_threshold", lambda X, w, b, t: g(X @ w + b) > t, "Use >="),
        ("predict_by_threshold", lambda X, w, b, t: g(X @ w + b) >= 0.5, "always 0.5"),
        ("regularised_logistic_cost", penalised(plain_cost, lambda w, m: w @ w / m), "by 2m"),
        (
            "regularised_logistic_cost",
            penalised(plain_cost, lambda w, m: w @ w / 2 * m),
            "Brackets",
        ),
        (
            "regularised_logistic_gradient",
            lambda *case: looped_gradient(*case[:4]),
            "penalty is missing",
        ),
    ],
)
def test_each_usual_mistake_is_named(name, function, words):
    result = exercises.check(name, function)
    assert not result.passed
    assert words in result.message


@pytest.mark.parametrize(
    ("picture", "function", "words"),
    [
        ("your_sigmoid", g, "follows"),
        ("your_sigmoid", lambda z: 1 / 1 + np.exp(-z), "strays"),
        ("your_sigmoid", lambda z: 0.5, "never uses z"),
        ("your_cost", logistic.cost, "follows the right one"),
        ("your_cost", clipped(1e-7), "follows"),
        ("your_cost", plain_cost, "It is right until z is large"),
        ("your_cost", looped_cost, "ValueError"),
        ("your_cost", linear.cost, "strays"),
        ("your_gradient", looped_gradient, "follows"),
        ("your_gradient", linear.gradient, "strays"),
        ("your_gradient", lambda X, y, w, b: (w * np.nan, 0), "nan"),
        ("your_gradient", lambda X, y, w, b: (y, 0), "should be an array of shape (2,)"),
        ("your_gradient", lambda X, y, w, b: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_any_function_gets_a_sentence_and_a_live_widget(own, picture, function, words):
    X = own["X"][:60] if picture == "your_gradient" else own["X_few"]
    explorer = getattr(explore, picture)(X, own["y_few"], function)
    assert words in explorer.caption
    before = explorer.picture.frame["data"]
    explorer.set(**{next(iter(explorer.controls)): 4})
    assert explorer.error is None
    assert explorer.picture.frame["data"] != before


def test_the_wrong_number_of_features_is_explained(own):
    with pytest.raises(ValueError, match="needs two features"):
        explore.descent(own["X_30"], own["y"], own["descend"])
    with pytest.raises(ValueError, match="needs one feature"):
        explore.your_sigmoid(own["X"], own["y"], g)
