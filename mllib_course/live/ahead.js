// Keeps the frames that ahead.py records, and picks the one for where the controls are now.

// Equal for two positions of a control that differ only by rounding error. See also notches.py.
function comparable(position, control) {
  if (typeof position !== "number") return position;
  const along = control.get("base") ? Math.log(position) : position;
  return Math.round((1e6 * along) / control.get("step"));
}

function positionOf(control) {
  const [labels, index] = [control.get("_options_labels"), control.get("index")];
  return labels ? `${index} ${labels[index]}` : control.get("value");
}

class RecordedFrames {
  #controls = []; // the widget models of the controls that have notches
  #player = null; // Play's model, and the position in #controls of the slider that it moves
  #frames = new Map();
  #layers = new Map();
  #arrivals = Promise.resolve();
  #isClosed = false;
  #undo = [];

  // `onChange` is called when a control moves, and when frames come or go.
  constructor(model, onChange) {
    this.#listen(model, "change:era", () => {
      [this.#frames, this.#layers] = [new Map(), new Map()];
      onChange();
    });
    this.#listen(model, "msg:custom", ({ kind, era }, buffers) => {
      if (kind !== "frames") return;
      // In turn, since a batch may use the layers of the one before.
      this.#arrivals = this.#arrivals.then(async () => {
        if (era !== model.get("era")) return;
        const frames = this.#frames;
        for (const frame of await unpack(buffers[0], this.#layers)) frames.set(this.#key(frame.at), frame);
        onChange();
      });
    });
    this.#arrivals = this.#findControls(model, onChange);
  }

  async #findControls(model, onChange) {
    const find = (id) => model.widget_manager.get_model(id);
    const notched = model.get("controls").filter((each) => each.has_notches);
    const { id, name } = model.get("player");
    const [controls, button] = await Promise.all([Promise.all(notched.map((each) => find(each.id))), id && find(id)]);
    if (this.#isClosed) return;
    this.#controls = controls;
    if (button) this.#player = { button, place: notched.findIndex((each) => each.name === name) };
    for (const each of button ? [...controls, button] : controls) {
      this.#listen(each, "change:value change:index", onChange);
    }
  }

  // Whether the controls are still where they were for this frame of the kernel's.
  isCurrent(frame) {
    return !this.#controls.length || !frame.at || this.#key(frame.at) === this.#key(this.#positions());
  }

  current() {
    return this.#frames.get(this.#key(this.#positions()));
  }

  close() {
    this.#isClosed = true;
    for (const undo of this.#undo) undo();
  }

  #positions() {
    const positions = this.#controls.map(positionOf);
    const { button, place } = this.#player ?? {};
    // Play reaches its slider by way of the kernel, so while it plays it is ahead of the slider.
    if (button?.get("playing") || button?.get("_playing")) positions[place] = button.get("value");
    return positions;
  }

  #key(positions) {
    return JSON.stringify(this.#controls.map((control, k) => comparable(positions[k], control)));
  }

  #listen(model, events, listener) {
    model.on(events, listener);
    this.#undo.push(() => model.off(events, listener));
  }
}
