import math

import numpy as np
import pytest
from matplotlib.lines import Line2D
from matplotlib.path import Path
from mllib.explorers import lesson11 as explore
from sklearn.cluster import KMeans
from sklearn.metrics import precision_recall_fscore_support
from sklearn.mixture import GaussianMixture

from mllib import exercises, plots
from mllib_course.lessons.lesson11.drawing import territory

STEPS, ELBOW, BELL, THRESHOLD = 1, 2, 4, 5


@pytest.fixture
def own(lesson):
    return lesson("11")


@pytest.mark.parametrize("k", [2, 3, 5])
def test_k_means_agrees_with_scikit_learn_and_never_goes_uphill(own, k):
    X = own["X"]
    history = own["k_means"](X, X[:k])
    costs = [own["cost"](X, own["assign"](X, centres), centres) for centres in history]
    theirs = KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    np.testing.assert_allclose(history[-1], theirs.cluster_centers_)
    assert costs[-1] == pytest.approx(theirs.inertia_ / len(X))
    assert (np.diff(costs) < 0).all()


def test_three_clusters_are_nearly_the_species(own):
    species = own["penguins"]["species"]
    in_majority = sum(species[own["clusters"] == j].value_counts().max() for j in range(3))
    assert (len(species), len(species) - in_majority) == (342, 15)


def test_the_density_agrees_with_scikit_learn(own):
    theirs = GaussianMixture(covariance_type="diag", reg_covar=0).fit(own["X_train"])
    np.testing.assert_allclose(np.log(own["p"](own["X_test"])), theirs.score_samples(own["X_test"]))


@pytest.mark.parametrize("epsilon", [0, 1e-5, 1e-3, 1])
def test_the_scores_agree_with_scikit_learn(own, epsilon):
    flagged, y = own["p"](own["X_test"]) < epsilon, own["y_test"]
    theirs = precision_recall_fscore_support(y, flagged, average="binary", zero_division=0)
    assert own["scores"](flagged, y) == pytest.approx(theirs[:3])


def test_no_tumour_is_in_two_sets(own):
    rows = np.vstack([own["X_train"], own["X_validation"], own["X_test"]])
    assert len(np.unique(rows, axis=0)) == len(rows)
    assert own["f1"] < max(own["f1s"])


@pytest.mark.parametrize(
    ("view", "values", "words"),
    [
        (STEPS, {}, "cost is 0.461"),
        (STEPS, {"half": 1}, "Iteration 1, assign"),
        (STEPS, {"half": 4}, "Iteration 2, move"),
        (STEPS, {"k": 4, "start": 2}, "cost is 0.347"),
        (STEPS, {"k": 4, "start": 3}, "cost is 0.373"),
        (STEPS, {"k": 4, "start": 4}, "cost is 0.376"),
        (STEPS, {"k": 4, "start": 25}, "cost is 0.424"),
        (STEPS, {"k": 4, "start": 33}, "more steps than the slider has"),
        (ELBOW, {"k": 2}, "1.278 less"),
        (ELBOW, {"k": 3}, "0.261 less"),
        (ELBOW, {"k": 4}, "0.114 less"),
        (BELL, {"mu": 12.3, "sigma": 1.7}, "No bell does better"),
        (BELL, {"mu": 12.2, "sigma": 1.7}, "The best bell reaches"),
        (THRESHOLD, {"epsilon": 1e-6}, "Precision is 1.00, recall 0.25"),
        (THRESHOLD, {"epsilon": 0.02}, "19 of the 20 malignant"),
    ],
)
def test_the_things_to_try_happen(own, view, values, words):
    assert words in own.caption_at(view, values)


def test_a_dragged_centre_is_held_past_the_others_and_can_be_stranded(own):
    explorer = explore.k_means_steps(own["X"], own["assign"], own["cost"], own["k_means"])
    explorer.point(0, 0, 0)
    others = [centre for centre in explorer.values["placed"].centres if centre != [0, 0]]
    assert len(others) == 2
    for x, y in [*others, (2.9, -2.2)]:
        explorer.point(0, x, y, pressed=False)
    assert sorted(explorer.values["placed"].centres) == sorted([*others, [2.9, -2.2]])
    assert "cost is 0.722" in explorer.caption  # that of two clusters
    explorer.set(start=2)
    assert "cost is 0.461" in explorer.caption


@pytest.mark.parametrize(("held", "moved"), [(1, 0), (2, 1), (6, 2)])
def test_any_centre_can_be_placed_by_keyboard_alone(own, held, moved):
    explorer = explore.k_means_steps(own["X"], own["assign"], own["cost"], own["k_means"])
    wanted = np.random.default_rng(21).permutation(own["X"])[:3]
    wanted[moved] += 0.4, -0.2
    assert explorer.picture.has_arrows
    explorer.controls["held"].value = held
    explorer.picture.arrows = [2, -1]
    np.testing.assert_allclose(explorer.values["placed"].centres, wanted)
    dots = [mark for mark in explorer.stage.marks() if isinstance(mark, Line2D)]
    (ring,) = [mark for mark in dots if mark.get_markerfacecolor() == "none"]
    np.testing.assert_allclose(ring.get_xydata(), wanted[[moved]])

    explorer.picture.arrows = [50, -50]  # into the empty corner, where it stops
    assert plots.inside(explorer.stage.figure.axes[0], *explorer.values["placed"].centres[moved])
    assert "cost is 0.722" in explorer.caption  # that of two clusters


