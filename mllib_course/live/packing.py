"""Recorded frames as compressed bytes, which `unpack` in packing.js reads."""

import json
import zlib
from collections.abc import Iterable
from typing import Any

from mllib_course.live.camera import Frame


def pack(frames: Iterable[tuple[Any, Frame]], sent: set[str], level: int = 1) -> bytes:
    """Frames, each with any JSON that says what it is for.

    Frames share layers, so one is left out if its id is in `sent`, and is otherwise added to it.
    The bytes are a header's length, the header in JSON, and then every layer's binary data.
    `level` is zlib's: 1 is the quickest, and 9 the smallest.
    """
    described, layers, data = [], [], bytearray()
    for at, frame in frames:
        for layer in frame.layers:
            if layer and layer["id"] not in sent:
                sent.add(layer["id"])
                layers.append(layer | {"data": [len(data), len(layer["data"])]})
                data += layer["data"]
        words = {"caption": frame.caption.text, "verdict": frame.caption.verdict}
        ids = [layer.get("id") for layer in frame.layers]
        described.append({"at": at, "look": frame.id, "layers": ids} | words)
    header = json.dumps({"frames": described, "layers": layers}).encode()
    return zlib.compress(len(header).to_bytes(4, "little") + header + data, level)
