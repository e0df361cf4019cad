// What an explorer's controls gain beyond ipywidgets: colours, typed values, folding, and telling the
// kernel which one the reader has reached. They are drawn separately, so this listens on their root.

const DWELL = 60; // milliseconds for which a pointer rests on a control, if it is not just passing

function colourControls(el, model) {
  const rules = model.get("controls").flatMap(({ id, colour }) => [
    `.mllib-id-${id} { --mllib-colour: ${colour}; }`,
    `${DARK} .mllib-id-${id} { --mllib-colour: ${themed(colour, true)}; }`,
  ]);
  el.appendChild(document.createElement("style")).textContent = rules.join("\n");
}

function followControls(root, model, signal) {
  const on = (type, listener) => root.addEventListener(type, listener, { signal, capture: true });
  const controlAt = (node) => model.get("controls").find(({ id }) => node.closest(`.mllib-id-${id}`));

  const reach = (node) => {
    const name = controlAt(node)?.name;
    if (name) model.send({ kind: "reached", name });
    else if (node.closest(".widget-play")) model.send({ kind: "reached play" });
  };
  let [hovered, dwelling] = [null, null];
  on("pointerover", ({ target }) => {
    const control = target.closest(".mllib-controls > *, .widget-play");
    if (control === hovered) return;
    hovered = control;
    clearTimeout(dwelling);
    if (control) dwelling = setTimeout(reach, DWELL, control);
  });
  on("pointerleave", ({ target }) => {
    if (target !== root) return;
    hovered = null;
    clearTimeout(dwelling);
  });
  for (const type of ["pointerdown", "focusin"]) on(type, ({ target }) => reach(target));
  // A cell may have run since the focus came, and ended the recording.
  on("keydown", ({ target, repeat }) => repeat || reach(target));

  on("keyup", ({ key }) => key === "Tab" && root.scrollIntoView({ block: "nearest" }));

  on("click", ({ target }) => {
    const more = target.closest(".mllib-more");
    if (more) more.ariaExpanded = root.classList.toggle("mllib-unfolded");
  });

  // ipywidgets reads what is typed beside an even slider, but not beside one that has a list of stops.
  const listedAt = (node) => node.matches(".mllib-typed .widget-readout") && controlAt(node);
  let untouched = "";
  on("focusin", ({ target }) => {
    if (!listedAt(target)) return;
    untouched = target.textContent;
    getSelection().selectAllChildren(target);
  });
  on("keydown", (event) => {
    if (!listedAt(event.target) || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape") event.target.textContent = untouched;
    event.target.parentElement.querySelector(HANDLE).focus();
  });
  on("focusout", ({ target }) => {
    const [control, text] = [listedAt(target), target.textContent];
    if (!control || text === untouched) return;
    target.textContent = untouched; // until the slider has really moved
    model.send({ kind: "typed", name: control.name, text });
  });
}
