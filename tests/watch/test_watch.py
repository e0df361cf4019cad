import labs
import numpy as np
import other_data
import pandas as pd
import pytest
from legends import assert_legends_are_clear
from other_data import CLASSIFICATIONS, REGRESSIONS, classification, regression
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

from mllib import datasets, gradient_descent, inputs, linear, logistic, plots, watch

CITIES = regression("city profits")


def titles(explorer):
    return [axes.get_title() for axes in explorer.stage.figure.axes]


def predictions(run, X):
    return np.reshape(X, (len(X), -1)) @ np.ravel(run.w) + run.b


@pytest.mark.parametrize("n", [None, 3])
@pytest.mark.parametrize("name", REGRESSIONS)
def test_scaled_it_finds_the_best_line_in_the_datas_units_and_the_top_alpha_diverges(name, n):
    X, y = regression(name, n)
    explorer = watch(X, y, scaling="z-score")
    Z = StandardScaler().fit_transform(X.reshape(len(X), -1))
    best = LinearRegression().fit(Z, y).predict(Z)
    np.testing.assert_allclose(predictions(explorer.run, X), best, atol=0.01 * y.std())
    assert np.shape(explorer.run.w) == X.shape[1:]
    for scaling in ("none", "z-score", "mean normalisation", "divide by the maximum"):
        explorer.set(scaling=scaling)
        assert explorer.run.costs[-1] < explorer.run.costs[0]
        explorer.set(alpha=1e99)
        assert explorer.run.status == "diverged"
        assert "diverging" in explorer.caption


@pytest.mark.parametrize("n", [None, 2, 4])
@pytest.mark.parametrize("name", CLASSIFICATIONS)
def test_labels_get_logistic_regression(name, n):
    X, y = classification(name, n)
    explorer = watch(X, y, scaling="z-score", steps=3000)
    Z = StandardScaler().fit_transform(X.reshape(len(X), -1))
    best = LogisticRegression(C=1e12, tol=1e-10).fit(Z, y).predict_proba(Z)[:, 1]
    np.testing.assert_allclose(logistic.sigmoid(predictions(explorer.run, X)), best, atol=0.05)
    assert (
        titles(explorer)[0]
        == {None: "The fit", 2: "The boundary", 4: "Predicted against actual"}[n]
    )
    assert "Logistic" in explorer.caption


@pytest.mark.parametrize("view", ["contour map", "3-D surface"])
@pytest.mark.parametrize(
    ("data", "name", "n"),
    [(regression, name, n) for name in REGRESSIONS for n in (None, 3)]
    + [(classification, name, n) for name in CLASSIFICATIONS[1:4] for n in (None, 2, 3)],
)
def test_every_control_gives_a_true_picture(data, name, n, view):
    model = linear if data is regression else logistic
    explorer = watch(*data(name, n), model.cost, model.gradient, scaling="z-score", steps=100)
    explorer.set(view=view)
    other_data.assert_suits(explorer, name)


def test_unscaled_it_is_gradient_descent_step_for_step():
    explorer = watch(*CITIES, labs.line_cost, labs.line_gradient, steps=1500)
    explorer.set(alpha=0.01, scaling="none", step=900)
    run = gradient_descent(*CITIES, alpha=0.01, steps=900)
    for history in ("ws", "bs", "costs"):
        np.testing.assert_allclose(getattr(explorer.run, history), getattr(run, history), 1e-9)
    assert explorer.run.status == run.status == "unfinished"


def test_it_opens_unscaled_and_says_when_scaling_would_help():
    explorer = watch(*regression("years, falling"))
    assert explorer.values["scaling"] == "none"
    assert "Scaling the features would" in explorer.caption
    explorer.set(scaling="z-score")
    assert explorer.run.status == "converged"
    assert "Scaling the features would" not in watch(*regression("centred"), steps=3).caption


def test_the_map_reaches_a_start_that_is_far_out():
    explorer = watch(*CITIES, w=40, b=-300)
    assert plots.inside(explorer.stage.figure.axes[1], 40, -300)


def test_a_penalty_that_makes_descent_diverge_is_named():
    explorer = watch(*regression("centred"), lambda_=0)
    explorer.set(lambda_=10_000)
    assert "diverging with this much penalty" in explorer.caption


def test_a_scaled_picture_says_what_is_scaled():
    explorer = watch(*CITIES, linear.cost, linear.gradient)
    explorer.set(scaling="z-score", lambda_=10)
    assert "lambda on the scaled w" in explorer.caption
    assert explorer.stage.figure.axes[1].get_xlabel() == "scaled w"
    explorer.set(scaling="none")
    assert "scaled" not in explorer.caption + other_data.words_on(explorer)


def test_at_the_limit_descent_bounces_and_past_it_a_safe_alpha_is_given():
    explorer = watch(*CITIES)
    explorer.set(scaling="z-score", alpha=2)
    assert "bounces for ever" in explorer.caption
    assert explorer.run.costs[-1] == pytest.approx(explorer.run.costs[0])
    explorer.set(alpha=3)
    assert "try an alpha below 2." in explorer.caption


def test_the_legend_hides_no_example():
    X = np.array([[0.5, 1.5], [1, 1], [1.5, 0.5], [3, 0.5], [2, 2], [1, 2.5]])
    assert_legends_are_clear(watch(X, [0, 0, 0, 1, 1, 1]).stage.figure)


def test_lambda_moves_the_answer_to_ridge_regressions():
    X, y = regression("centred", 3)
    explorer = watch(X, y, *labs.looped(labs.identity))
    explorer.set(scaling="z-score", lambda_=30)
    Z = StandardScaler().fit_transform(X)
    np.testing.assert_allclose(
        predictions(explorer.run, X), Ridge(30).fit(Z, y).predict(Z), atol=1e-3
    )
    assert explorer.run.status == "converged"


