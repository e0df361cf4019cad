"""Records a control's frames before they are asked for, so that the browser can paint them at once.

It works in short slices on the kernel's own event loop, so a cell or a move waits for one slice at
most. Only the explorer that was touched last has any recorded frames. ahead.js is the other half.
"""

import asyncio
import functools
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from IPython.core.getipython import get_ipython

from mllib_course.learner import watchdog
from mllib_course.live import notches, turns
from mllib_course.live.camera import Camera, Frame
from mllib_course.live.packing import pack

if TYPE_CHECKING:
    from mllib_course.live.explorer import Explorer

SLICE, PAUSE = 0.004, 0.001  # seconds of recording, and between slices
FIRST_PAUSE = 0.02  # lets the move that often comes with a touch be drawn first
SLOW_FRAME = 0.15  # seconds. If marks take longer than this, nothing more is recorded.
SECONDS_A_SWEEP = 4.0
FRAMES_A_SWEEP = 600
MOST_BYTES = 24e6  # that the browser holds, before compression
# Nobody can interrupt a kernel that looks idle, so a frame that never ends has to be stopped here.
ENDLESS_SECONDS, ENDLESS_BYTES = 5.0, 500e6

Positions = tuple[Any, ...]  # of every control that has notches

_touched: "Ahead | None" = None
_is_cell_running = False


@dataclass
class Sweep:
    """One control's frames, with the others where they are."""

    name: str
    others: Positions
    stride: int  # Play's, if that is what will move it, and otherwise 0
    seconds: float = 0
    done: set[int] = field(default_factory=set)


