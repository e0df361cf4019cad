import re

import numpy as np
import pytest
from mllib.explorers import lesson14 as explore
from running import python_blocks, run_as_cell, run_once, tagged
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_score, learning_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from mllib import exercises
from mllib_course.lessons.lesson14 import samples
from mllib_course.lessons.lesson14.exercises import rates as right_rates
from mllib_course.lessons.lesson14.judging import roc

FAN, TRADE_OFF, FOLDS, LEARNING_CURVES, ROC = range(5)
SQUARED = "neg_mean_squared_error"


@pytest.fixture(scope="module")
def own():
    return run_once("14", solved=True)


def polynomial(degree, lambda_=0):
    regression = Ridge(lambda_) if lambda_ else LinearRegression(tol=1e-14)
    powers = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(powers, StandardScaler(), regression)


def fold_errors(X, y, degree):
    return -cross_val_score(polynomial(degree), X.reshape(len(y), -1), y, scoring=SQUARED)


def decimals(own, view, **values):
    return [float(n) for n in re.findall(r"\d+\.\d+", own.caption_at(view, values))]


@pytest.mark.parametrize(("degree", "lambda_", "m"), [(1, 0, 12), (9, 0, 10), (9, 0.1, 200)])
def test_the_fan_and_the_lessons_fit_are_scikit_learns(own, degree, lambda_, m):
    x, Y, F = samples._fits(own["truth"], degree, lambda_, 0.3, m, 1)
    expected = polynomial(degree, lambda_).fit(x[:, None], Y.T).predict(samples.GRID[:, None]).T
    np.testing.assert_allclose(F, expected, atol=1e-6)
    np.testing.assert_allclose(own["fit"](x, Y[0], degree, lambda_)(samples.GRID), F[0], atol=1e-6)
    np.testing.assert_allclose(x, own["sample"](m, 0.3, np.random.default_rng(0))[0])


@pytest.mark.parametrize(("degree", "lambda_"), [(1, 0), (6, 0), (9, 1)])
def test_the_pictures_errors_are_those_of_a_simulation(own, degree, lambda_):
    random = np.random.default_rng(7)
    grid = samples.GRID
    truth = own["truth"]
    xs, Y = map(np.array, zip(*(own["sample"](12, 0.3, random) for _ in range(4000)), strict=True))
    model = polynomial(degree, lambda_).fit(xs[0][:, None], Y.T)
    new_Y = truth(grid) + random.normal(0, 0.3, (len(Y), len(grid)))
    training = metrics.mean_squared_error(Y.T, model.predict(xs[0][:, None]))
    validation = metrics.mean_squared_error(new_Y.T, model.predict(grid[:, None]))
    shown = decimals(own, LEARNING_CURVES, degree=degree, lambda_=lambda_)[:2]
    assert shown == pytest.approx([training, validation], abs=0.007)
    totals = [decimals(own, FAN, degree=degree, lambda_=lambda_, batch=k)[3] for k in range(1, 11)]
    assert np.mean(totals) == pytest.approx(validation, abs=0.007)


def test_bias_and_variance_add_up_as_in_the_table(own):
    table = own["my_bias_variance"](np.array([[5], [6], [7]]), np.array([4]))
    assert table == pytest.approx((4, 2 / 3))
    F = np.random.default_rng(0).normal(size=(9, 5))
    true_y = np.arange(5)
    together = metrics.mean_squared_error(np.tile(true_y, (9, 1)), F)
    assert sum(own["my_bias_variance"](F, true_y)) == pytest.approx(together)


def test_five_lines_agree_and_five_curves_straddle_the_truth(own):
    lines, curves = (
        np.array([np.polyval(np.polyfit(x, y, degree), 0.95) for x, y in own["samples"]])
        - np.sin(3.85)
        for degree in (1, 9)
    )
    assert lines.min() > np.ptp(lines)
    assert curves.min() < 0 < curves.max()
    assert np.ptp(curves) > 3 * np.ptp(lines)


def test_things_to_try_with_the_fan(own):
    def parts(**values):
        return decimals(own, FAN, **values)[:2]

    lines = np.array([parts(batch=batch) for batch in range(1, 8)])
    assert lines[:, 0] == pytest.approx(0.384)
    assert 0 < np.ptp(lines[:, 1]) < lines[:, 1].max() < 0.03
    assert parts(degree=4)[0] < 0.002
    bias, wild = parts(degree=9)
    assert bias == 0
    assert wild > 0.5
    assert parts(degree=9, m=200)[1] < 0.01
    assert parts(m=200)[0] == pytest.approx(0.384, abs=0.002)
    assert parts(degree=9, lambda_=0.1) == pytest.approx([0, 0], abs=wild / 10)
    assert parts(degree=9, lambda_=0.1)[0] < 0.01
    assert parts(degree=9, lambda_=100) == pytest.approx([0.32, 0.01], abs=0.005)
    assert parts(degree=9, noise=0) == [0, 0]
    assert parts(noise=0) == [0.384, 0]


