// Shows an explorer's frames and captions, and reports the pointer and the arrow keys to the kernel.

const CAPTION_WIDTH = 61; // ems, at which a caption's lines are counted
const LETTERS = 105; // that fit on a line of that width
const RESERVED = 175; // pixels of height, for Jupyter's bars and the start of the caption
const FULL_SCREEN_MARGIN = 16; // pixels
const SMALLEST_PICTURE = 440; // pixels wide
const PATIENCE = 800; // milliseconds without a frame, after which the picture says why
const LAYERS = ["backdrop", "scenery", "frame"];

const DARK = ':is([data-jp-theme-light="false"], [theme="dark"])'; // JupyterLab's mark, and Colab's

const isDark = () => Boolean(document.body.closest(DARK));

function followPointer(canvas, model, onSend) {
  let gesture = null;
  const locate = (event) => {
    const [width, height] = model.get("size");
    const box = canvas.getBoundingClientRect();
    return [
      ((event.clientX - box.left) / box.width) * width,
      ((box.bottom - event.clientY) / box.height) * height,
    ];
  };
  const draggable = ([x, y]) =>
    model.get("backdrop").areas?.some(([x0, y0, x1, y1]) => x0 <= x && x <= x1 && y0 <= y && y <= y1);
  // Sent as widget state, which merges changes while the kernel is busy, so moves never pile up.
  const report = (now) => {
    const last = model.get("pointer");
    if (last.id === gesture.id && `${last.now}` === `${now}`) return;
    model.set("pointer", { ...gesture, now });
    onSend();
    model.save_changes();
  };
  canvas.onpointerdown = (event) => {
    const pressed = locate(event);
    if (event.button !== 0 || !draggable(pressed)) return;
    canvas.setPointerCapture(event.pointerId);
    gesture = { id: event.timeStamp, pressed };
    report(pressed);
  };
  canvas.onpointermove = (event) => {
    if (gesture) report(locate(event));
    else canvas.style.cursor = draggable(locate(event)) ? "crosshair" : "";
  };
  canvas.onlostpointercapture = () => (gesture = null);
  // A finger drags where there is something to drag, and scrolls the page everywhere else.
  canvas.addEventListener("touchmove", (event) => gesture && event.preventDefault());
}

function followArrows(canvas, model, onSend) {
  const ways = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
  canvas.tabIndex = 0;
  canvas.onkeydown = (event) => {
    if (!ways[event.key]) return;
    event.preventDefault();
    model.set("arrows", model.get("arrows").map((total, k) => total + ways[event.key][k]));
    onSend();
    model.save_changes();
  };
}

// Words over a picture that is not following.
function waitingSign(el) {
  let timer = null;
  const say = (words) => {
    el.dataset.waiting = words;
    el.ariaBusy = true;
  };
  return {
    say,
    showSoon() {
      timer ??= setTimeout(() => el.ariaBusy || say("Waiting for Python. Is a cell still running?"), PATIENCE);
    },
    hide() {
      clearTimeout(timer);
      timer = null;
      if (el.ariaBusy) el.ariaBusy = null;
    },
  };
}

// This runs once for each model, so a picture that was never scrolled to has a still as well.
function initialize({ model }) {
  let last = {}; // autosave asks again and again
  return offerStill(model, () => {
    const [size, frame] = [model.get("size"), model.get("frame")];
    if (frame.number === undefined) return null;
    if (last.frame !== frame) {
      last = { frame, png: paintStill(LAYERS.map((name) => model.get(name)), frame, size) };
    }
    return {
      data: { "image/png": last.png, "text/plain": `${frame.verdict}\n${frame.caption}`.trim() },
      metadata: { "image/png": { width: size[0], alt: model.get("alt") }, mllib_settings: frame.settings },
    };
  });
}

