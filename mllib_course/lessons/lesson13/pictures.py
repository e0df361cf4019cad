"""What lesson 13's two live pictures share."""

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mllib_course import live
from mllib_course.lessons.lesson13.bench import Step, Workbench
from mllib_course.lessons.lesson13.study import ExactModel, Question
from mllib_course.lessons.lesson13.views import Subscription
from mllib_course.live import settings
from mllib_course.words import number, short

DrawFrame = Callable[..., str]  # takes the controls' values, and returns the caption


class BenchPicture(live.Explorer):
    """An explorer whose backdrop is drawn afresh after each change to the workbench."""

    depends_on = Step.DEGREE

    def __init__(self, bench: Workbench, controls: dict[str, Any], **options: Any) -> None:
        self.bench = bench
        with bench.updating_controls():
            self.match_controls(controls)
        # An explorer redraws its backdrop only when a control changes, so one counts the changes.
        changes = live.State(0)
        super().__init__(
            self.draw_backdrop,
            _draw_frame,
            figsize=(9, 3.8),
            **options,
            **controls,
            changes=changes,
        )
        self.attach(Subscription(bench, self))

    def match_controls(self, controls: dict[str, Any]) -> None:
        """Make the controls show the workbench's choices."""
        raise NotImplementedError

    def draw_model(self, figure: Figure, model: ExactModel) -> DrawFrame:
        """Draw what stands still, and return the function that draws the rest."""
        raise NotImplementedError

    def controls_to_restore(self) -> list[str]:
        """Those that may take their values from a saved still."""
        raise NotImplementedError

    def restore(self, saved: dict[str, Any]) -> None:
        """A still can be older than the workbench's choices, so it must not overrule them."""
        values = settings.from_json(saved, self.controls)
        self.set(**{name: values[name] for name in self.controls_to_restore() if name in values})

    def refresh(self) -> None:
        with self.holding():
            self.match_controls(self.controls)
        self.redraw_backdrop()

    def redraw_backdrop(self) -> None:
        self.set(changes=self.controls["changes"].value + 1)

    def draw_backdrop(self, figure: Figure, changes: int) -> DrawFrame:
        bench = self.bench
        lacks_sweep = self.depends_on >= Step.SCALING and bench.sweep is None
        if bench.model is None or lacks_sweep:
            figure.text(0.5, 0.5, "Nothing to show", ha="center", size=13)
            return lambda **_: short(bench.error_message, 200)
        return self.draw_model(figure, bench.model)


def _draw_frame(draw: DrawFrame, changes: int, **values: Any) -> str:
    return draw(**values)


def fixed_axes(
    figure: Figure, *spans: tuple[float, float], bottom: float = 0.16, top: float = 0.85
) -> list[Axes]:
    """Axes at these (left, right) places, which hold still from one table to the next."""
    row = list(figure.subplots(1, len(spans)))
    for axes, (left, right) in zip(row, spans, strict=True):
        axes.set_position((left, bottom, right - left, top - bottom))
    return row


def error_axis(question: Question) -> tuple[str, int]:
    """The label for an axis of errors, and what to multiply the errors by."""
    return ("% wrong", 100) if question.classes else ("RMSE", 1)


def error_in_words(question: Question, error: float) -> str:
    return f"{error:.1%}" if question.classes else number(error)
