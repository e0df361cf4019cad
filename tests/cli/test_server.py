"""The server extension's hooks must never cost a learner a message or a save."""

import base64
import copy
import io
from unittest import mock

import numpy as np
from jupyter_client.session import Session
from PIL import Image

from mllib_cli.notebooks import WIDGET_VIEW
from mllib_cli.server import no_delay, stills


def test_a_message_that_the_filter_cannot_read_is_passed_on():
    connection = mock.Mock(spec=no_delay.NoDelayConnection, session=Session())
    connection._hold_if_busy = no_delay.NoDelayConnection._hold_if_busy.__get__(connection)
    with mock.patch.object(
        no_delay.ZMQChannelsWebsocketConnection, "handle_outgoing_message"
    ) as send:
        no_delay.NoDelayConnection.handle_outgoing_message(connection, "iopub", [b"nonsense"])
    send.assert_called_once_with("iopub", [b"nonsense"])


def output(mark, **data):
    return {"output_type": "display_data", "metadata": {"mllib": mark}, "data": data}


def test_a_save_drops_our_widgets_and_the_old_buttons_and_nothing_else():
    theirs = output(None, **{WIDGET_VIEW: {}})
    ours = output("live", **{WIDGET_VIEW: {}, "text/plain": "A caption."})
    cell = {"outputs": [ours, output("wake"), copy.deepcopy(theirs)]}
    stills.before_save({"type": "notebook", "content": {"cells": [{}, cell]}})
    assert cell["outputs"] == [output("live", **{"text/plain": "A caption."}), theirs]


def test_a_damaged_picture_does_not_stop_a_save(caplog):
    cell = {"outputs": [output("live", **{"image/png": "AAAA"})]}
    stills.before_save({"type": "notebook", "content": {"cells": [cell]}})
    assert cell["outputs"][0]["data"] == {"image/png": "AAAA"}
    assert "could not be made into a still" in caplog.text


def test_in_a_lesson_a_learners_own_widget_is_saved_as_a_note_unless_its_state_is_saved():
    def saved(metadata):
        cell = {"outputs": [output(None, **{WIDGET_VIEW: {}, "text/plain": "VBox()"})]}
        stills.before_save({"type": "notebook", "content": {"cells": [cell], "metadata": metadata}})
        return cell["outputs"][0]["data"]

    assert saved({"mllib": {}}) == {"text/plain": stills.NOT_SAVED}
    assert WIDGET_VIEW in saved({"mllib": {}, "widgets": {"state": {}}})


def shrunk(pixels):
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "png")
    smaller = stills.shrink(base64.b64encode(png.getvalue()).decode())
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(smaller))).convert("RGB"))


def test_a_still_keeps_close_shades_exactly_among_many_other_colours():
    pixels = np.full((100, 300, 3), 255, np.uint8)
    pixels[..., 0] = 255 - np.arange(300) // 10
    pixels[:5] = np.random.default_rng(0).integers(256, size=(5, 300, 3))
    np.testing.assert_array_equal(shrunk(pixels)[5:], pixels[5:])


def test_a_still_of_a_photograph_keeps_its_many_colours():
    pixels = np.random.default_rng(0).integers(256, size=(60, 60, 3), dtype=np.uint8)
    assert len(np.unique(shrunk(pixels).reshape(-1, 3), axis=0)) > 200
