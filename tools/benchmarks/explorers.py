"""Times every control of every picture in a real JupyterLab, on a 2x display."""

import contextlib
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Locator, Page

from tools.lab import Lab, run_all

PROBE = Path(__file__).with_name("probe.js").read_text(encoding="utf-8")
AIM = 500  # ms for which the pointer is on a control before it is used


@dataclass(frozen=True)
class Timing:
    name: str
    kind: str  # slider, cold press, drag, Play, menu, checkbox or button
    delay: float  # ms from the input to its frame
    fps: float | None = None


@contextlib.contextmanager
def probed(lab: Lab, notebook: str) -> Iterator[tuple[Page, list[Locator]]]:
    """A notebook that has been run: its page, and its outputs with controls."""
    with lab.open(notebook, width=1440, scale=2, script=PROBE) as page:
        run_all(page)
        page.wait_for_timeout(2000)
        yield page, page.locator(".jp-Cell-outputArea:has(.noUi-handle, select)").all()


def watch(view: Locator) -> None:
    """Bring an output into view, and have the probe count its frames."""
    view.evaluate("view => { view.scrollIntoView({block: 'center'}); probe.watch(view) }")
    view.page.evaluate("probe.settle(1000, 1000)")  # the page goes on drawing after a scroll


def time_view(view: Locator, name: str, presses: int = 8) -> Iterator[Timing]:
    """Each control in turn. Those that change nothing from where they start are left out."""
    page = view.page
    reset = view.get_by_role("button", name="Reset")
    watch(view)

    def put_back() -> list[float]:
        if not reset.count():
            return []
        page.evaluate("probe.quiet()")
        reset.dispatch_event("click")
        return _delay(page)

    for more in view.get_by_role("button", name="More").all():
        more.click()
        watch(view)
    resets = []
    for slider in view.locator(".widget-slider:visible:has(.noUi-target:not([disabled]))").all():
        handle, label = slider.locator(".noUi-handle"), f"{name} {_label(slider)}"
        yield from _median(label, "cold press", _presses(handle, 1))
        _aim_at(handle)
        if delays := _presses(handle, presses):
            end = handle.evaluate("handle => probe.dragSlider(handle)")
            yield Timing(label, "slider", statistics.median(delays), _rate(page, end))
        resets += put_back()
    yield from _pointer(view, name)
    resets += put_back()
    yield from _play(view, name)
    resets += put_back()
    for menu in view.locator(".widget-dropdown:visible:has(select:enabled)").all():
        options = menu.locator("select")
        first, count = options.evaluate("menu => [menu.selectedIndex, menu.length]")
        if count < 2:
            continue
        delays = []
        next_two = range(first + 1, min(count, first + 3))
        for k in [*next_two, first]:
            _aim_at(options)
            options.select_option(index=k)
            delays += _delay(page)
            page.evaluate("probe.quiet()")
        yield from _median(f"{name} {_label(menu)}", "menu", delays)
    for box in view.locator(".widget-checkbox:visible").all():
        delays = []
        for _ in range(2):
            _aim_at(box)
            box.locator("input").dispatch_event("click")
            delays += _delay(page)
        yield from _median(f"{name} {box.inner_text().strip()}", "checkbox", delays)
    for button in view.locator(".widget-button:visible:enabled").all():
        words = button.inner_text().strip()
        if words not in ("Reset", "More"):
            button.dispatch_event("click")
            yield from _median(f"{name} {words}", "button", _delay(page))
    yield from _median(f"{name} Reset", "button", resets)


def _aim_at(control: Locator) -> None:
    """Move the pointer onto a control, as a hand does a moment before using it."""
    control.page.mouse.move(0, 0)
    control.hover()
    control.page.wait_for_timeout(AIM)
    control.page.evaluate("probe.settle(0, 0)")


def _label(control: Locator) -> str:
    return control.locator(".widget-label").first.inner_text()


def _median(name: str, kind: str, delays: list[float]) -> list[Timing]:
    return [Timing(name, kind, statistics.median(delays))] if delays else []


def _delay(page: Page) -> list[float]:
    """A list of the ms from the last input to the last frame. It is empty if no frame came."""
    seen = page.evaluate("probe.settle(40, 1500)")
    is_answered = seen["frames"] and seen["inputs"] and seen["frames"][-1] > seen["inputs"][-1]
    return [seen["frames"][-1] - seen["inputs"][-1]] if is_answered else []


def _presses(handle: Locator, presses: int) -> list[float]:
    keys = ["ArrowLeft", "ArrowRight"]
    delays = []
    if handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemin"):
        keys.reverse()
    handle.focus()
    for press in range(presses):
        handle.page.evaluate("share => probe.until(share)", press / presses)
        handle.page.keyboard.press(keys[press % 2])
        delays += _delay(handle.page)
    return delays


def _rate(page: Page, end: float) -> float:
    """Frames in the second up to `end`."""
    frames = page.evaluate("probe.settle(100, 2000)")["frames"]
    during = [time for time in frames if end - 1000 < time <= end]
    # Draws within 8 ms of each other reach the screen together.
    return sum(later - earlier > 8 for earlier, later in zip([0, *during], during, strict=False))


def _pointer(view: Locator, name: str) -> Iterator[Timing]:
    canvas = view.locator(".mllib-picture canvas")
    page = view.page
    span = canvas.evaluate("canvas => probe.draggableSpan(canvas)") if canvas.count() else None
    if span:
        left, right, y = span
        page.mouse.move(left, y)
        page.mouse.down()
        _delay(page)
        delays = []
        for share in (0.3, 0.5, 0.7, 0.4, 0.6):
            canvas.evaluate(
                "(canvas, at) => probe.pointAt(canvas, ...at)", [left + share * (right - left), y]
            )
            delays += _delay(page)
        fps = _rate(
            page, canvas.evaluate("(canvas, span) => probe.dragPointer(canvas, span)", span)
        )
        page.mouse.up()
        if delays:
            yield Timing(f"{name} drag", "drag", statistics.median(delays), fps)


def _play(view: Locator, name: str) -> Iterator[Timing]:
    """Play keeps a pace that can be followed, so it has a delay from each tick but no rate."""
    button = view.locator(".widget-play button").first
    if button.count():
        _aim_at(button)
        button.dispatch_event("click")
        seen = view.page.evaluate("probe.settle(1500, 1500)")
        ticks = seen["ticks"]
        frames = [time for time in seen["frames"] if ticks and time > ticks[0]]
        delays = [time - max(tick for tick in ticks if tick <= time) for time in frames]
        yield from _median(f"{name} Play", "Play", delays)
