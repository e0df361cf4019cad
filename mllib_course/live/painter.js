// Carries out the commands from recorder.py on a canvas.

// Verdana has nearly the same widths as DejaVu Sans, with which matplotlib laid out the text.
const FONTS = '"DejaVu Sans", Verdana, sans-serif';

// In a dark theme, light and dark change places and hues stay. figures.js does the same to stills.
const TURN = "invert(0.933) hue-rotate(180deg)";
const turned = new Map();

function themed(colour, dark) {
  if (!colour || !dark) return colour;
  if (!turned.has(colour)) {
    // TURN, worked out here: as a filter it would cost more than the rest of a frame.
    const [r, g, b, a] = colour.match(/\w\w/g).map((hex) => parseInt(hex, 16));
    const grey = 0.213 * r + 0.715 * g + 0.072 * b;
    const parts = [r, g, b].map((part) => Math.round(238 - 0.866 * (2 * grey - part)));
    turned.set(colour, `rgb(${parts.join(" ")} / ${a / 255})`);
  }
  return turned.get(colour);
}

function decode({ commands = "[]", data }, dark) {
  // A copy, because typed arrays need aligned offsets and a message buffer may have any.
  const bytes = data?.buffer.slice(data.byteOffset, data.byteOffset + data.byteLength);
  const numbers = ([offset, count]) => new Float32Array(bytes, offset, count);
  return JSON.parse(commands).map((command) => ({
    ...command,
    fill: themed(command.fill, dark),
    stroke: themed(command.stroke, dark),
    path: command.points && outline(command.moves, numbers(command.points)),
    at: command.at && numbers(command.at),
    image: command.box && image(bytes, command.pixels, command.box[2], command.box[3], dark),
  }));
}

function outline(moves, xy) {
  const path = new Path2D();
  for (let k = 0; k < moves.length; k++) {
    const i = 2 * k;
    if (moves[k] === "M") path.moveTo(xy[i], xy[i + 1]);
    else if (moves[k] === "L") path.lineTo(xy[i], xy[i + 1]);
    else if (moves[k] === "Z") path.closePath();
    else if (moves[k] === "Q") {
      path.quadraticCurveTo(...xy.subarray(i, i + 4));
      k += 1; // a curve's control points each have a letter too
    } else {
      path.bezierCurveTo(...xy.subarray(i, i + 6));
      k += 2;
    }
  }
  return path;
}

function image(bytes, offset, width, height, dark) {
  const pixels = new ImageData(new Uint8ClampedArray(bytes, offset, 4 * width * height), width);
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  if (!dark) return canvas;
  const turning = Object.assign(new OffscreenCanvas(width, height).getContext("2d"), { filter: TURN });
  turning.drawImage(canvas, 0, 0);
  return turning.canvas;
}

function paintShape(context, { path, at = [0, 0], fill, stroke, width, cap, join, dashes }) {
  Object.assign(context, { strokeStyle: stroke, lineWidth: width, lineCap: cap, lineJoin: join });
  context.setLineDash(dashes ?? []);
  for (let i = 0; i < at.length; i += 2) {
    context.translate(at[i] - (at[i - 2] ?? 0), at[i + 1] - (at[i - 1] ?? 0));
    if (fill) context.fill(path);
    if (stroke) context.stroke(path);
  }
}

function paintText(context, { text, origin: [x, y, degrees], room, font }) {
  context.translate(x, y);
  context.rotate((degrees * Math.PI) / 180);
  context.scale(1, -1);
  context.font = `${font} ${FONTS}`;
  context.textAlign = "center";
  context.fillText(text, room / 2, 0, room + 2);
}

function paint(context, commands, [width, height]) {
  const { canvas } = context;
  for (const command of commands) {
    context.save();
    context.setTransform(canvas.width / width, 0, 0, -canvas.height / height, 0, canvas.height);
    if (command.clip) {
      const [left, bottom, right, top] = command.clip;
      context.beginPath();
      context.rect(left, bottom, right - left, top - bottom);
      context.clip();
    }
    context.fillStyle = command.fill;
    if (command.path) paintShape(context, command);
    else if (command.image) context.drawImage(command.image, ...command.box);
    else paintText(context, command);
    context.restore();
  }
}

