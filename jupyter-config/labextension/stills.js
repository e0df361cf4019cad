// Turns our live outputs into stills of what is on screen: in the file at each save, and on the page
// once their kernel has gone.

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const PATIENCE = 3000; // milliseconds for which a lost connection may come back by itself

export const isOurs = (output) => output.metadata?.mllib === "live";
export const isLive = (output) => isOurs(output) && WIDGET_VIEW in output.data;

const sources = () => globalThis.mllibStillSources ?? new Set(); // filled by guard.js
const sourcesOf = (output) => [...sources()].filter((each) => each.output() === output.data[WIDGET_VIEW].model_id);

// The still that came with the output stands if the widget cannot give a newer one.
function asStill(output) {
  if (!isLive(output)) return output;
  let newer;
  try {
    newer = sourcesOf(output).at(-1)?.still();
  } catch (error) {
    console.error(error); // but the save must go on
  }
  const data = { ...output.data, ...newer?.data };
  delete data[WIDGET_VIEW];
  return { ...output, data, metadata: { ...output.metadata, ...newer?.metadata } };
}

export function freeze(cell) {
  const outputs = cell.type === "code" ? cell.outputs.toJSON() : [];
  if (outputs.some(isLive)) replaceOutputs(cell, outputs.map(asStill));
}

// JupyterLab may reuse the renderer of an output that is set in place, so all are made afresh.
export function replaceOutputs(cell, outputs) {
  cell.outputs.clear();
  for (const output of outputs) cell.outputs.add(output);
}

// Drawing a still takes the kernel as long as the picture itself, so each request says that none is needed.
function offerToMakeStills(kernel) {
  if (!kernel) return;
  const requestExecute = kernel.requestExecute.bind(kernel);
  kernel.requestExecute = (content, disposeOnDone, metadata = {}) =>
    requestExecute(content, disposeOnDone, { ...metadata, mllib: { ...metadata.mllib, stills: "browser" } });
}

export function keep({ model, sessionContext }) {
  // A shared notebook is saved by the server, which cannot ask this page for anything.
  if (!model.collaborative) {
    offerToMakeStills(sessionContext.session?.kernel);
    sessionContext.kernelChanged.connect((_, { newValue }) => offerToMakeStills(newValue));
  }

  // A save takes the notebook from toJSON. To change the model instead would end the live pictures.
  const toJSON = model.toJSON.bind(model);
  model.toJSON = () => {
    const notebook = toJSON();
    const cells = notebook.cells.map((cell) => (cell.outputs ? { ...cell, outputs: cell.outputs.map(asStill) } : cell));
    return { ...notebook, cells };
  };

  const freezeAll = () => {
    if (!model.isDisposed) [...model.cells].forEach(freeze);
  };
  // A widget whose kernel has gone is never closed, so it cannot withdraw its own offer of a still.
  const endAll = () => {
    freezeAll();
    for (const source of sources()) {
      if (source.kernelId === kernelId) sources().delete(source);
    }
  };
  let kernelId = sessionContext.session?.kernel?.id;
  sessionContext.statusChanged.connect((_, status) => {
    if (["restarting", "autorestarting", "terminating", "dead"].includes(status)) endAll();
  });
  sessionContext.kernelChanged.connect((_, { oldValue, newValue }) => {
    if (oldValue) endAll();
    kernelId = newValue?.id;
  });
  let waiting = null;
  sessionContext.connectionStatusChanged.connect((_, status) => {
    if (status === "connected") {
      clearTimeout(waiting);
      waiting = null;
    } else {
      waiting ??= setTimeout(freezeAll, PATIENCE);
    }
  });
}
