"""A slider moved on a subshell's thread, as JupyterLab 4.4 to 4.6 moves it, while a cell runs."""

import time
from unittest import mock

import pytest
from jupyter_client.manager import start_new_kernel

from mllib_course.live import turns

SET_UP = """
import threading, time
from pathlib import Path
from unittest import mock
import anywidget, matplotlib.pyplot as plt

with mock.patch("importlib.metadata.version", return_value="4.5.1"):
    from mllib import live

events = []
def draw(axes, k):
    events.append((k, threading.current_thread() is threading.main_thread()))

view = live.Explorer(lambda figure: figure.add_subplot(), draw, k=live.slider("k", 1, 0, 9))
"""
SLOW_PLOT = """
plt.plot([1, 2])
print("begun", flush=True)
time.sleep(1.5)
events.append(len(plt.gca().lines))
"""
# Records a slow frame on the thread that handles the widgets.
RECORD = """
def draw_slowly(axes, k):
    if k == 2:
        Path(r"{begun}").touch()
        time.sleep(1.5)

slow = live.Explorer(lambda figure: figure.add_subplot(), draw_slowly, k=live.slider("k", 1, 0, 9))
slow.ahead.record("k", 2)
"""


@pytest.fixture
def client():
    manager, client = start_new_kernel()
    try:
        value_of(client, "0", SET_UP)
        client.control_channel.send(client.session.msg("create_subshell_request", {}))
        client.subshell = client.get_control_msg(timeout=60)["content"]["subshell_id"]
        yield client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def value_of(client, expression, code=""):
    reply = client.execute(code, user_expressions={"it": expression}, reply=True, timeout=60)
    return eval(reply["content"]["user_expressions"]["it"]["data"]["text/plain"])


def send_to_subshell(client, kind, content):
    message = client.session.msg(kind, content)
    message["header"]["subshell_id"] = client.subshell
    client.shell_channel.send(message)


def test_a_slider_waits_for_the_cell_and_leaves_its_figure_alone(client):
    slider = value_of(client, "view.controls['k'].model_id")
    # ipykernel 7.4 hands a widget's message to whichever thread last sent it one.
    touch = {"code": "view.controls['k'].max = 8", "silent": False}
    send_to_subshell(client, "execute_request", touch)
    client.get_shell_msg(timeout=60)

    client.execute(SLOW_PLOT)
    while "begun" not in client.get_iopub_msg(timeout=60)["content"].get("text", ""):
        pass
    move = {"method": "update", "state": {"value": 5}, "buffer_paths": []}
    send_to_subshell(client, "comm_msg", {"comm_id": slider, "data": move})
    while len(events := value_of(client, "events")) < 3:
        time.sleep(0.1)
    assert events == [(1, True), 1, (5, False)]


def test_a_cell_that_arrives_during_a_recording_runs_and_is_heard(client, tmp_path):
    begun = tmp_path / "begun"
    send_to_subshell(
        client, "execute_request", {"code": RECORD.format(begun=begun), "silent": False}
    )
    deadline = time.monotonic() + 60
    while not begun.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert begun.exists()
    heard = []
    client.execute_interactive("print('ran')", output_hook=heard.append, timeout=20)
    assert "".join(each["content"].get("text", "") for each in heard) == "ran\n"


@pytest.mark.parametrize("version", ["4.2.5", "4.4.0", "4.6.3", "4.7.0"])
def test_only_the_versions_that_need_it_are_patched(version):
    handlers = {"comm_msg": print, "execute_request": print}
    shell = mock.Mock()
    shell.kernel.shell_handlers = handlers
    shell.kernel.control_handlers = {"create_subshell_request": print}
    with (
        mock.patch.object(turns, "get_ipython", return_value=shell),
        mock.patch("importlib.metadata.version", return_value=version),
    ):
        turns.take_turns()
    assert (handlers["comm_msg"] is not print) == (version in ("4.4.0", "4.6.3"))