// Paints a frame's three layers on `canvas`, and keeps the lower two on hidden canvases.
function layeredPainter(canvas) {
  const hidden = () => document.createElement("canvas").getContext("2d", { alpha: false });
  const context = canvas.getContext("2d", { alpha: false });
  const [backdropOnly, withScenery] = [hidden(), hidden()];
  let kept = null; // the ids of the layers that are on the hidden canvases, and the theme that they are in
  let lastScenery = null;

  function keepBackdrop(backdrop, size, width, dark) {
    kept = { backdrop: backdrop.id, dark };
    canvas.style.aspectRatio = size.join(" / ");
    const height = Math.round((width * size[1]) / size[0]);
    for (const each of [context, backdropOnly]) Object.assign(each.canvas, { width, height });
    backdropOnly.fillStyle = themed("#ffffffff", dark);
    backdropOnly.fillRect(0, 0, width, height);
    paint(backdropOnly, decode(backdrop, dark), size);
  }

  function keepScenery(scenery, size, dark) {
    kept.scenery = scenery.id;
    Object.assign(withScenery.canvas, { width: canvas.width, height: canvas.height });
    withScenery.drawImage(backdropOnly.canvas, 0, 0);
    paint(withScenery, decode(scenery, dark), size);
  }

  // `size` is the figure's, and `width` is the canvas's, in the screen's own pixels.
  return ([backdrop, scenery, marks], size, width, dark) => {
    if (!kept || kept.backdrop !== backdrop.id || kept.dark !== dark || width !== canvas.width) {
      keepBackdrop(backdrop, size, width, dark);
    }
    // Scenery is worth a hidden canvas of its own only once it has stayed for a second frame.
    if (scenery.id && scenery.id === lastScenery && scenery.id !== kept.scenery) keepScenery(scenery, size, dark);
    lastScenery = scenery.id;
    const isKept = scenery.id && scenery.id === kept.scenery;
    context.drawImage((isKept ? withScenery : backdropOnly).canvas, 0, 0);
    for (const layer of isKept ? [marks] : [scenery, marks]) paint(context, decode(layer, dark), size);
  };
}

function wrapped(context, text, width) {
  const lines = [];
  for (const word of text.split(" ").filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && context.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

// A frame with its words underneath, on white, as a base-64 PNG. Stage.still has the same layout.
function paintStill(layers, { verdict, caption, footnote }, [width, height]) {
  const [SCALE, MARGIN, LINE, CAPTION_FONT] = [1.5, 11, 18, `13px ${FONTS}`];
  const newContext = (depth) => {
    const sizes = { width: Math.round(SCALE * width), height: Math.round(SCALE * depth) };
    return Object.assign(document.createElement("canvas"), sizes).getContext("2d");
  };
  const picture = newContext(height);
  for (const layer of layers) paint(picture, decode(layer, false), [width, height]);

  picture.font = CAPTION_FONT;
  const lines = [verdict, caption].flatMap((text) => wrapped(picture, text, width - 2 * MARGIN));
  const depth = height + LINE * lines.length + 32;
  const still = newContext(depth);
  still.scale(SCALE, SCALE);
  still.fillStyle = "white";
  still.fillRect(0, 0, width, depth);
  still.drawImage(picture.canvas, 0, 0, width, height);
  Object.assign(still, { font: CAPTION_FONT, fillStyle: "#24292f" });
  lines.forEach((line, k) => still.fillText(line, MARGIN, height + LINE * (k + 1)));
  Object.assign(still, { font: `11px ${FONTS}`, fillStyle: "#666" });
  still.fillText(footnote, MARGIN, depth - 12, width - 2 * MARGIN);
  return still.canvas.toDataURL("image/png").split(",")[1];
}
