"""The picture that `watch` makes: its controls, its three panels and its caption."""

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from mllib import inputs, logistic
from mllib.descent import Run
from mllib.inputs import Array
from mllib_course import learner, live, plots
from mllib_course.live.controls import add_stop, close_tree, set_options
from mllib_course.watch import descent
from mllib_course.watch.curves import Curve, LogCurve
from mllib_course.watch.descent import History
from mllib_course.watch.drivers import MOST_STEPS
from mllib_course.watch.faults import joined
from mllib_course.watch.given import starting_parameters
from mllib_course.watch.learners_descent import step_slider
from mllib_course.watch.mapped import Mapped
from mllib_course.watch.maps import Map, around_large, in_a_row
from mllib_course.watch.panels import Boundary, Fit, Match
from mllib_course.watch.problem import ARRIVED, Classification, alpha_slider
from mllib_course.watch.runs import SCALINGS, Outcome, Runs, Settings
from mllib_course.watch.surface import Surface, Turntable
from mllib_course.watch.walking import spaced
from mllib_course.words import number

MAP, SURFACE = "contour map", "3-D surface"
TOP_LAMBDAS = (1000, 500, 200, 100, 50, 20, 10, 5, 2, 1)  # where the slider may end


class Watch(live.Explorer):
    def __init__(
        self, runs: Runs, mapped: Mapped | None, alpha: float | None, scaling: str
    ) -> None:
        self._runs = runs
        self._verdict = verdict = runs.verdict
        self._mapped = mapped
        self._raw = raw = runs.scaled("none")
        self._turntable = Turntable(raw)
        self._first_start = tuple(verdict.parameters.start.tolist())
        self._scaling_would_help = self._reach("none") < min(3, self._reach("z-score") / 2)

        alphas = self._alphas(scaling, alpha)
        if runs.loop:
            first = runs.outcome(
                Settings(scaling, verdict.lambda_, alphas.value, self._first_start)
            )
            runs.steps = len(first.history.path) - 1 or runs.steps
        controls = {
            "alpha": alphas,
            # Play takes its stride from the slider as it is now. Afterwards any step can be set.
            "step": step_slider(runs.steps, _stride(runs.steps)),
            "lambda_": live.State(verdict.lambda_),
            "scaling": live.State(scaling),
            "view": live.rare(live.choice("show", [MAP, SURFACE])),
            "across": live.State(0),
            "up": live.State(1),
            "start": live.State(self._first_start),
            **Turntable.controls(),
        }
        if verdict.obeys_lambda:
            controls["lambda_"] = self._lambdas(scaling, alphas.value, verdict.lambda_)
        if not runs.loop:  # a loop has its own X
            controls["scaling"] = live.choice("scaling", list(SCALINGS), scaling)
            controls["scaling"].observe(self._rescale, "value")
        if raw.n > 1:
            names = Map.names_for(raw)[: raw.n + 1 if verdict.parameters.has_intercept else raw.n]
            menu = {name: j for j, name in enumerate(names)}
            controls["across"] = live.rare(live.choice("across", menu, 0))
            controls["up"] = live.rare(live.choice("up", menu, 1))
        super().__init__(
            self._lay_panels,
            self._show_run,
            scenery=self._show_cost,
            drag={1: self._drag},
            arrows=self._nudge,
            play="step",
            alt="Descent on your data: the model, its path over the cost, and the cost curve.",
            lines=3,
            **controls,
        )
        self.controls["step"].step = 1

    @property
    def run(self) -> Run:
        """The descent up to the step on show, with w and b in the units of X as it was given."""
        step = self.controls["step"]
        is_whole_loop = self._runs.loop and step.value == step.max
        return self._runs.in_full(
            _settings(self.values), MOST_STEPS if is_whole_loop else step.value
        )

    def set(self, **values: Any) -> None:
        """Move any controls to exactly these values. `w` and `b` move the start."""
        if unknown := values.keys() - {*self.controls, "w", "b"}:
            raise ValueError(
                f"There is no control named {min(unknown)}. There are alpha, step, lambda_, "
                "scaling, w, b and view."
            )
        if "alpha" in values:
            values["alpha"] = checked_alpha(values["alpha"])
        if "lambda_" in values:
            values["lambda_"] = checked_lambda(values["lambda_"])
        if "step" in values:
            values["step"] = inputs.count(values["step"], "step", least=0)
        if "scaling" in values:
            values["scaling"] = checked_scaling(values["scaling"])
        is_scaled = values.get("scaling", "none") != "none"
        if self._runs.loop and (is_scaled or "w" in values or "b" in values):
            raise ValueError("Your loop has its own X and its own start, so change those in it.")
        if "w" in values or "b" in values:
            values["start"] = self._start_from(values.pop("w", None), values.pop("b", None))

        with self.holding():
            if "scaling" in values:  # this brings its own alphas and start, so it comes first
                self.controls["scaling"].value = values.pop("scaling")
            for name in values.keys() & {"alpha", "lambda_"}:
                if not isinstance(self.controls[name], live.State):
                    add_stop(self.controls[name], values[name])
        super().set(**values)

    def values_after(self, name: str, value: Any) -> dict[str, Any] | None:
        if name == "scaling":  # as in _rescale
            alphas = self._alphas(value)
            close_tree(alphas)
            return self.values | {name: value, "alpha": alphas.value, "start": self._first_start}
        if self._runs.loop and name in ("alpha", "lambda_"):  # a new run may move the step slider
            return None
        return super().values_after(name, value)

    def _start_from(self, w: Any, b: Any) -> tuple[float, ...]:
        parameters = self._verdict.parameters
        old_w, old_b = parameters.split(np.array(self.values["start"]))
        w, b = old_w if w is None else w, old_b if b is None else b
        new = starting_parameters(self._runs.data("none"), w, b, parameters.is_theta)
        if np.size(new.w) != np.size(old_w):
            raise ValueError(
                f"w has shape {np.shape(new.w)}, but this run's has {np.shape(old_w)}."
            )
        return tuple(parameters.points([new.w], [new.b])[0].tolist())

    def _reach(self, method: str) -> float:
        """How many times over the steps would cover the length of the valley, at a good alpha."""
        J = self._runs.scaled(method).J
        curvatures = np.linalg.eigvalsh(J.hessian)
        rank = np.linalg.matrix_rank(self._runs.scaled("z-score").J.hessian)
        return self._runs.steps * max(J.limit / 2 * curvatures[-rank], 1e-30)

    def _alphas(self, method: str, alpha: float | None = None) -> Any:
        problem = self._runs.scaled(method)
        limit = problem.J.limit / self._runs.factor
        # On an easy problem a bold alpha would be there at once, and leave nothing to watch.
        share = alpha / limit if alpha else min(0.35, 10 / self._reach(method))
        high = 30 if isinstance(problem, Classification) else 2  # a log loss can bear far more
        slider = alpha_slider(limit, share, max(high, 2 * share), low=min(0.0003, share / 10))
        if alpha:
            add_stop(slider, alpha)
        return slider

    def _lambdas(self, method: str, alpha: float, lambda_: float) -> Any:
        """A penalty steepens the cost, so the slider ends before this alpha would overshoot."""
        rate = self._runs.factor * alpha
        safe = (top for top in TOP_LAMBDAS if rate < self._runs.problem(method, top).J.limit)
        high = next(safe, TOP_LAMBDAS[0])  # if none is safe, the penalty is not to blame
        return live.log_slider("lambda", lambda_, 0.001, high, also=(0,), colour=plots.MODEL)

    def _rescale(self, change: Any) -> None:
        with self.holding():
            set_options(self.controls["alpha"], self._alphas(change.new))
            if self._verdict.obeys_lambda:
                alpha, lambda_ = self.controls["alpha"], self.controls["lambda_"]
                set_options(lambda_, self._lambdas(change.new, alpha.value, lambda_.value))
            self.controls["start"].value = self._first_start

    def _lay_panels(self, figure: Figure, scaling: str, view: str, across: int, up: int) -> Any:
        raw, verdict = self._raw, self._verdict
        start = np.array(self._first_start)
        problem = self._runs.scaled(scaling).reaching(start)
        choices = raw.n + 1 if verdict.parameters.has_intercept else max(raw.n, 2)
        pair = across, up if up != across else (up + 1) % choices
        is_line = raw.n == 1 and not self._mapped  # any other model needs more than a small panel
        fit, ground, curve = around_large(figure) if is_line else in_a_row(figure)
        terrain: Any
        if view == SURFACE:
            terrain = self._turntable.surface = Surface(ground, problem, pair)
        else:
            title = "The course's cost" if verdict.has_own_costs else "The cost"
            if raw.n > 1:
                rest = "at their best" if problem.J.has_minimum else "held still"
                title += f" (the rest {rest})"
            drag = "xy" if verdict.parameters.has_intercept or raw.n > 1 else "x"
            terrain = Map(
                ground,
                problem.widened() if is_line else problem,
                title,
                pair,
                drag="" if self._runs.loop else drag,
            )

        model: Any
        if self._mapped:
            model = self._mapped.panel(fit)
        elif raw.n == 1:
            model = Fit(fit, raw)
        elif raw.n == 2 and isinstance(raw, Classification):
            model = Boundary(fit, raw)
        else:
            model = Match(fit, raw)

        top = self._cost_factor * float(problem.J(np.array([start, 0 * start])).max())
        if verdict.has_own_costs:
            settings = Settings(scaling, verdict.lambda_, 0, self._first_start)
            first = self._their_cost(settings, start)
            top = first if 0 < first < np.inf else top
        kind = Curve if verdict.has_own_costs else LogCurve  # which needs to know the lowest cost
        return model, terrain, kind(curve, self._runs.steps, 1.3 * top, factor=self._cost_factor)

    @property
    def _cost_factor(self) -> float:
        """How many times the course's cost the curve shows."""
        return self._verdict.costs.factor if self._verdict.costs else self._runs.factor

    def _show_cost(self, panels: Any, scaling: str, lambda_: float, turn: int, tilt: int) -> None:
        model, terrain, curve = panels
        problem = self._runs.problem(scaling, lambda_)
        if isinstance(terrain, Surface):
            terrain.angles = turn, tilt
        terrain.draw_cost(problem.J)
        if not self._verdict.has_own_costs:
            curve.draw_cost(problem.J)
        if self._mapped and problem.J.has_minimum:
            model.mark_best(problem.raw(problem.J.best))

    def _show_run(self, panels: Any, step: int, **values: Any) -> live.Caption:
        model, terrain, curve = panels
        settings = _settings(values)
        problem = self._runs.problem(settings.scaling, settings.lambda_)
        outcome = self._runs.outcome(settings)
        if self._runs.loop and len(outcome.history.path) > 1:
            step = self._fit_step_slider(len(outcome.history.path) - 1)

        if outcome.right:
            right = outcome.right.up_to(step)
            model.mark_ghost(problem.raw(right.path[-1]))
            descent.show([terrain], right, ghost=True)
            if not self._verdict.has_own_costs:
                scaled = right._replace(costs=self._cost_factor * right.costs)
                descent.show([curve], scaled, ghost=True)
        history = outcome.history.up_to(step)
        model.mark(problem.raw(history.path[-1]))
        descent.show([terrain], history)
        ks, costs, whose = self._costs_so_far(settings, history)
        curve.show(ks, history.path[ks], costs)

        text = [
            descent.position(problem, History(history.path, costs)),
            self._outlook(settings, outcome, history),
            history.note,
            "" if outcome.has_blown_up else self._method(settings),  # huge numbers need the room
            whose,
        ]
        return live.Caption(joined(text), joined([self._verdict.text, outcome.fault]))

    def _fit_step_slider(self, last: int) -> int:
        """A loop may take more steps at one alpha than at another. Return the step to show."""
        slider = self.controls["step"]
        if slider.max != last:
            was_at_end = slider.value == slider.max
            with self.holding(), slider.hold_sync():
                slider.max = last
                if self.player:
                    self.player.button.max = last
                slider.value = last if was_at_end else slider.value
        return slider.value

    def _costs_so_far(self, settings: Settings, history: History) -> tuple[Array, Array, str]:
        """The steps and costs for the curve, and a sentence if those are not the learner's own."""
        step, point = len(history.path) - 1, history.path[-1]
        if self._verdict.has_own_costs:
            ks, costs = self._runs.own_costs(settings)
            here = self._their_cost(settings, point)
            remark = "" if np.isfinite(here) else "Your cost gives no number here."
            return np.append(ks[ks < step], step), np.append(costs[ks < step], here), remark

        ks = spaced(step)
        costs = self._cost_factor * history.costs[ks]
        if not self._verdict.cost:
            return ks, costs, "The cost is ours." if self._verdict.text else ""
        if self._verdict.model is logistic:
            problem = self._runs.problem(settings.scaling, settings.lambda_)
            has_rounded = np.isin(problem.predict(point), (0, 1)).any()
            if has_rounded and not np.isfinite(self._their_cost(settings, point)):
                why = "Here a prediction rounds to 0 or 1 and your cost fails, so this is ours."
                return ks, costs, why
        return ks, costs, "Our cost stands in for yours, as they agree."

    def _their_cost(self, settings: Settings, point: Array) -> float:
        with contextlib.suppress(learner.LearnerError):
            return self._runs.costs_at(settings, [point], np.inf)[0]
        return np.nan

    def _outlook(self, settings: Settings, outcome: Outcome, history: History) -> str:
        if outcome.right:
            return "Grey is the course's descent."
        problem, factor = self._runs.problem(settings.scaling, settings.lambda_), self._runs.factor
        rate = factor * settings.alpha
        status, outlook = descent.status_of(problem, history, rate, self._cost_factor)
        if self._verdict.has_own_costs:
            outlook = "By the course's cost: " + outlook[0].lower() + outlook[1:]
        is_at_end = len(history.path) == len(outcome.history.path)
        if status == "diverged" or (outcome.has_blown_up and is_at_end and rate > problem.J.limit):
            doing = "overshooting" if self._verdict.model is logistic else "diverging"
            if rate < self._runs.scaled(settings.scaling).J.limit:  # it was safe as it opened
                doing += " with this much penalty"
            return f"It is {doing}: try an alpha below {number(problem.J.limit / factor)}."
        is_needed = self._scaling_would_help and settings.scaling == "none"
        if is_needed and problem.J.has_minimum:
            distance = problem.judge.distance(problem.gap_to_minimum(outcome.history.path[-1]))
            if not distance <= 3 * ARRIVED:
                return f"{outlook} Scaling the features would get descent much further."
        return outlook

    def _method(self, settings: Settings) -> str:
        verdict = self._verdict
        method = "Logistic regression" if verdict.model is logistic else "Linear regression"
        if verdict.text and verdict.steps and not (verdict.gradient or self._runs.loop):
            method += " by our gradient"
        if settings.scaling != "none":
            method += f", scaled ({settings.scaling})"
            if verdict.reference.lambda_for(settings.lambda_):
                method += ", with lambda on the scaled w"
        return f"{method}."

    def _drag(self, pointer: live.Pointer) -> Mapping[str, Any]:
        if pointer.values["view"] == SURFACE:
            return self._turntable.drag(pointer)
        return self._started_at(np.array([pointer.x, pointer.y]))

    def _nudge(self, right: int, up: int, values: Mapping[str, Any]) -> Mapping[str, Any]:
        if values["view"] == SURFACE:
            return self._turntable.arrows(right, up, values)
        terrain = self._terrain
        move = (terrain.high - terrain.low) / 50 * (right, up)
        return self._started_at(np.array(values["start"])[terrain.pair] + move)

    def _started_at(self, place: Array) -> dict[str, Any]:
        if self._runs.loop:
            return {}
        start, terrain = np.array(self.values["start"]), self._terrain
        start[terrain.pair] = np.clip(place, terrain.low, terrain.high)
        if not self._verdict.parameters.has_intercept:
            start[-1] = 0
        return {"start": tuple(start.tolist())}

    @property
    def _terrain(self) -> Map:
        assert self.stage
        return self.stage.scene[1]


def checked_alpha(alpha: Any) -> float:
    if not 1e-100 <= (value := float(inputs.scalar(alpha, "alpha"))) <= 1e100:
        raise ValueError(
            f"alpha must be above 0 (from 10⁻¹⁰⁰ to 10¹⁰⁰), but is {value:g}. Try 0.01."
        )
    return value


def checked_lambda(lambda_: Any) -> float:
    return float(inputs.scalar(lambda_, "lambda_", least=0))


def checked_scaling(scaling: Any) -> str:
    if scaling is not None and scaling not in list(SCALINGS):
        names = ", ".join(f'"{name}"' for name in SCALINGS)
        raise ValueError(f"scaling must be one of {names}, and not {scaling!r:.40}.")
    return scaling or "none"


def _settings(values: Mapping[str, Any]) -> Settings:
    return Settings(values["scaling"], values["lambda_"], values["alpha"], tuple(values["start"]))


def _stride(steps: int) -> int:
    """For Play: the smallest that ends on the last step within about 500 frames."""
    least = max(1, steps // 500)
    return next((stride for stride in range(least, 2 * least) if steps % stride == 0), least)