class Ahead:
    def __init__(self, explorer: "Explorer") -> None:
        self._explorer = explorer
        self.names = [name for name, each in explorer.controls.items() if notches.has_notches(each)]
        self._looks: dict[Positions, str] = {}  # the id of each frame that the browser has
        self._sent_layers: set[str] = set()
        self._bytes = 0
        self._sweep: Sweep | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._has_left_other_marks = False
        self._is_unrepeatable = False

    def positions(self, **moved: Any) -> Positions:
        controls = self._explorer.controls
        return tuple(moved.get(name, notches.position(controls[name])) for name in self.names)

    def start(self, name: str, stride: int = 0) -> None:
        """The reader has reached this control, or with a stride, the Play button that moves it."""
        global _touched
        _listen_to_cells()
        if _touched and _touched is not self:
            _touched.forget()
        _touched = self
        explorer = self._explorer
        if _is_cell_running or self._is_unrepeatable or explorer.error or not explorer.stage:
            return
        others = self.positions(**{name: None})
        sweep = self._sweep
        if not sweep or (sweep.name, sweep.others, sweep.stride) != (name, others, stride):
            if self._bytes > MOST_BYTES / 2:
                self.forget()
            self._sweep = Sweep(name, others, stride)
        if not self._timer and explorer.seconds_for_marks <= SLOW_FRAME:
            self._timer = asyncio.get_running_loop().call_later(FIRST_PAUSE, self._work)

    def follow(self, name: str | None, frame: Frame) -> None:
        """The kernel has drawn its own frame. `name` is the control, if only one was moved."""
        self._has_left_other_marks = False
        if self._looks.get(self.positions(), frame.id) != frame.id:
            self._give_up()
        elif self._sweep and self._sweep.name == name:
            self.start(name, self._sweep.stride)
        else:
            self._stop()

    def forget(self) -> None:
        """Stop, and have the browser drop its frames, as they may no longer be right."""
        self._stop()
        if self._looks:
            self._looks, self._sent_layers, self._bytes = {}, set(), 0
            self._explorer.picture.era += 1

    def close(self) -> None:
        global _touched
        self._stop()
        if _touched is self:
            _touched = None

    def record(self, name: str, value: Any, spare: Camera | None = None) -> Frame | None:
        """The frame that moving a control would give, or None if that cannot be known.

        A frame that needs a new backdrop is taken with the `spare` camera. Call `tidy` afterwards.
        """
        values = self._explorer.values_after(name, value)
        if values is None:
            return None
        camera = self._explorer.camera
        self._has_left_other_marks = True
        if not camera.needs_new_backdrop(values):
            return _take_unseen(camera, values)
        frame = _take_unseen(spare or camera.spare(), values)
        self.tidy()  # at once, in case the backdrop function keeps its axes somewhere
        return None if self._is_unrepeatable else frame

    def tidy(self) -> None:
        """Draw the frame on show again, unseen, to leave everything as recording found it."""
        if not self._has_left_other_marks:
            return
        self._has_left_other_marks = False
        explorer = self._explorer
        frame = _take_unseen(explorer.camera, explorer.values)
        if frame is None or frame.id != explorer.frame.id:
            self._give_up()
            explorer.camera = explorer.camera.spare()
            _take_unseen(explorer.camera, explorer.values)

    def _give_up(self) -> None:
        """The frames depend on more than the controls, such as on random numbers."""
        self._is_unrepeatable = True
        self.forget()

    def _stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._sweep = None

    def _work(self) -> None:
        with turns.turn:
            self._timer, sweep = None, self._sweep
            if sweep is None:
                return
            if not self._looks:  # a frame that cannot be drawn twice alike must not be sent at all
                self._has_left_other_marks = True
                self.tidy()
            if self._sweep and self._record_a_slice(sweep):
                self._timer = asyncio.get_running_loop().call_later(PAUSE, self._work)
            else:
                self.tidy()

    def _record_a_slice(self, sweep: Sweep) -> bool:
        """Record and send a few frames. Return whether there are more to come."""
        explorer = self._explorer
        control = explorer.controls[sweep.name]
        limit = ENDLESS_SECONDS if sweep.name in explorer.camera.backdrop_controls else SLOW_FRAME
        waiting = [place for place in _in_order(control, sweep.stride) if place not in sweep.done]
        frames: list[tuple[Positions, Frame]] = []
        slice_ends = time.perf_counter() + SLICE
        while waiting and self._has_room(sweep):
            place = waiting.pop(0)
            sweep.done.add(place)
            value, position = notches.notch(control, place)
            at = self.positions(**{sweep.name: position})
            if at in self._looks:
                continue
            began = time.perf_counter()
            frame = explorer.frame if at == self.positions() else self.record(sweep.name, value)
            seconds = time.perf_counter() - began
            sweep.seconds += seconds if seconds <= limit else SECONDS_A_SWEEP
            if frame:
                frames.append((at, frame))
            if time.perf_counter() > slice_ends:
                break
        if self._sweep is None:  # it has just given up
            return False
        self._send(frames)
        return bool(waiting) and self._has_room(sweep)

    def _has_room(self, sweep: Sweep) -> bool:
        is_within_limits = sweep.seconds < SECONDS_A_SWEEP and len(sweep.done) < FRAMES_A_SWEEP
        return is_within_limits and self._bytes < MOST_BYTES and not self._is_unrepeatable

    def _send(self, frames: list[tuple[Positions, Frame]]) -> None:
        if not frames:
            return
        layers = {each["id"]: each for _, frame in frames for each in frame.layers if each}
        for new in layers.keys() - self._sent_layers:
            self._bytes += len(layers[new]["commands"]) + len(layers[new]["data"])
        self._looks |= {at: frame.id for at, frame in frames}
        picture = self._explorer.picture
        picture.send({"kind": "frames", "era": picture.era}, [pack(frames, self._sent_layers)])


def _in_order(control: Any, stride: int) -> Sequence[int]:
    """The places of the notches that the control is likely to reach, soonest first."""
    here, places = notches.places(control)
    if stride:  # Play goes forwards, and from the end it starts again
        first = 0 if here == places[-1] else here
        return places[first :: max(1, stride // control.step)][:FRAMES_A_SWEEP]
    near = places[max(0, here - FRAMES_A_SWEEP) : here + FRAMES_A_SWEEP]
    return sorted(near, key=lambda place: abs(place - here))


def _take_unseen(camera: Camera, values: dict[str, Any]) -> Frame | None:
    """An error is left for the kernel's own frame to report, if the reader ever gets there."""
    try:
        with turns.unseen():
            return watchdog.within(ENDLESS_SECONDS, ENDLESS_BYTES, lambda: camera.take(values))
    except (Exception, watchdog.Stopped):
        return None


@functools.cache
def _listen_to_cells() -> None:
    if shell := get_ipython():
        shell.events.register("pre_run_cell", _before_cell)
        shell.events.register("post_run_cell", _after_cell)


def _before_cell(_info: Any) -> None:
    global _is_cell_running
    _is_cell_running = True
    if _touched:
        _touched.tidy()
        _touched.forget()  # any cell may change the code or the data that a picture uses


def _after_cell(_result: Any) -> None:
    global _is_cell_running
    _is_cell_running = False
