// Where a lesson opens: at the cell that a link names, or else where its reader left off.
// Nothing here runs code or changes a notebook.

import { queue } from "./queue.js";

// Jupyter keeps a workspace on the server, so the places outlast the browser's tab and the server's port.
const WORKSPACE = "mllib-places";
const PAUSE = 400; // milliseconds without scrolling before a place is stored
const STEADY = 120; // frames for which a cell must stay put before the page is taken to have settled
const MARGIN = 8; // pixels
const FOOT = 70; // pixels under a still's picture, which matter less than the lines above it
const READER_ACTS = ["wheel", "pointerdown", "keydown"];

const nextFrame = () => new Promise(requestAnimationFrame);
const inTurn = queue();
const holds = new WeakMap(); // by notebook: an AbortController for the cell that is being held in place

export async function follow(panel, app) {
  const { context, content: notebook } = panel;
  const isLesson = () => Boolean(context.model.getMetadata("mllib"));
  const cellWithId = (id) => notebook.widgets.find((cell) => cell.model.id === id);
  const key = () => `${app.paths?.directories.serverRoot}/${context.path}`;
  let wasLinkedTo = false;
  panel.disposed.connect(() => takeOver(notebook));

  const setFragment = panel.setFragment.bind(panel);
  panel.setFragment = async (fragment) => {
    wasLinkedTo = true;
    await context.ready;
    const cell = cellWithId(fragment.match(/^#cell-id=(.+)/)?.[1] ?? null);
    if (cell) goTo(notebook, cell, () => topBelowItsIntroduction(notebook, cell));
    else setFragment(fragment);
  };

  await context.ready;
  if (!isLesson()) return;
  const { workspaces } = app.serviceManager;
  const { data: places } = await workspaces.fetch(WORKSPACE);
  const place = places[key()];
  const cell = place && cellWithId(place.cell);
  if (cell && !wasLinkedTo) goTo(notebook, cell, () => place.top);

  let pause = null;
  notebook.outerNode.addEventListener("scroll", () => {
    clearTimeout(pause);
    pause = setTimeout(() => notebook.isVisible && store(workspaces, key(), placeIn(notebook)), PAUSE);
  });
}

// The first cell in view, and how far its top is below the top of the view.
function placeIn(notebook) {
  const isInView = (cell) => cell.node.offsetHeight > 0 && topOf(notebook, cell) + cell.node.offsetHeight > 0;
  const cell = notebook.widgets.find(isInView);
  return cell && { cell: cell.model.id, top: topOf(notebook, cell) };
}

function store(workspaces, key, place) {
  if (!place) return;
  inTurn(async () => {
    const { data, metadata } = await workspaces.fetch(WORKSPACE);
    await workspaces.save(WORKSPACE, { data: { ...data, [key]: place }, metadata });
  }).catch(console.warn); // such as when Jupyter has stopped, which JupyterLab reports itself
}

// Scrolls just enough to bring all of a cell's output into view, as it grows.
export function showWhole(notebook, cell) {
  const top = topOf(notebook, cell);
  const isInView = top < notebook.outerNode.clientHeight && top + cell.node.offsetHeight > 0;
  if (!isInView) return; // the reader has moved on
  if (isFullyWindowed(notebook) && top > spareRoom(notebook, cell)) {
    notebook.scrollToItem(notebook.widgets.indexOf(cell), "start", 0).catch(() => {});
  }
  const wanted = () => Math.max(Math.min(top, spareRoom(notebook, cell)), -codeHeight(cell));
  hold(notebook, cell, wanted, takeOver(notebook));
}

// All of the cell but its foot is in view, with as much of the cell above as there is room for.
function topBelowItsIntroduction(notebook, cell) {
  const above = notebook.widgets[notebook.widgets.indexOf(cell) - 1]?.node.offsetHeight ?? 0;
  return Math.max(Math.min(above + MARGIN, spareRoom(notebook, cell) + FOOT), -codeHeight(cell));
}

const topOf = (notebook, cell) => cell.node.getBoundingClientRect().top - notebook.outerNode.getBoundingClientRect().top;
const spareRoom = (notebook, cell) => notebook.outerNode.clientHeight - cell.node.offsetHeight - MARGIN;
const isDrawnFromTheTop = (notebook) => ["contentVisibility", "defer"].includes(notebook.notebookConfig.windowingMode);
const isFullyWindowed = (notebook) => notebook.notebookConfig.windowingMode === "full";
const codeHeight = (cell) => cell.inputArea?.node.offsetHeight ?? 0;

async function goTo(notebook, cell, wantedTop) {
  const signal = takeOver(notebook);
  const index = notebook.widgets.indexOf(cell);
  // JupyterLab draws the cells in its idle moments, of which a slow computer has few.
  while (cell.isPlaceholder() && notebook._runOnIdleTime && isDrawnFromTheTop(notebook)) {
    await untilShown(notebook);
    if (signal.aborted) return;
    await notebook._runOnIdleTime(100);
    await nextFrame();
  }
  await untilShown(notebook);
  if (signal.aborted) return;
  notebook.mode = "command";
  notebook.deselectAll();
  notebook.activeCellIndex = index;
  await notebook.scrollToItem(index, "start").catch(() => {}); // another scroll has taken its place
  hold(notebook, cell, wantedTop, signal);
}

// A tab that is behind another cannot scroll.
async function untilShown(notebook) {
  while (!notebook.isVisible && !notebook.isDisposed) await new Promise((resolve) => setTimeout(resolve, 50));
}

// Ends any hold on the notebook, and gives the signal that will end the next.
function takeOver(notebook) {
  holds.get(notebook)?.abort();
  holds.set(notebook, new AbortController());
  return holds.get(notebook).signal;
}

// Cells, formulas and images change height as they are drawn, which would carry the cell out of view.
// So it is held in place until they have settled, or the reader does anything.
async function hold(notebook, cell, wantedTop, signal) {
  // With full windowing, JupyterLab holds the cell in place itself, and the two would fight.
  if (signal.aborted || isFullyWindowed(notebook)) return;
  const release = () => notebook.isVisible && takeOver(notebook);
  for (const act of READER_ACTS) document.addEventListener(act, release, { capture: true, passive: true, signal });
  const { outerNode, activeCell } = notebook;
  for (let steady = 0; steady < STEADY && notebook.activeCell === activeCell; steady++) {
    const before = outerNode.scrollTop;
    outerNode.scrollTop += Math.trunc(topOf(notebook, cell) - wantedTop());
    if (outerNode.scrollTop !== before) steady = 0;
    await nextFrame();
    await untilShown(notebook);
    if (signal.aborted) return;
  }
  takeOver(notebook);
}
