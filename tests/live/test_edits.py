"""Pictures follow the functions in a notebook, here in a real kernel with no browser."""

import pytest
from kernels import CENSUS, kernel

GRADIENT = "def gradient(x, y, w, b):\n    r = residuals(x, y, w, b)\n    return (r * x).mean(), {}"
RESIDUALS = "def residuals(x, y, w, b): return {}(w * x + b - y)"


@pytest.fixture
def run():
    with kernel() as run:
        run("import numpy as np\nfrom mllib import live, watch\nx = np.arange(5.0)", "imports")
        run(RESIDUALS.format("+"), "helper")
        run(GRADIENT.format("r.mean()"), "gradient")
        run("e = watch(x, x**2, gradient=gradient)\ne", "picture")
        yield run


def test_a_picture_follows_its_function_and_that_ones_helper_and_keeps_its_controls(run):
    run("e.set(scaling='z-score', alpha=0.5, step=7)", "move")
    run(GRADIENT.format("r.sum()"), "gradient")
    assert "Only dj_db differs" in run("print(e.caption)", "look")
    run(GRADIENT.format("r.mean()"), "gradient")
    run(RESIDUALS.format("-"), "helper")
    assert "sign is wrong" in run("print(e.caption)", "look")
    said = run("print(*map(e.values.get, ['scaling', 'alpha', 'step']), len(e.run.costs))", "look")
    assert said == "z-score 0.5 7 8\n"


def test_another_cell_with_the_same_name_or_an_unchanged_one_leaves_it_alone(run):
    run(GRADIENT.format("r.mean()") + "\n", "gradient")
    run("before = e.picture", "look")
    run(GRADIENT.format("r.mean()"), "gradient")
    run("def gradient(X, y, theta): return 0", "a later exercise")
    assert run("print(e.picture is before)", "look") == "True\n"


def test_a_function_that_no_longer_fits_is_explained_and_can_be_mended(run):
    run("def gradient(x): pass", "gradient")
    assert "should take (X, y, w, b)" in run("print(e.caption)", "look")
    run(GRADIENT.format("r.mean()"), "gradient")
    assert run("print(e.error, e.run.status)", "look") == "None converged\n"


def test_a_readers_own_explorer_follows_its_draw_function(run):
    run("def draw(axes, k): return f'old {k}'", "draw")
    run("own = live.Explorer(lambda f: f.subplots(), draw, k=live.slider('k', 3, 0, 9))", "own")
    run("def draw(axes, k): return f'new {k}'", "draw")
    assert run("print(own.caption)", "look") == "new 3\n"


def test_twenty_edits_leak_nothing_and_rerunning_the_picture_still_closes_it(run):
    once = run(CENSUS, "census")
    for edit in range(20):
        run(GRADIENT.format(f"r.mean() + {edit}"), "gradient")
    assert run(CENSUS, "census") == once
    run("watch(x, x**2, gradient=gradient)", "picture")
    assert run(CENSUS, "census") == once
    assert run("print(e.widget)", "look") == "None\n"


def test_an_answer_corrected_in_a_new_cell_is_the_one_that_is_drawn(run):
    check = "\nexercises.check('line_gradient', gradient)"
    run("from mllib import exercises\n" + GRADIENT.format("r.sum()") + check, "gradient")
    wrong = run("print(e.run.b)", "look")
    run(GRADIENT.format("r.mean()") + check, "a new cell")
    corrected = run("print(e.run.b)", "look")
    run("fresh = watch(x, x**2, gradient=gradient)", "another picture")
    assert wrong != corrected == run("print(fresh.run.b)", "look")


@pytest.mark.parametrize("as_colab", [True, False], ids=["Colab's cell ids", "no cell ids"])
def test_other_front_ends_follow_edits_and_close_old_pictures(as_colab):
    picture = "pictures.append(live.Explorer(lambda f: f.subplots(), draw))"
    look = "print(*(each.caption if each.widget else 'closed' for each in pictures))"
    with kernel(cell_ids=False, as_colab=as_colab) as run:
        run("from mllib import live\npictures = []", "imports")
        run("def draw(axes): return 'old'", "draw")
        run(picture, "picture")
        run(picture, "picture")
        run("def draw(axes): return 'new'", "draw")
        assert run(look, "look") == "closed new\n"
        if as_colab:  # only an id can tell an edited cell from another cell
            run(picture + "  # edited", "picture")
            run(picture, "a copy")
            run("def draw(axes): return 'for another purpose'", "a later cell")
            assert run(look, "look") == "closed closed new new\n"
