// Plays the frames of each picture that page.py wrote. It follows painter.js and packing.js.

const NARROW = matchMedia("(max-width: 560px)"); // as in player.css

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// A script can be loaded from a file beside the page, where fetch is not allowed.
function framesOf(figure) {
  if (figure.dataset.frames !== undefined) return figure.dataset.frames;
  return new Promise((resolve, reject) => {
    const script = make("script", { src: figure.dataset.framesFile, onerror: reject });
    script.onload = () => resolve(script.frames);
    document.head.append(script);
  });
}

// Each control's frames, by its name.
async function loadSweeps(figure) {
  const bytes = Uint8Array.from(atob(await framesOf(figure)), (letter) => letter.charCodeAt(0));
  const sweeps = new Map();
  for (const frame of await unpack(bytes, new Map())) {
    if (!sweeps.has(frame.at.name)) sweeps.set(frame.at.name, []);
    sweeps.get(frame.at.name).push(frame);
  }
  return sweeps;
}

// A slider, a menu and a tick box each hold the index of one of their stops.
function indexOf(field) {
  return Number(field.type === "checkbox" ? field.checked : (field.selectedIndex ?? field.value));
}

function moveTo(field, index) {
  if (field.type === "checkbox") field.checked = Boolean(index);
  else if (field.type === "range") field.value = index;
  else field.selectedIndex = index;
}

const startOf = (field) => Number(field.dataset.start);

// Returns a function that paints a frame. Until it is called, the still is on show.
function viewOf(picture) {
  const still = picture.querySelector("img");
  const stillSize = ["width", "height"].map((name) => Number(still.getAttribute(name)));
  const stillFold = Number(picture.dataset.fold);
  const [whole, folded] = [0, 1].map(() => make("canvas", { role: "img", ariaLabel: still.alt }));
  const paintAt = layeredPainter(whole);
  let [layers, size, fold] = [null, stillSize, stillFold];
  let room = 0; // the width on the page

  // The right part of the picture goes under the left, so that its text is large enough to read.
  function paintFolded(source, width, height) {
    const left = Math.round(fold * width);
    const widest = Math.max(left, width - left);
    Object.assign(folded, { width: widest, height: 2 * height });
    const context = folded.getContext("2d");
    for (const [row, from, span] of [[0, 0, left], [1, left, width - left]]) {
      context.drawImage(source, from, 0, span, height, Math.round((widest - span) / 2), row * height, span, height);
    }
  }

  function repaint() {
    const isFolded = fold > 0 && NARROW.matches;
    const share = isFolded ? Math.max(fold, 1 - fold) : 1;
    if (layers && room) paintAt(layers, size, Math.round((room * devicePixelRatio) / share), false);
    if (isFolded && layers) paintFolded(whole, whole.width, whole.height);
    else if (isFolded) paintFolded(still, still.naturalWidth, still.naturalHeight);
    const unfolded = layers ? whole : still;
    const view = isFolded ? folded : unfolded;
    if (picture.firstChild !== view) picture.firstChild.replaceWith(view);
  }

  // The fold changes the page's height, so it is made at once, before a link scrolls to its target.
  if (fold > 0 && NARROW.matches) {
    paintFolded(still, ...size);
    still.replaceWith(folded);
  }
  still.decode().then(repaint, () => {});
  new ResizeObserver(([{ contentRect }]) => {
    if (room === contentRect.width) return;
    room = contentRect.width;
    requestAnimationFrame(repaint);
  }).observe(picture);
  return (frame) => {
    layers = frame.layers;
    size = layers[0].size ?? stillSize;
    fold = frame.at.fold ?? stillFold;
    repaint();
  };
}

function bringToLife(figure) {
  const find = (selector) => figure.querySelector(selector);
  const [bar, sign, caption, playButton] = [".mllib-bar", ".mllib-sign", "figcaption", ".mllib-play"].map(find);
  const fields = [...bar.querySelectorAll("[data-start]")];
  const paintFrame = viewOf(find(".mllib-picture"));
  const playLabel = playButton?.textContent;
  let [sweeps, loading] = [null, null];
  let moved = null; // the one field that may be away from its start
  let timer = null;

  function load() {
    loading ??= loadSweeps(figure).then(
      (loaded) => {
        sweeps = loaded;
        sign.textContent = "";
        if (moved) show();
      },
      () => {
        loading = null; // the next touch tries again
        sign.textContent = "This picture's frames could not be loaded, so it cannot move.";
      },
    );
    return loading;
  }

  function show() {
    const frameOf = (field) => sweeps.get(field.name)[indexOf(field)];
    const frame = frameOf(moved);
    for (const field of fields.filter(({ type }) => type === "range")) {
      const isCarried = Object.hasOwn(frame.at.carried, field.name);
      const label = isCarried ? frame.at.carried[field.name] : frameOf(field).at.label;
      field.ariaValueText = field.nextElementSibling.textContent = label;
    }
    // A caption never gives back its room, or the page under it would shake as a slider moves.
    caption.style.minHeight = `${caption.offsetHeight}px`;
    caption.firstChild.textContent = frame.verdict;
    caption.lastChild.textContent = frame.caption;
    paintFrame(frame);
  }

  function follow(field) {
    if (moved && moved !== field && indexOf(moved) !== startOf(moved)) {
      moveTo(moved, startOf(moved));
      moved.parentElement.animate({ background: ["#ffe9a8", "transparent"] }, 900);
    }
    moved = field;
    if (sweeps) return show();
    sign.textContent = "Loading…";
    load();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    if (playButton) playButton.textContent = playLabel;
    caption.ariaLive = "polite";
  }

  function play() {
    const slider = fields.find(({ name }) => name === playButton.dataset.moves);
    const isAtEnd = () => slider.value === slider.max;
    if (isAtEnd()) moveTo(slider, 0);
    follow(slider);
    playButton.textContent = "Pause";
    caption.ariaLive = "off"; // or a screen reader would read every frame's
    timer = setInterval(() => {
      if (!loading) return pause();
      if (!sweeps) return;
      slider.stepUp();
      show();
      if (isAtEnd()) pause();
    }, Number(playButton.dataset.interval));
  }

  if (!fields.length) return;
  for (const type of ["pointerdown", "focusin"]) bar.addEventListener(type, load);
  bar.addEventListener("input", ({ target }) => {
    pause();
    follow(target);
  });
  playButton?.addEventListener("click", () => (timer ? pause() : play()));
  find(".mllib-reset").addEventListener("click", () => {
    pause();
    if (!moved) return;
    moveTo(moved, startOf(moved));
    follow(moved);
  });
  bar.disabled = false;
}

document.querySelectorAll(".mllib-web").forEach(bringToLife);
