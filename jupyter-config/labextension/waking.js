// "Wake this": the browser's half. The kernel's half is mllib_course/live/waking.py.
//
// Only a click on the button made here runs any code. It is no command, so no link in a file can give it.

import { showWhole } from "./places.js";
import { queue } from "./queue.js";
import { freeze, isOurs, replaceOutputs } from "./stills.js";

const OFFER = "This is a still. Waking it runs this notebook's code.";
const IN_KERNEL = '__import__("importlib").import_module("mllib_course.live.waking")';

// A reason for not waking, in words for the reader.
class CannotWake extends Error {}

function button(label, onclick) {
  const className = "jp-mod-styled jp-mod-accept";
  return Object.assign(document.createElement("button"), { className, textContent: label, onclick });
}

function bar(...parts) {
  const element = Object.assign(document.createElement("div"), { className: "mllib-notice mathjax_ignore" });
  element.append(...parts);
  return element;
}

// The bar above a still, where `output` is the still's element.
export function notice(output, notebooks, services) {
  const words = Object.assign(document.createElement("span"), { textContent: OFFER, ariaLive: "polite" });
  const start = button("▶ Wake this", async () => {
    const panel = notebooks.find((each) => each.node.contains(output));
    const cell = panel?.content.widgets.find((each) => each.node.contains(output));
    if (!cell) {
      words.textContent = "This is a copy of a still. Wake it in its notebook.";
      return;
    }
    const skip = button("Skip that cell", () => panel.sessionContext.session?.kernel?.interrupt());
    const report = (text, canSkip = false) => {
      words.textContent = text;
      if (canSkip) words.after(skip);
      else skip.remove();
    };
    start.disabled = true;
    report("Waking…");
    try {
      await inTurn(panel.context, () => wake(panel, cell, services, report));
    } catch (error) {
      report(error instanceof CannotWake ? error.message : `This could not be woken (${error.message}). Try again.`);
      if (error.broken) words.after(showCell(panel, error.broken, { once: true }));
    }
    start.disabled = false;
  });
  return bar(start, words);
}

// A second wake waits for the first, so that no cell is run twice.
const queues = new WeakMap();
function inTurn(context, job) {
  if (!queues.has(context)) queues.set(context, queue());
  return queues.get(context)(job);
}

async function wake(panel, target, services, report) {
  const kernel = await runningKernel(panel, services);
  const cells = panel.content.widgets.filter((cell) => cell.model.type === "code");
  // Runs a job, and if it takes long says why, with a button that interrupts the kernel.
  const patiently = async (why, job) => {
    const slow = setTimeout(() => report(`Waking… ${why}`, true), 5000);
    try {
      return await job();
    } finally {
      clearTimeout(slow);
      report("Waking…");
    }
  };

  const sent = { cell: target.model.id, cells: cells.map((cell) => [cell.model.id, source(cell)]) };
  const askWhatToRun = () => ask(kernel, "list_cells_to_run", sent);
  const running = cells.find((cell) => cell.model.executionState === "running");
  const [list] = await (running ? patiently(`${named(running)} is still running.`, askWhatToRun) : askWhatToRun());
  const toRun = cells.filter((cell) => list.data["application/json"].cells.includes(cell.model.id));

  const broken = [];
  for (const cell of toRun) {
    freeze(cell.model); // running it closes any picture that it had
    const metadata = { cellId: cell.model.id, mllib: { pictures: "off" } };
    const run = () => execute(kernel, source(cell), metadata);
    const { error } = await patiently(`${named(cell)} is still running.`, run);
    if (error) broken.push({ cell, error });
  }

  const saved = target.model.outputs.toJSON();
  const settings = saved.filter(isOurs).map((output) => output.metadata.mllib_settings ?? {});
  const live = (await ask(kernel, "show_pictures", { cell: target.model.id, settings })).filter(isOurs);
  if (!live.length) {
    const why = broken.length ? describe(broken) : "Its cell no longer makes a picture.";
    throw Object.assign(new CannotWake(`This could not be woken. ${why}`), { broken: broken[0]?.cell });
  }
  show(target, saved, live);
  if (broken.length) mention(panel, target, broken);
  showWhole(panel.content, target);
}