@pytest.mark.parametrize(("values", "best"), [({}, 4), ({"noise": 0.5}, 3), ({"m": 200}, 5)])
def test_things_to_try_with_the_trade_off(own, values, best):
    assert f"lowest at degree {best}:" in own.caption_at(TRADE_OFF, values)


def test_with_200_examples_degree_9_is_hardly_worse(own):
    assert decimals(own, FAN, degree=9, m=200)[3] < 1.03 * decimals(own, TRADE_OFF, m=200)[0]


def test_the_winning_coin_has_learnt_nothing(own):
    assert own["validation_accuracy"][own["winner"]] > 0.7
    assert own["test_accuracy"][own["winner"]] == pytest.approx(0.5, abs=0.03)


def test_folds_are_scikit_learns(own):
    for ours, theirs in zip(own["folds"](23, 4), KFold(4).split(range(23)), strict=True):
        assert list(map(list, ours)) == list(map(list, theirs))


@pytest.mark.parametrize(("degree", "mean"), [(1, 25.9), (2, 20.1), (7, 19.6)])
def test_cross_validation_is_scikit_learns(own, degree, mean):
    expected = fold_errors(own["x"], own["y"], degree)
    for name in ("cross_validation", "my_cross_validation"):
        assert own[name](own["x"], own["y"], degree, 5) == pytest.approx(expected.mean())
    for fold, error in enumerate(expected, 1):
        assert decimals(own, FOLDS, fold=fold, degree=degree) == [round(error, 1), mean]


def test_things_to_try_with_the_folds(own):
    line, parabola, *higher = (
        np.array([decimals(own, FOLDS, fold=fold, degree=degree)[0] for fold in range(1, 6)])
        for degree in (1, 2, 3, 7, 10)
    )
    assert (parabola.min(), parabola.max()) == (17.0, 27.4)
    assert (parabola < line).all()
    for errors in higher:
        assert (errors - parabola).min() < 0 < (errors - parabola).max()
    assert "lowest at degree 7" in own.caption_at(FOLDS, {})


def test_things_to_try_with_the_learning_curves(own):
    """A caption gives training and validation at m = 12, both again at 200, and the baseline."""
    assert decimals(own, LEARNING_CURVES) == [0.46, 0.49, 0.47, 0.47, 0.09]
    training, validation, *cured, baseline = decimals(own, LEARNING_CURVES, degree=9)
    assert training < baseline < samples.ERRORS["ylim"][1] < validation
    assert cured == pytest.approx([baseline] * 2, abs=0.011)
    assert decimals(own, LEARNING_CURVES, degree=9, lambda_=0.1)[1] < validation / 5
    assert decimals(own, LEARNING_CURVES, degree=9, lambda_=100)[0] > 4 * baseline
    noisy = decimals(own, LEARNING_CURVES, degree=4, noise=0.5)
    assert noisy[2:] == pytest.approx([0.25] * 3, abs=0.011)


def test_the_cars_learning_curves_are_scikit_learns(own):
    x, y = own["x"], own["y"]
    options = {"train_sizes": own["sizes"], "cv": own["deals"], "scoring": SQUARED}
    _, training, validation = learning_curve(polynomial(2), x[:, None], y, **options)
    np.testing.assert_allclose(own["training"], -training.mean(axis=1))
    np.testing.assert_allclose(own["validation"], -validation.mean(axis=1))
    assert own["validation"][-2:] == pytest.approx(own["training"][-2:], rel=0.05)
    rest, held = own["deals"][0]
    point = own["my_two_errors"](x[rest], y[rest], x[held], y[held], 2, own["sizes"][0])
    assert point == pytest.approx((-training[0, 0], -validation[0, 0]))


def test_more_features_halve_the_cars_error(own):
    X, y, test = own["X"], own["y"], own["test"]
    expected = fold_errors(X, y, 2).mean()
    assert own["cross_validation"](X, y, 2, 5) == pytest.approx(expected)
    assert expected < 20.1 / 2
    predicted = polynomial(2).fit(X, y).predict(test[own["columns"]].to_numpy())
    assert own["test_error"] == pytest.approx(metrics.mean_squared_error(test["mpg"], predicted))


def test_the_classifier_and_its_figures_are_scikit_learns(own):
    X = own["facts"]
    labels = own["expensive"]
    f = own["f_val"]
    y = own["y_val"]
    model = make_pipeline(StandardScaler(), LogisticRegression(C=1e12, tol=1e-10))
    expected = model.fit(X[:10_000], labels[:10_000]).predict_proba(X[10_000:14_000])[:, 1]
    np.testing.assert_allclose(f, expected, atol=1e-5)
    assert metrics.confusion_matrix(y, f >= 0.5).tolist() == [[3896, 17], [59, 28]]
    assert own["in_order"].mean() == pytest.approx(metrics.roc_auc_score(y, f), abs=1e-4)
    assert own["best"] == max(own["thresholds"], key=lambda t: metrics.f1_score(y, f >= t))
    assert own["f1"](f, y, 0) == pytest.approx(metrics.f1_score(y, f >= 0))
    assert round(own["f1"](f, y, 0), 2) == 0.04
    assert 0.4 < own["precision"] < 0.5 < own["recall"] < 0.6


