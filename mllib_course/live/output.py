"""A live output of a cell: a widget while its kernel runs, and a still at any other time."""

from typing import Any

import ipywidgets as widgets
from IPython.display import display

from mllib_course import front_end
from mllib_course.live import cells
from mllib_course.live.picture import StillSource

Bundle = tuple[dict[str, Any], dict[str, Any]]  # data and metadata, each by MIME type
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Output:
    """It is closed when the cell that made it runs again."""

    widget: widgets.Widget  # None once it is closed
    _expression = "picture"  # the code that made it, or else a name that it might have

    def __init__(self) -> None:
        if not cells.is_inside_a_handle() and (run := cells.current_run()):
            run.made.append(self)

    def still(self) -> Bundle:
        """What to show where the widget cannot be shown."""
        raise NotImplementedError

    def still_source(self) -> StillSource:
        """The part of the widget that the browser asks for a newer still when it saves."""
        raise NotImplementedError

    def restore(self, settings: dict[str, Any]) -> None:
        """Put the controls where they were when a still was saved."""

    def note_expression(self, expression: str) -> None:
        self._expression = expression
        if not front_end.pictures_are_off() and self.widget is not None:
            self.still_source().expression = expression

    def close(self) -> None:
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        if run := cells.current_run():
            run.shown.append(self)
        if not front_end.pictures_are_off():
            self.display()

    def display(self) -> None:
        data, metadata = self._repr_mimebundle_()
        display(data, metadata=metadata, raw=True)  # Colab prepares no widget in a cell's result

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        if self.widget is None:
            return {"text/plain": "This explorer is closed. Run its cell again."}, {}
        data, metadata = self.still()
        self.still_source().output = self.widget.model_id
        self.still_source().expression = self._expression
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        # The mark tells the course's Jupyter extensions which outputs to save as stills.
        return {WIDGET_VIEW: view} | data, metadata | {"mllib": "live"}
