// Watches one cell output from outside. A frame is a canvas draw or an SVG change.
window.probe = { view: null, frames: [], inputs: [], ticks: [], heights: [], distance: 0, lastMessage: 0 };

const frame = (node) => {
  if (node instanceof Node && probe.view?.contains(node)) probe.frames.push(performance.now());
};
const drawImage = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (...parameters) {
  drawImage.apply(this, parameters);
  queueMicrotask(() => frame(this.canvas)); // once the marks on top of it have been drawn too
};
for (const type of ["keydown", "click", "pointermove"])
  document.addEventListener(type, () => probe.inputs.push(performance.now()), true);
// A tick box also changes, but only after its click has been handled.
const noteChoice = ({ target }) => target.matches("select") && probe.inputs.push(performance.now());
document.addEventListener("change", noteChoice, true);
// A tick of Play is a timer that calls its model's `loop`.
const startTimer = window.setTimeout;
window.setTimeout = (callback, ...rest) => {
  const tick = () => (probe.ticks.push(performance.now()), callback());
  return startTimer(callback.name === "bound loop" ? tick : callback, ...rest);
};

// `probe.distance` is a round trip to the server in ms. Half of it is added in each direction.
const late = (job) => (probe.distance ? startTimer(job, probe.distance / 2) : job());
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
  late(() => send.call(this, data));
};
const onmessage = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
Object.defineProperty(WebSocket.prototype, "onmessage", {
  set(listener) {
    onmessage.set.call(this, (event) => late(() => ((probe.lastMessage = performance.now()), listener?.(event))));
  },
});

// Waits until the kernel has said nothing for a while, so that one measurement does not slow the next.
probe.quiet = async () => {
  probe.lastMessage = performance.now();
  while (performance.now() - probe.lastMessage < 350) await new Promise((wake) => startTimer(wake, 20));
};

probe.watch = (view) => {
  probe.view = view;
  const draws = ({ attributeName, addedNodes }) =>
    attributeName || [...addedNodes].some((node) => node.matches?.("svg, :has(svg), .mllib-text"));
  new MutationObserver((changes) => changes.some(draws) && frame(view)).observe(view, {
    subtree: true,
    childList: true,
    attributeFilter: ["d"],
  });
  new ResizeObserver(() => probe.view === view && probe.heights.push(view.offsetHeight)).observe(view);
};

// Waits until no frame has come for `quiet` ms, then hands over what was seen.
probe.settle = async (quiet, limit) => {
  for (const start = performance.now(); performance.now() - start < limit; ) {
    await new Promise((wake) => setTimeout(wake, 10));
    if (performance.now() - probe.frames.at(-1) > quiet) break;
  }
  return Object.fromEntries(["frames", "inputs", "ticks"].map((name) => [name, probe[name].splice(0)]));
};

// After a key, Chromium holds messages back until the next display frame. So presses are spread
// evenly over a frame's length: this waits until that share of one has gone by.
let frameBegan = 0;
requestAnimationFrame((time) => (frameBegan = time));
probe.until = (share) => {
  const length = 1000 / 60;
  const wait = length - ((performance.now() - frameBegan + (1 - share) * length) % length);
  return new Promise((wake) => setTimeout(wake, wait));
};

// Calls move(share) once per display frame for a second, with share going to and fro between 0 and 1.
probe.sweep = async (move, stops = 30) => {
  for (let start = performance.now(), k = 0; performance.now() - start < 1000; k++) {
    move(Math.abs(((k / stops) % 2) - 1));
    await new Promise(requestAnimationFrame);
  }
  return performance.now();
};

// A slider with few stops is swept faster, so that every display frame has something new to show.
probe.dragSlider = async (handle) => {
  const { range, step } = handle.closest(".noUi-target").noUiSlider.options;
  const track = handle.closest(".noUi-base").getBoundingClientRect();
  const grip = handle.getBoundingClientRect();
  let x = grip.x + grip.width / 2;
  const send = (type, buttons) =>
    handle.dispatchEvent(
      new MouseEvent(type, { bubbles: true, cancelable: true, clientX: x, clientY: grip.y, buttons }),
    );
  send("mousedown", 1);
  const move = (share) => ((x = track.x + track.width * share), send("mousemove", 1));
  const end = await probe.sweep(move, Math.min(30, Math.round((range.max - range.min) / step)));
  send("mouseup", 0);
  return end;
};

probe.pointAt = (canvas, clientX, clientY) =>
  canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));

// The left and right ends of the first stretch of mid-height where the cursor invites a drag.
probe.draggableSpan = (canvas) => {
  const box = canvas.getBoundingClientRect();
  const y = box.y + box.height / 2;
  const found = [];
  for (let x = box.x; x < box.right; x += 10) {
    probe.pointAt(canvas, x, y);
    if (canvas.style.cursor) found.push(x);
    else if (found.length) break;
  }
  return found.length ? [found[0], found.at(-1), y] : null;
};

probe.dragPointer = (canvas, [left, right, y]) =>
  probe.sweep((share) => probe.pointAt(canvas, left + (right - left) * share, y - 40 * share));