def test_the_oval_goes_where_it_is_dragged(own):
    explorer = own.explorers[5]
    explorer.point(0, 17, 22)
    epsilon = explorer.values["epsilon"]
    explorer.reset()
    assert epsilon == pytest.approx(own["p"](np.array([[17, 22]])).item(), rel=0.07)


@pytest.mark.parametrize("k", [2, 3, 6])
def test_a_centres_territory_is_where_it_is_the_nearest(k):
    random = np.random.default_rng(k)
    centres, places = random.normal(size=(k, 2)), random.uniform(-5, 5, (500, 2))
    nearest = np.linalg.norm(places[:, None] - centres, axis=2).argmin(axis=1)
    for j, centre in enumerate(centres):
        is_inside = Path(territory(centre, centres)).contains_points(places)
        np.testing.assert_array_equal(is_inside, nearest == j)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda history: [history[0], history[0] + 1], "not at the mean of its cluster"),
        (lambda history: history[:2], "not at the mean of its cluster"),
        (lambda history: history[1:], "begin with the starting centres"),
    ],
)
def test_a_broken_k_means_is_drawn_and_named(own, spoil, words):
    def k_means(X, centres):
        return spoil(own["k_means"](X, centres))

    explorer = explore.k_means_steps(own["X"], own["assign"], own["cost"], k_means)
    assert explorer.caption.startswith("Your k_means strays")
    assert words in explorer.caption
    assert "converged" not in explorer.caption
    (ends,) = [mark for mark in explorer.stage.marks() if is_three_centres(mark)]
    start = np.random.default_rng(21).permutation(own["X"])[:3]
    np.testing.assert_allclose(ends.get_xydata(), k_means(own["X"], start)[-1])


def is_three_centres(mark):
    return (
        isinstance(mark, Line2D) and mark.get_color() == plots.MODEL and len(mark.get_xdata()) == 3
    )


def moving(place, skip_empty=True):
    def move(X, clusters, centres):
        groups = [X[clusters == j] for j in range(len(centres))]
        return [
            np.zeros_like(centre) + place(group, X) if len(group) or not skip_empty else centre
            for centre, group in zip(centres, groups, strict=True)
        ]

    return move


def picking(pick, combine):
    return lambda X, centres: pick(X, key=lambda x: combine(math.dist(x, c) ** 2 for c in centres))


def bells(X, mu, sigma):
    return np.exp(-((X - mu) ** 2) / (2 * sigma**2)) / np.sqrt(2 * np.pi * sigma**2)


def log_bells(X, mu, sigma):
    return -0.5 * ((X - mu) ** 2 / sigma**2 + np.log(2 * np.pi * sigma**2))


@pytest.mark.parametrize(
    ("name", "function", "words"),
    [
        ("move_centres", moving(lambda group, X: sum(group) / len(group)), "Right"),
        ("move_centres", moving(lambda group, X: group.mean()), "axis=0"),
        ("move_centres", moving(lambda group, X: sum(group)), "These are sums"),
        ("move_centres", moving(lambda group, X: sum(group) / len(X)), "divided by m"),
        ("move_centres", moving(lambda group, X: X.mean(0)), "all of X"),
        ("move_centres", moving(lambda group, X: group.mean(0), False), "has no mean"),
        ("farthest_example", picking(max, min), "Right"),
        ("farthest_example", picking(max, max), "close to another"),
        ("farthest_example", picking(max, sum), "added up"),
        ("farthest_example", picking(min, min), "closest"),
        ("gaussian_log_density", lambda X, m, s: [sum(log_bells(x, m, s)) for x in X], "Right"),
        ("gaussian_log_density", lambda *case: np.log(bells(*case).prod(1)), "rounds to 0"),
        ("gaussian_log_density", lambda *case: log_bells(*case).prod(1), "multiplied"),
        ("gaussian_log_density", lambda *case: log_bells(*case).sum(0), "down the columns"),
        ("gaussian_log_density", log_bells, "for each feature"),
        ("gaussian_log_density", lambda X, m, s: -0.5 * ((X - m) ** 2 / s**2).sum(1), "in front"),
    ],
)
def test_answers_get_their_own_diagnosis(name, function, words):
    assert words in exercises.check(name, function).message


@pytest.mark.parametrize(
    ("move", "words"),
    [
        (moving(lambda group, X: sum(group) / len(group)), "3 of the 3 centres on the means"),
        (moving(lambda group, X: sum(group)), "0 of the 3 centres on the means"),
        (lambda X, clusters, centres: 1 / 0, "ZeroDivisionError"),
        (lambda X, clusters, centres: centres * np.nan, "nan"),
        (lambda X, clusters, centres: X, "but should be an array of shape"),
    ],
)
def test_any_move_gets_a_sentence(own, move, words):
    explorer = explore.your_move(own["X"], move)
    assert explorer.error is None
    assert words in explorer.caption


@pytest.mark.parametrize(
    ("farthest", "words"),
    [
        (picking(max, min), "follows the right one"),
        (picking(min, min), "closest to a centre"),
        (lambda X, centres: 3, "one number"),
    ],
)
def test_any_start_gets_a_sentence(own, farthest, words):
    explorer = explore.your_start(own["X"], farthest, own["k_means"])
    assert explorer.error is None
    assert words in explorer.caption
