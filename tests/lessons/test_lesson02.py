import matplotlib.pyplot as plt
import numpy as np
import pytest
from mllib.explorers import lesson02 as explore
from running import python_blocks, run_as_cell, tagged

from mllib import exercises, gradient_descent, linear


@pytest.fixture
def houses(lesson):
    return lesson("02")["x"], lesson("02")["y"]


def test_the_lessons_functions_agree_with_mllib(lesson, houses):
    own = lesson("02")
    assert own["cost"](*houses, 120, -30) == pytest.approx(linear.cost(*houses, 120, -30))
    assert own["gradient"](*houses, 120, -30) == pytest.approx(linear.gradient(*houses, 120, -30))
    run = gradient_descent(*houses, alpha=0.1, steps=20, w=5, b=7)
    path = np.column_stack([run.ws, run.bs])
    np.testing.assert_allclose(own["descend"](*houses, 5, 7, 0.1, 20), path)
    np.testing.assert_allclose(own["descend_in_batches"](*houses, 5, 7, 0.1, 20, 50), path)


@pytest.mark.parametrize(
    ("view", "values", "words"),
    [
        (0, {"w": 255}, "to 255."),
        (2, {"alpha": 0.3}, "very near the minimum"),
        (2, {"alpha": 0.34}, "very near the minimum"),
        (2, {"alpha": 0.35}, "diverging"),
        (3, {"alpha": 0.35}, "diverging"),
        (4, {"w": 0.12}, "higher than the lowest point"),
        (4, {"w": 0.1}, "global minimum"),
        (5, {"batch_size": 50}, "went up on 0 of"),
        (5, {}, "ends at 28,686. The whole batch gives 25,821."),
    ],
)
def test_the_things_to_try_happen(lesson, view, values, words):
    assert words in lesson("02").caption_at(view, values)


def test_the_looped_and_vectorised_versions_agree(lesson, houses):
    own, (dj_dw, dj_db) = lesson("02"), linear.gradient(*houses, 120, 0)
    assert own["looped_slope"](*houses, 120) == pytest.approx(dj_dw)
    assert own["slope"](*houses, 120) == pytest.approx(dj_dw)
    assert own["compute_gradient"](*houses, 120, 0) == pytest.approx((dj_db, dj_dw))


def test_the_printed_plot_draws_a_falling_learning_curve(lesson, monkeypatch):
    own = lesson("02")
    (answer,) = (cell for cell in own.notebook.cells if "One way to do it" in cell.source)
    monkeypatch.setattr(plt, "show", lambda: None)
    exec(python_blocks(answer.source)[0], dict(own.names))
    iterations, costs = plt.gca().lines[0].get_data()
    plt.close()
    assert (iterations[-1], costs[0]) == (100, (300**2 + 500**2) / 4)
    assert (np.diff(costs) < 0).all()


def test_editing_the_algorithm_changes_the_picture(lesson, houses):
    def frozen_b(x, y, w, b, alpha, steps):
        return [(w, b) for w, _ in lesson("02")["descend"](x, y, w, b, alpha, steps)]

    explorer = explore.descent(*houses, linear.cost, frozen_b)
    assert "b = 250 " in explorer.caption
    assert "strays from the right one. It errs at step 1." in explorer.caption


@pytest.mark.parametrize(
    ("gradient", "words"),
    [
        (linear.gradient, "follows"),
        (lambda x, y, w, b: (linear.gradient(x, y, w, b)[0], 0), "strays"),
        (
            lambda x, y, w, b: (((w * x + b - y) ** 2 * x).mean(), ((w * x + b - y) ** 2).mean()),
            "strays",
        ),
        (lambda x, y, w, b: 1 / 0, "ZeroDivisionError"),
        (lambda x, y, w, b: (np.nan, 0), "nan"),
        (lambda x, y, w, b: (np.nan if w > 0 else -100, 0), "came out as nan"),
        (lambda x, y, w, b: (x, 0), "should be one number"),
        (lambda x, y, w, b: print(), "needs a return"),
    ],
)
def test_any_gradient_gets_a_sentence_and_a_live_widget(houses, gradient, words):
    explorer = explore.your_gradient(*houses, gradient)
    assert words in explorer.caption
    before = explorer.picture.frame["data"]
    explorer.set(alpha=0.01)
    assert explorer.error is None
    assert explorer.picture.frame["data"] != before


@pytest.mark.parametrize(
    ("right", "slip", "words"),
    [
        ("range(m)", "range(1, m)", "first example is left out"),
        ("range(m)", "range(m - 1)", "last example is left out"),
        (
            "    return dj_dw / m, dj_db / m",
            "        dj_dw, dj_db = dj_dw / m, dj_db / m\n    return dj_dw, dj_db",
            "Divide once",
        ),
    ],
)
def test_each_slip_in_the_looped_gradient_is_named(lesson, right, slip, words):
    looped = python_blocks(tagged(lesson("02").notebook, "solution")[0].source)[1]
    wrong = run_as_cell(looped.replace(right, slip), {})["my_gradient"]
    assert words in exercises.check("line_gradient", wrong).message


def test_a_sequential_update_is_named():
    def update(dj_dw, dj_db, w, b, alpha):
        w -= alpha * dj_dw(w, b)
        b -= alpha * dj_db(w, b)
        return w, b

    assert "not simultaneous" in exercises.check("update", update).message


def test_a_return_inside_the_descent_loop_is_named():
    def descend_to(x, y, w, b, alpha, goal):
        path = [(w, b)]
        while linear.cost(x, y, w, b) >= goal:
            dj_dw, dj_db = linear.gradient(x, y, w, b)
            path.append((w - alpha * dj_dw, b - alpha * dj_db))
            return path
        return path

    assert "stops after one step" in exercises.check("descend_to", descend_to).message


def test_the_learners_own_slider_draws_the_learning_curve_within_its_axes(lesson, monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)
    own, rises = lesson("02"), {}
    for alpha in (0.34, 0.35):
        own["slider"].value = alpha
        costs = plt.gca().lines[-1].get_ydata()
        assert costs[0] < plt.ylim()[1]
        rises[alpha] = costs[-1] > costs[0]
        plt.close("all")
    assert rises == {0.34: False, 0.35: True}


def test_the_pictures_take_the_learners_data_as_the_lesson_shows(lesson):
    own = lesson("02")
    (prose,) = [cell.source for cell in own.notebook.cells if cell.id == "own-slider-intro"]
    explorer = eval(python_blocks(prose)[0], own.names)
    assert explorer.error is None
    assert "At step" in explorer.caption