function render({ model, el }) {
  const canvas = el.appendChild(document.createElement("canvas"));
  const status = el.appendChild(document.createElement("div"));
  const [verdict, caption] = ["div", "p"].map((tag) => status.appendChild(document.createElement(tag)));
  el.classList.add("mllib-picture");
  canvas.style.aspectRatio = model.get("size").join(" / ");
  canvas.role = "img";
  canvas.ariaLabel = model.get("alt");
  status.role = "status";
  verdict.className = "mllib-verdict";
  caption.tabIndex = 0; // it scrolls, if a wide font leaves it too little room

  const paintAt = layeredPainter(canvas);
  const words = caption.appendChild(new Text());
  let captionLines = model.get("lines");
  let cssWidth = 0; // kept here, because asking the canvas would force a layout on every frame
  let shown = null;

  function repaint() {
    const size = shown.layers[0].size ?? model.get("size");
    if (cssWidth) paintAt(shown.layers, size, Math.round(cssWidth * devicePixelRatio), isDark());
  }

  function show(frame) {
    const isSame = frame.look === shown?.look;
    shown = frame;
    if (isSame && frame.look) return;
    words.data = frame.caption ?? "";
    // A longer caption gains room and keeps it, so that the page does not bob as a slider moves.
    if (words.length > LETTERS * captionLines) {
      captionLines = Math.ceil(words.length / LETTERS);
      if (cssWidth) fit();
    }
    if (verdict.textContent !== (frame.verdict ?? "")) verdict.textContent = frame.verdict;
    caption.classList.toggle("mllib-failed", Boolean(frame.failed));
    repaint();
  }

  const sign = waitingSign(el);
  const kernelsFrame = () => ({ ...model.get("frame"), layers: LAYERS.map((name) => model.get(name)) });

  // The kernel's frame has the last word. One that the controls have already left is better than none.
  function choose({ isNew }) {
    const own = kernelsFrame();
    const current = recorded.isCurrent(own) ? own : recorded.current();
    if (current || isNew) {
      show(current ?? own);
      sign.hide();
    }
    if (!current) sign.showSoon();
  }
  const recorded = new RecordedFrames(model, () => choose({ isNew: false }));

  // Room for the caption's lines at this width, and a picture that fits the window with the rest.
  function fit() {
    const [width, height] = model.get("size");
    const ems = el.offsetWidth / parseFloat(getComputedStyle(caption).fontSize);
    const lines = captionLines * Math.max(1, CAPTION_WIDTH / (ems || CAPTION_WIDTH));
    caption.style.height = `${1.45 * Math.ceil(lines)}em`;
    const explorer = el.closest(".mllib-explorer") ?? el;
    const isFull = explorer === document.fullscreenElement;
    const above = el.getBoundingClientRect().top - explorer.getBoundingClientRect().top;
    const others = above + (isFull ? el.offsetHeight - canvas.offsetHeight + FULL_SCREEN_MARGIN : RESERVED);
    // A frame, such as Colab's, may be only as tall as what is in it, so it is no measure of the room.
    const windowHeight = isFull || window === top ? "100vh" : `${screen.availHeight}px`;
    const room = `(${windowHeight} - ${Math.ceil(others)}px) * ${width / height}`;
    canvas.style.maxWidth = `max(${SMALLEST_PICTURE}px, ${room})`;
    // Only once the browser has seen the real height, or the page would shift as it is scrolled.
    requestAnimationFrame(() => setTimeout(() => explorer.classList.add("mllib-measured")));
  }

  const ending = new AbortController();
  if (model.get("has_arrows")) followArrows(canvas, model, sign.showSoon);
  followPointer(canvas, model, sign.showSoon);
  colourControls(el, model);
  const toToolbar = addToolbar(el, model);
  const onFrame = () => choose({ isNew: true });
  const onMessage = (message, buffers) => {
    if (message.kind === "working" && !recorded.current()) sign.say("Drawing…");
    toToolbar(message, buffers);
  };
  model.on("change:frame", onFrame);
  model.on("msg:custom", onMessage);
  onFrame();

  const resizes = new ResizeObserver((entries) => {
    cssWidth = entries.find(({ target }) => target === canvas)?.contentRect.width ?? cssWidth;
    repaint();
    if (cssWidth) setTimeout(fit);
  });
  for (const part of [canvas, el]) resizes.observe(part);
  const themes = new MutationObserver(repaint);
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  themes.observe(document.documentElement, { attributeFilter: ["theme"] });
  // Zooming changes the pixel ratio but not always the size.
  window.addEventListener("resize", repaint, { signal: ending.signal });
  const unguard = guard(el, model, (root) => {
    followControls(root, model, ending.signal);
    resizes.observe(root); // which grows when its controls unfold
  });
  return () => {
    unguard();
    ending.abort();
    recorded.close();
    sign.hide();
    for (const observer of [resizes, themes]) observer.disconnect();
    model.off("change:frame", onFrame);
    model.off("msg:custom", onMessage);
  };
}

export default { initialize, render };