@pytest.mark.parametrize(("threshold", "copies"), [(0, 1), (0.05, 10), (0.5, 1), (0.95, 2)])
def test_the_rates_are_scikit_learns(own, threshold, copies):
    f, y = own["f_val"], own["y_val"]

    def expected(weights):
        precisions, recalls, *_ = metrics.precision_recall_fscore_support(
            y, f >= threshold, sample_weight=weights, zero_division=0
        )
        return precisions[1], recalls[1], 1 - recalls[0]

    for name in ("rates", "my_rates"):
        assert own[name](f, y, threshold) == pytest.approx(expected(None))
    shown = decimals(own, ROC, threshold=threshold, copies=copies)
    assert shown == pytest.approx(expected(np.where(y, 1, copies)), abs=0.0051)


def test_things_to_try_with_the_roc_curve(own):
    assert decimals(own, ROC) == [0.62, 0.32, 0.0043]
    assert decimals(own, ROC, threshold=0.05) == [0.22, 0.84, 0.066]
    assert "73 of the 87 positives, with 259 false" in own.caption_at(ROC, {"threshold": 0.05})
    assert "87 of the 87 positives, with 3,913 false" in own.caption_at(ROC, {"threshold": 0})
    assert decimals(own, ROC, threshold=0.05, copies=10) == [0.03, 0.84, 0.066]
    assert decimals(own, ROC, threshold=0.95)[2] == 0.00026  # 1 of 3,913, which must not read as 0


@pytest.mark.parametrize(("panel", "point"), [(0, (0.066, 0.84)), (1, (0.84, 0.22))])
def test_either_dot_can_be_dragged(own, panel, point):
    explorer = own.explorers[ROC]
    explorer.point(panel, *point, pressed=True)
    threshold = explorer.values["threshold"]
    explorer.reset()
    assert threshold == 0.05


def spoilt(own, name, right, wrong):
    """The printed solution of an exercise, with one slip in it."""
    cells = zip(tagged(own.notebook, "exercise"), tagged(own.notebook, "solution"), strict=True)
    (source,) = next(python_blocks(b.source) for a, b in cells if f'"{name}"' in a.source)
    assert right in source
    return run_as_cell(source.replace(right, wrong), dict(own.names))[source[4 : source.find("(")]]


@pytest.mark.parametrize(
    ("name", "right", "wrong", "words"),
    [
        ("bias_variance", "average - true_y", "F - true_y", "added together"),
        ("bias_variance", "F - average", "F - true_y", "added together"),
        ("bias_variance", "mean((average - true_y) ** 2)", "mean(average - true_y) ** 2", "cancel"),
        ("bias_variance", "F.mean(axis=0)", "F.mean()", "axis=0"),
        ("bias_variance", "np.mean((F - average) ** 2)", "F.std(axis=0).mean()", "square"),
        ("cross_validation", "x[rest], y[rest]", "x, y", "has seen the fold"),
        ("cross_validation", "x[held], y[held]", "x[rest], y[rest]", "a training error"),
        ("cross_validation", "rest, held in", "held, rest in", "swapped"),
        ("cross_validation", "np.mean", "sum", "the sum"),
        ("cross_validation", "    return", "        return", "Only one fold"),
        ("learning_curve", "fit(x[:m], y[:m]", "fit(x, y", "first m only"),
        ("learning_curve", "f, x[:m], y[:m]", "f, x, y", "on no others"),
        ("learning_curve", "f, x_val, y_val", "f, x_val[:m], y_val[:m]", "whole validation set"),
        ("learning_curve", "f, x_val", "fit(x_val, y_val, degree), x_val", "for measuring"),
        ("classifier_rates", "tp / (tp + fp)", "tp / (tp + fn)", "share of the flagged"),
        ("classifier_rates", "fp + tn", "fp + tp", "with y = 0"),
        ("classifier_rates", "(tp + fn)", "len(y)", "all the examples"),
        ("classifier_rates", "confusion(f, y, threshold)", "confusion(f, y)", "rather than 0.5"),
        ("classifier_rates", "confusion(f,", "confusion(f > threshold,", ">="),
    ],
)
def test_the_usual_mistakes_are_named(own, name, right, wrong, words):
    result = exercises.check(name, spoilt(own, name, right, wrong))
    assert not result.passed
    assert words in result.message


def test_the_pictures_name_a_mistake_too(own):
    together = spoilt(own, "bias_variance", "F - average", "F - true_y")
    assert "added together" in explore.trade_off(own["truth"], together).caption
    peeking = spoilt(own, "cross_validation", "x[rest], y[rest]", "x, y")
    assert "has seen the fold" in explore.folds(own["x"], own["y"], peeking).caption
    muddled = spoilt(own, "classifier_rates", "fp + tn", "fp + tp")
    assert "with y = 0" in explore.roc(own["f_val"], own["y_val"], muddled).caption


def test_one_false_alarm_is_singular():
    explorer = roc([0.9, 0.8, 0.1], [1, 0, 0], right_rates)
    assert explorer.caption.endswith("with 1 false alarm.")
