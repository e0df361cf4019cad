// The contents page, which mllib_cli/contents.py writes: its look, and keeping it up to date while open.

const [CONTENTS, CONTENTS_CELL] = ["contents.ipynb", "mllib-contents"];

// The selectors are long enough to outweigh JupyterLab's own.
const STYLES = `
.jp-Cell:has(.mllib-gallery) :is(.jp-InputPrompt, .jp-Collapser, .jp-cell-toolbar) { display: none; }
.jp-Notebook .jp-Cell:has(.mllib-gallery),
.jp-Notebook .jp-Cell:has(.mllib-gallery) .jp-MarkdownOutput { border-color: transparent !important; box-shadow: none !important; }
.jp-RenderedHTMLCommon:has(.mllib-gallery) { max-width: 1200px; margin: 0 auto; padding: 0 20px 20px; }
.jp-RenderedHTMLCommon:has(.mllib-gallery) > h1 { margin: 0.1em 0 0.4em; }
.jp-RenderedHTMLCommon:has(.mllib-gallery) > p { margin-bottom: 0.2em; }
.jp-RenderedHTMLCommon:has(.mllib-gallery) > h2 { margin: 1.1em 0 0.15em; font-size: var(--jp-content-font-size3); }
.jp-RenderedHTMLCommon:has(.mllib-gallery) > table { margin: 1em 0; }

.jp-RenderedHTMLCommon .mllib-gallery p { margin: 0; color: var(--jp-ui-font-color2); font-size: 0.9em; }
.jp-RenderedHTMLCommon .mllib-gallery ul {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(max(160px, 17%), 1fr));
  gap: 14px;
  margin: 10px 0 0;
  padding: 0;
  list-style: none;
}

.jp-RenderedHTMLCommon .mllib-gallery li a {
  display: flex;
  flex-direction: column;
  box-sizing: border-box;
  height: 100%;
  overflow: hidden;
  border: 1px solid var(--jp-border-color2);
  border-radius: 8px;
  color: var(--jp-content-font-color0);
  background: var(--jp-layout-color1);
  line-height: 1.3;
  text-decoration: none;
  transition: border-color 0.15s, box-shadow 0.15s;
}
.jp-RenderedHTMLCommon .mllib-gallery li a:is(:hover, :focus-visible) {
  border-color: var(--jp-brand-color1);
  box-shadow: 0 0 0 1px var(--jp-brand-color1), 0 4px 14px rgb(0 0 0 / 15%);
  outline: 2px solid transparent; /* which a high-contrast mode shows */
}

/* The space is kept before the image has loaded, so that no card moves from under the pointer. */
.jp-RenderedHTMLCommon .mllib-gallery img {
  width: 100%;
  height: auto;
  aspect-ratio: 3 / 2;
  margin: 0;
  background: none;
}
[data-jp-theme-light="false"] .mllib-gallery img { filter: invert(0.933) hue-rotate(180deg); }

.mllib-gallery :is(b, span, small) { padding: 0 10px; }
.mllib-gallery b { padding-top: 8px; border-top: 1px solid var(--jp-border-color2); font-size: 0.95em; font-weight: 600; }
.mllib-gallery span { flex: 1; margin-top: 2px; color: var(--jp-content-font-color1); font-size: 0.9em; }
.mllib-gallery small { margin: 5px 0 8px; color: var(--jp-ui-font-color2); font-size: 0.8em; }
`;

export function addStyles() {
  document.head.appendChild(document.createElement("style")).textContent = STYLES;
}

// A double click on a card would otherwise turn the whole page into its HTML.
export async function keepRendered({ context, content: notebook }) {
  const keep = () => {
    const ours = notebook.widgets.find((cell) => cell.model.id === CONTENTS_CELL);
    if (ours) ours.showEditorForReadOnly = false;
  };
  await context.ready;
  keep();
  context.fileChanged.connect(keep);
}

// JupyterLab keeps every version that it has loaded, thumbnails and all, so a hidden page waits until it
// is shown. One with unsaved notes cannot wait, as its next save would be taken for a conflict.
export function followSaves(context, notebooks, files) {
  context.saveState.connect((_, state) => {
    const path = context.path.replace(/[^/:]*$/, CONTENTS);
    const panel = notebooks.find((each) => each.context.path === path);
    if (state !== "completed" || !panel?.context.isReady || panel.context === context) return;
    if (panel.isVisible || panel.context.model.dirty) reload(panel.context, files);
    else reloadWhenShown(panel, notebooks, files);
  });
}

const waiting = new WeakSet();

function reloadWhenShown(panel, notebooks, files) {
  if (waiting.has(panel)) return;
  waiting.add(panel);
  const onChange = (_, current) => {
    if (current !== panel && !panel.isDisposed) return;
    notebooks.currentChanged.disconnect(onChange);
    waiting.delete(panel);
    if (!panel.isDisposed) reload(panel.context, files);
  };
  notebooks.currentChanged.connect(onChange);
}

async function reload(page, files) {
  const ours = [...page.model.cells].find((cell) => cell.id === CONTENTS_CELL);
  if (!ours) return;
  const { content } = await files.get(page.path, { content: true });
  const saved = content.cells.find((cell) => cell.id === CONTENTS_CELL);
  const text = saved && [saved.source].flat().join("");
  if (!text || text === ours.sharedModel.getSource()) return;
  // Only a reload tells JupyterLab that it has the file's latest version. Unsaved notes go back after it.
  const hasNotes = page.model.dirty;
  ours.sharedModel.setSource(text);
  const withNotes = hasNotes ? page.model.toJSON() : null;
  await page.revert();
  if (withNotes) page.model.fromJSON(withNotes);
}
