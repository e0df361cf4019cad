// JupyterLab unfolds a folded cell only for a click. This lets Tab stop at it, and Enter or Space unfold it.

const FOLDED = ".jp-InputPlaceholder .jp-Placeholder-content";

export function reachByKeyboard(notebook) {
  // Cells are drawn and folded at any time, so they are looked for at the last moment.
  const beforeTab = ({ key }) => {
    if (key !== "Tab") return;
    for (const folded of notebook.node.querySelectorAll(FOLDED)) {
      Object.assign(folded, { tabIndex: 0, role: "button", ariaExpanded: "false", onkeydown: unfold });
    }
  };
  document.addEventListener("keydown", beforeTab, true);
  notebook.disposed.connect(() => document.removeEventListener("keydown", beforeTab, true));
}

function unfold(event) {
  if (!["Enter", " "].includes(event.key) || event.shiftKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  const cell = event.target.closest(".jp-Cell");
  event.target.click();
  cell.focus();
}
