// What every live output needs: a still to save, its keys kept to itself, names for its controls, and
// a word when its kernel has gone.

const HANDLE = ".noUi-handle, .ui-slider-handle"; // of a slider, in ipywidgets 8 and 7

// Lets labextension/stills.js ask for the output's still. Returns a function that withdraws the offer.
function offerStill(model, still) {
  const sources = (globalThis.mllibStillSources ??= new Set());
  const source = { output: () => model.get("output"), still, kernelId: model.widget_manager?.kernel?.id };
  sources.add(source);
  return () => sources.delete(source);
}

function keepKeys(root) {
  root.tabIndex = -1; // so that a click anywhere in it leaves the focus there
  root.addEventListener("keydown", (event) => {
    const saves = (event.ctrlKey || event.metaKey) && event.key === "s";
    if (!saves) event.stopPropagation();
  });
}

// Colab's sliders leave rounding errors in their positions, and then take 28.999999999999996 for 28.
function roundPositions(slider) {
  const isRounded = slider.options.format.to(1 + 1e-12) === 1;
  if (isRounded || !Number.isInteger(slider.options.step)) return;
  slider.updateOptions({ format: { from: Number, to: (position) => Number(position.toFixed(9)) } });
}

// ipywidgets gives sliders and Play no name, and announces a slider's position, not its value.
function mendControls(root) {
  const MENDED = ".widget-slider, .widget-play";
  const mend = (control) => {
    const [label, track, handle, readout] = [".widget-label", ".noUi-target", HANDLE, ".widget-readout"].map(
      (part) => control.querySelector(part),
    );
    if (track) roundPositions(track.noUiSlider);
    if (control.matches(".mllib-typed")) readout.contentEditable = "true";
    if (handle) {
      Object.assign(handle, { role: "slider", ariaLabel: label.textContent, ariaValueText: readout.textContent });
    } else control.querySelector("button")?.setAttribute("aria-label", "Play or pause");
  };
  const mendAround = (node) => {
    const control = node.closest(MENDED);
    (control ? [control] : node.querySelectorAll(MENDED)).forEach(mend);
  };
  const changes = new MutationObserver((records) => records.forEach(({ target }) => mendAround(target)));
  changes.observe(root, { childList: true, subtree: true });
  mendAround(root);
  return () => changes.disconnect();
}

// In JupyterLab the course's extension soon puts a still, with its own notice, in the output's place.
function followKernel(root, model) {
  const kernel = model.widget_manager?.kernel;
  if (!kernel?.statusChanged) return () => {};
  const notice = Object.assign(document.createElement("p"), { className: "mllib-asleep", role: "alert" });
  let gone = "";
  const show = () => {
    if (/restarting/.test(kernel.status)) gone = "The kernel was restarted";
    else if (kernel.isDisposed || /dead|terminating/.test(kernel.status)) gone ||= "The kernel has stopped";
    const why = gone || (kernel.connectionStatus !== "connected" && "The connection to Jupyter is lost");
    for (const part of root.children) part.inert = Boolean(why) && part !== notice;
    if (!why) return notice.remove();
    notice.textContent = `${why}, so this cannot move. Run all the cells again, or reload the page.`;
    root.append(notice);
  };
  const signals = [kernel.statusChanged, kernel.connectionStatusChanged, kernel.disposed];
  for (const signal of signals) signal.connect(show);
  return () => signals.forEach((signal) => signal.disconnect(show));
}

// Returns a function that undoes it. The output may not be on the page yet, so this waits.
function guard(el, model, onArrival = () => {}) {
  let undo = [];
  const arrival = new ResizeObserver(() => {
    const root = el.closest(".mllib-live");
    if (!root) return;
    arrival.disconnect();
    keepKeys(root);
    onArrival(root);
    undo = [mendControls(root), followKernel(root, model)];
  });
  arrival.observe(el);
  return () => {
    arrival.disconnect();
    for (const stop of undo) stop();
  };
}
