"""A picture of a learner's functions, which is made again whenever they are edited."""

import functools
from collections.abc import Callable
from typing import Any, Self, TypeVar, cast

import ipywidgets as widgets

from mllib_course import front_end
from mllib_course.live import cells
from mllib_course.live.controls import close_tree
from mllib_course.live.edits import Follower
from mllib_course.live.explorer import Explorer
from mllib_course.live.output import Bundle, Output
from mllib_course.live.picture import StillSource

Make = TypeVar("Make", bound=Callable[..., Explorer])


def follows_edits(make: Make) -> Make:
    """Have an explorer made again whenever a function that was given to `make` is edited."""

    @functools.wraps(make)
    def made(*arguments: Any, **named: Any) -> Explorer | Handle:
        if cells.is_inside_a_handle():
            return make(*arguments, **named)
        return Handle(make, arguments, named)

    return cast(Make, made)


class Handle(Output):
    """What the notebook holds and shows. It has the attributes of the explorer that it now owns.

    While pictures are off, that explorer is not made until something asks for it.
    """

    def __init__(
        self, make: Callable[..., Explorer], arguments: tuple[Any, ...], named: dict[str, Any]
    ) -> None:
        self._explorer: Explorer | None = None
        self._box: widgets.VBox | None = None
        self._is_closed = False
        self._make, self._names = make, list(named)
        self._follower = Follower([*arguments, *named.values()], self._replace)
        super().__init__()
        if not front_end.pictures_are_off():
            try:
                self._explorer = self._made()
            except BaseException:
                self.close()
                raise

    @property
    def explorer(self) -> Explorer:
        if self._is_closed:
            raise AttributeError("This explorer is closed. Run its cell again.")
        if self._explorer is None:
            self._explorer = self._made()
        return self._explorer

    @property
    def widget(self) -> widgets.VBox | None:
        """One box for life, as JupyterLab never frees the view of an output that is replaced."""
        if self._box is None and not self._is_closed:
            self._box = widgets.VBox([self.explorer.widget])
        return self._box

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # IPython probes for many of these, and none should draw
            raise AttributeError(name)
        return getattr(self.explorer, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *dir(self._explorer)]

    def at(self, **values: Any) -> Self:
        self.explorer.at(**values)
        return self

    def still(self) -> Bundle:
        return self.explorer.still()

    def still_source(self) -> StillSource:
        return self.explorer.picture

    def restore(self, settings: dict[str, Any]) -> None:
        self.explorer.restore(settings)

    def close(self) -> None:
        self._follower.stop()
        if self._explorer:
            self._explorer.close()
        close_tree(self._box)
        self._explorer, self._box, self._is_closed = None, None, True

    def _made(self) -> Explorer:
        values = self._follower.values
        count = len(values) - len(self._names)
        named = dict(zip(self._names, values[count:], strict=True))
        with cells.inside_a_handle():
            return self._make(*values[:count], **named)

    def _replace(self) -> None:
        old = self._explorer
        if old is None:
            return
        try:
            new = self._made()
        except Exception as error:
            old.fail(error)
            return
        # Only what the reader moved is carried over, as the new functions may start elsewhere.
        if moved := {name: value for name, value in old.moved.items() if name in new.controls}:
            new.set_exactly(moved)
        new.picture.expression = self._expression
        self._explorer = new
        if self._box:
            new.picture.output = self._box.model_id
            self._box.children = (new.widget,)
        old.close()
