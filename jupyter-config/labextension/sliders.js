// ipywidgets gives a slider no name for a screen reader. This names a learner's own as the focus reaches it.

export function nameOnFocus() {
  document.addEventListener("focusin", ({ target }) => {
    if (!target.matches?.(".widget-slider .noUi-handle")) return;
    target.ariaLabel = target.closest(".widget-slider").querySelector(".widget-label").textContent;
  });
}
