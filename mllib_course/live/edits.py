"""Notices when a notebook's functions are defined anew, so that pictures of them can follow."""

import functools
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from IPython.core.getipython import get_ipython

from mllib_course import answer_text, front_end
from mllib_course.learner import purposes
from mllib_course.learner.stubs import is_stub

_followers: list["Follower"] = []
_cell_of: "weakref.WeakKeyDictionary[Any, str | None]" = weakref.WeakKeyDictionary()


class Follower:
    """Keeps the functions among `values` current, and calls `on_edit` after a cell changes one.

    A change to a helper or a variable that one of them uses counts too.
    """

    def __init__(self, values: Sequence[Any], on_edit: Callable[[], None]) -> None:
        self.values, self._on_edit = list(values), on_edit
        self._uses = answer_text.reached_from(self.values, _namespace())
        if self._uses:
            _listen()
            _followers.append(self)

    def stop(self) -> None:
        """Stop following, and let go of the values, which may be large."""
        self.values, self._uses = [], []
        if self in _followers:
            _followers.remove(self)

    def check(self) -> None:
        self.values = [_latest(value) for value in self.values]
        before, self._uses = self._uses, answer_text.reached_from(self.values, _namespace())
        if len(before) != len(self._uses) or not all(map(_is_same, before, self._uses)):
            self._on_edit()


@functools.cache
def _listen() -> None:
    _after_cell(None)
    get_ipython().events.register("post_run_cell", _after_cell)  # type: ignore[union-attr]


def _after_cell(result: Any) -> None:
    for value in filter(_is_the_notebooks, list(_namespace().values())):
        _cell_of.setdefault(value, front_end.cell_id() if result else None)
    for follower in list(_followers):
        follower.check()


def _namespace() -> dict[str, Any]:
    return getattr(get_ipython(), "user_ns", {})


def _is_the_notebooks(value: Any) -> bool:
    return answer_text.is_defined_in(_namespace(), value)


def _latest(old: Any) -> Any:
    """The function that has taken over from this one, or else this one."""
    if isinstance(old, functools.partial):
        return functools.partial(_latest(old.func), *old.args, **old.keywords)
    if not _is_the_notebooks(old):
        return old
    new: Any = _namespace().get(old.__name__)
    if new is old or not _is_the_notebooks(new):
        return old
    # Another cell may reuse the name for another purpose, so the name alone is not enough.
    is_from_the_same_cell = _cell_of.get(old) in (None, _cell_of.get(new))
    if is_from_the_same_cell or purposes.are_the_same(old, new) or is_stub(old):
        return new
    return old


def _is_same(old: Any, new: Any) -> bool:
    """Running a cell again unchanged makes a new function, but needs no new picture."""
    if old is new:
        return True
    if _is_the_notebooks(old) and _is_the_notebooks(new):
        may_differ_inside = old.__closure__ or repr(old.__defaults__) != repr(new.__defaults__)
        return old.__code__ == new.__code__ and not may_differ_inside
    return isinstance(old, int | float | str) and repr(old) == repr(new)
