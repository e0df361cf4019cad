"""A real kernel, given cells as a notebook would give them."""

import contextlib

from jupyter_client.manager import start_new_kernel

CENSUS = """
import gc, ipywidgets, matplotlib.figure
gc.collect()
for kind in (ipywidgets.Widget, matplotlib.figure.Figure):
    print(sum(isinstance(thing, kind) for thing in gc.get_objects()))
"""


@contextlib.contextmanager
def kernel(cell_ids=True, as_colab=False):
    """Gives run(code, cell_id), which returns what was printed, and keeps `run.displayed`.

    Other keywords are sent as the JupyterLab extension sends its options.
    """
    manager, client = start_new_kernel()

    def run(code, cell_id, status="ok", **options):
        content = {"code": code, "silent": False, "store_history": True, "stop_on_error": False}
        metadata = {"cellId": cell_id, "mllib": options} if cell_ids else {}
        if as_colab:
            metadata = {"colab": {"cell_id": cell_id}}
        request = client.session.msg("execute_request", content, metadata=metadata)
        client.shell_channel.send(request)
        answer = client.get_shell_msg(timeout=120)
        while answer["parent_header"]["msg_id"] != request["msg_id"]:  # left from a slow start
            answer = client.get_shell_msg(timeout=120)
        assert answer["content"]["status"] == status, answer["content"].get("evalue")
        printed, run.displayed = "", []
        while True:
            reply = client.get_iopub_msg(timeout=120)
            if reply["parent_header"].get("msg_id") == request["msg_id"]:
                printed += reply["content"].get("text", "")
                if reply["msg_type"] in ("display_data", "execute_result", "update_display_data"):
                    run.displayed.append(reply["content"])
                if reply["content"].get("execution_state") == "idle":
                    return printed

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
