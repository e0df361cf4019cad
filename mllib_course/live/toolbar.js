// The buttons under a picture: full screen, saving it, and copying its settings.

function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

// Returns a function that takes the kernel's messages.
function addToolbar(el, model) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const toolbar = el.appendChild(make("div", { className: "mllib-toolbar", role: "group", ariaLabel: "Picture" }));
  const remark = toolbar.appendChild(make("span", { ariaLive: "polite" }));
  const add = (textContent, title, onclick) => toolbar.appendChild(make("button", { textContent, title, onclick }));

  if (document.fullscreenEnabled) {
    add("Full screen", "Fill the screen, or leave it again", () => {
      if (document.fullscreenElement) document.exitFullscreen();
      else el.closest(".mllib-explorer").requestFullscreen();
    });
  }

  const asked = new Set(); // another view of this picture must not download it too
  for (const format of ["png", "svg"]) {
    add(`Save ${format.toUpperCase()}`, "Download the picture as it is now", () => {
      const request = Math.random();
      asked.add(request);
      remark.textContent = "Waiting for Python to save it…";
      model.send({ kind: "save", format, request });
    });
  }

  add("Copy settings", "Copy a line of code that makes this picture as it is now", async () => {
    const line = `${model.get("expression")}.at(${model.get("frame").arguments})`;
    remark.replaceChildren(make("code", { textContent: line }));
    try {
      await navigator.clipboard.writeText(line);
      remark.prepend("Copied: ");
    } catch {
      remark.prepend("Copy this: "); // the browser keeps the clipboard from this page
      getSelection().selectAllChildren(remark.lastChild);
    }
  });

  return ({ kind, request, format, problem }, buffers) => {
    if (kind !== "saved" || !asked.delete(request)) return;
    remark.textContent = problem;
    if (!problem) download(`picture.${format}`, buffers[0]);
  };
}