async function runningKernel({ sessionContext, context }, services) {
  try {
    await services.contents.get(context.path, { content: false });
  } catch (error) {
    if (error.response?.status === 403) throw new CannotWake("Jupyter wants you to log in again, in a new tab.");
    // Any other answer, such as that the file has been moved, shows that Jupyter is there.
    if (!error.response) throw new CannotWake("Jupyter is not running. Start it again, and then press this button.");
  }
  await services.sessions.refreshRunning(); // which finds out if an old session has gone
  await sessionContext.ready;
  let kernel = sessionContext.session?.kernel;
  if (!kernel || kernel.isDisposed || kernel.status === "dead") {
    await services.kernelspecs.ready;
    const { kernelspecs, default: usual } = services.kernelspecs.specs;
    const wanted = context.model.defaultKernelName;
    kernel = await sessionContext.changeKernel({ name: wanted in kernelspecs ? wanted : usual });
  } else if (kernel.connectionStatus === "disconnected") {
    await kernel.reconnect();
  }
  if (!kernel) throw new CannotWake("No kernel could be started. Run `mllib doctor` to see why.");
  await kernel.info;
  return kernel;
}

// Runs code without showing its outputs. An error in it does not cancel what is queued behind.
async function execute(kernel, code, metadata) {
  const content = { code, store_history: false, stop_on_error: false, allow_stdin: false };
  const future = kernel.requestExecute(content, true, metadata);
  const outputs = [];
  future.onIOPub = ({ header, content: { data, metadata } }) => {
    if (header.msg_type === "display_data") outputs.push({ output_type: "display_data", data, metadata });
  };
  const { status, ename = "an interruption", evalue = "" } = (await future.done).content;
  return { outputs, error: status === "ok" ? null : { name: ename, message: evalue } };
}

async function ask(kernel, name, options) {
  const { outputs, error } = await execute(kernel, `${IN_KERNEL}.${name}()`, { mllib: options });
  if (error) throw new CannotWake(`This could not be woken. The kernel said: ${error.name}: ${error.message}`);
  return outputs;
}

function show(cell, saved, live) {
  // A widget is drawn only in a trusted cell, so what an untrusted file brought must not stay active.
  const kept = saved.filter((output) => output.metadata?.mllib !== "wake");
  const others = cell.model.trusted ? kept : kept.map(withoutActiveContent);
  const waiting = [...live];
  const outputs = others.map((output) => (isOurs(output) ? waiting.shift() : output)).filter(Boolean);

  // The cell keeps its height while the widget is drawn, so that the page stays where it is.
  const { node } = cell.outputArea;
  node.style.minHeight = `${node.offsetHeight}px`;
  setTimeout(() => (node.style.minHeight = ""), 2000);
  cell.model.outputs.clear();
  cell.model.trusted = true;
  replaceOutputs(cell.model, [...outputs, ...waiting]);
}

function withoutActiveContent(output) {
  if (!output.data) return output;
  const passive = Object.entries(output.data).filter(([type]) => ["text/plain", "image/png"].includes(type));
  return { ...output, data: Object.fromEntries(passive) };
}

// A line above the woken picture, until it is dismissed or the cell's outputs change.
function mention(panel, target, broken) {
  const words = Object.assign(document.createElement("span"), { role: "alert" });
  words.textContent = `This is live, but not every cell ran. ${describe(broken)}`;
  const dismiss = () => {
    line.remove();
    target.model.outputs.changed.disconnect(dismiss);
  };
  const line = bar(words, showCell(panel, broken[0].cell), button("Dismiss", dismiss));
  line.style.marginLeft = "calc(var(--jp-cell-prompt-width) + var(--jp-cell-collapser-width))";
  target.outputArea.node.parentElement.before(line);
  target.model.outputs.changed.connect(dismiss);
}

function showCell({ content: notebook }, cell, { once = false } = {}) {
  const link = button("Show that cell", () => {
    notebook.activeCellIndex = notebook.widgets.indexOf(cell);
    notebook.scrollToCell(cell, "center");
    if (once) link.remove();
  });
  return link;
}

function describe([{ cell, error }, ...later]) {
  const message = error.message.replace(/\(\d+\.py, (line \d+)\)$/, "in $1"); // the cell's made-up file name
  const what = message ? `${error.name}: ${shortened(message, 120)}` : error.name;
  const more = later.length === 1 ? "So did one later cell." : `So did ${later.length} later cells.`;
  return `${named(cell)} failed (${what}). ${later.length ? more : ""}`.trim();
}

const source = (cell) => cell.model.sharedModel.getSource();
const named = (cell) => `The cell that begins “${shortened(source(cell).trim().split("\n")[0], 50)}”`;
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