def test_the_functions_or_kind_can_make_labels_a_linear_problem():
    x, y = classification("centred")
    for explorer in (watch(x, y, labs.line_cost), watch(x, y, kind="linear")):
        assert explorer.run.w == pytest.approx(np.polyfit(x, y, 1)[0], rel=1e-3)


def test_the_start_follows_the_pointer_and_the_arrow_keys_in_the_chosen_pair():
    X, y = regression("centred", 3)
    explorer = watch(X, y)
    explorer.set(scaling="none", across=2, up=3)
    explorer.point(1, 0.01, -1)
    assert (explorer.run.ws[0].tolist(), explorer.run.bs[0]) == ([0, 0, 0.01], -1)
    explorer.picture.arrows = [0, 3]
    assert explorer.run.bs[0] > -1
    explorer.reset()
    assert not explorer.run.ws[0].any()


def test_the_surface_turns_and_carries_the_path_with_it():
    explorer = watch(*CITIES)
    explorer.set(view="3-D surface")
    backdrop, scenery, frame = (
        getattr(explorer.picture, n) for n in ("backdrop", "scenery", "frame")
    )
    explorer.set(step=3)
    assert explorer.picture.scenery is scenery
    explorer.point(1, 0, 0)
    explorer.point(1, 0.3, 0, pressed=False)
    assert explorer.picture.backdrop is backdrop
    assert explorer.picture.scenery != scenery
    assert explorer.picture.frame["data"] != frame["data"]
    # From above it is the map: the start is where the map would put it.
    explorer.set(turn=0, tilt=90)
    surface = explorer.stage.scene[1]
    corners = surface.project([surface.low, surface.high], [0, 0])
    (square,) = [m for m in explorer.stage.marks() if getattr(m, "get_marker", str)() == "s"]
    share = (square.get_xydata()[0] - corners[:, 0]) / np.ptp(corners, axis=1)
    np.testing.assert_allclose(share, -surface.low / (surface.high - surface.low))


def test_names_come_from_pandas_and_stay_text():
    X, y = regression("centred", 2)
    table = pd.DataFrame(X, columns=["$a^$ cost $", "人口"])
    explorer = watch(table, pd.Series(y, name="profit"))
    explorer._repr_mimebundle_()
    assert explorer.error is None
    for words in ("actual profit y", "w₁ ($a^$ cost $)", "w₂ (人口)"):
        assert words in other_data.words_on(explorer)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([1, 2], [300, 500]),
        ([3, 3, 3], [1, 2, 6]),
        ([1, 2, 3], [4, 4, 4]),
        ([1, 2, 3], [0, 0, 0]),
        ([0, 0, 0], [1, 2, 6]),
        ([[1, 1.609], [2, 3.218], [4, 6.436]], [1, 2, 6]),
        ([[1, 0], [2, 0], [4, 0]], [1, 2, 6]),
        ([[1, 5, 2], [2, 0, 7]], [1, 6]),
    ],
)
def test_awkward_data_still_reaches_a_minimum(X, y):
    explorer = watch(X, y, linear.cost, linear.gradient, scaling="z-score", steps=1000)
    assert explorer.run.status == "converged", explorer.caption
    explorer.set(view="3-D surface")
    assert explorer.error is None


def test_classes_that_separate_have_no_minimum():
    tumours = datasets.tumours()
    for data in (([-2, -1, 1, 2], [0, 0, 1, 1]), (tumours.iloc[:, :30], tumours["malignant"])):
        explorer = watch(*data)
        explorer.set(view="3-D surface")
        assert "classes separate" in explorer.caption
        assert explorer.run.status == "unfinished"


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (([1, np.nan], [1, 2]), {}, "X has nan at row 1"),
        (([1, 2, 3], [1, 2]), {}, "one value for each row"),
        ((["a", "b"], [1, 2]), {}, "only real numbers"),
        (([[1, 2, 3]], [1]), {}, "a row per example"),
        (([1e40, 2e40], [1, 2]), {}, "Change the units"),
        (([1, 2], [1, 2]), {"kind": "cubic"}, '"linear" or "logistic"'),
        (([1, 2], [1, 2]), {"kind": "logistic"}, "Labels must be 0 or 1"),
        (
            ([1, 2], [1, 2]),
            {"gradient": inputs.unchecked(logistic.gradient)},
            "Labels must be 0 or 1",
        ),
        (([1, 2], [1, 2]), {"alpha": 0}, "alpha must be above 0"),
        (([1, 2], [1, 2]), {"lambda_": -1}, "at least 0"),
        (([1, 2], [1, 2]), {"scaling": "zscore"}, '"z-score"'),
        (([1, 2], [1, 2]), {"w": [1, 2]}, "one weight for each column"),
        (([1, 2], [1, 2]), {"w": np.nan}, "ordinary number"),
        (([1, 2], [1, 2]), {"cost": lambda X, y, theta: 0, "b": 1}, "whole of theta"),
        (([1, 2], [1, 2], lambda X, y, theta: 0, linear.gradient), {}, "takes no b"),
        (([1, 2], [1, 2]), {"cost": 3.5}, "no brackets"),
        (([1, 2], [1, 2]), {"cost": lambda x, y: 0}, r"should take \(X, y, w, b\)"),
        (([1, 2], [1, 2]), {"steps": 10**9}, "up to 100,000 steps"),
        ((np.ones((3, 500)), [1, 2, 3]), {}, "up to 200 features"),
    ],
)
def test_bad_input_gets_a_sentence_to_act_on(arguments, options, words):
    with pytest.raises(ValueError, match=words):
        watch(*arguments, **options)
