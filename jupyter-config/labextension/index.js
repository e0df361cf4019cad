// The course's JupyterLab extension. It is in the form of a prebuilt one, but needs no building.
(() => {
  const here = document.currentScript.src;
  const load = (name) => import(new URL(`${name}.js`, here));
  let shared;

  // Voilà shares fewer of JupyterLab's packages, and one that it lacks gives an empty object.
  async function sharedPackage(name) {
    const [offer] = Object.values(shared[name] ?? {});
    return offer ? (await offer.get())() : {};
  }

  async function plugins() {
    const [{ IRenderMimeRegistry }, { INotebookTracker }, { IDocumentManager }] = await Promise.all(
      ["rendermime", "notebook", "docmanager"].map((name) => sharedPackage(`@jupyterlab/${name}`)),
    );
    const [figures, stills, waking, passes, comms, contents, places, unchanged, folded, sliders] = await Promise.all(
      ["figures", "stills", "waking", "passes", "comms", "contents", "places", "unchanged", "folded", "sliders"].map(load),
    );

    function activate(app, registry, notebooks, documents) {
      const offerToWake = notebooks && ((output) => waking.notice(output, notebooks, app.serviceManager));
      figures.install(registry, offerToWake);
      contents.addStyles();
      sliders.nameOnFocus();
      // This is called as a notebook is made, which is before a link asks it for a cell.
      app.docRegistry?.addWidgetExtension("Notebook", {
        createNew(panel) {
          places.follow(panel, app);
          unchanged.ignoreKernelDetails(panel.context.model);
          folded.reachByKeyboard(panel.content);
          contents.keepRendered(panel);
        },
      });
      const seen = new WeakSet(); // two views of one notebook share a context
      notebooks?.widgetAdded.connect((_, { context }) => {
        if (seen.has(context)) return;
        seen.add(context);
        comms.freeClosedWidgets(context);
        stills.keep(context);
        passes.record(context, documents);
        contents.followSaves(context, notebooks, app.serviceManager.contents);
      });
    }

    const optional = INotebookTracker && IDocumentManager ? [INotebookTracker, IDocumentManager] : [];
    return [{ id: "mllib-course:lessons", autoStart: true, requires: [IRenderMimeRegistry], optional, activate }];
  }

  (window._JUPYTERLAB ??= {})["mllib-course"] = {
    init(modules) {
      shared = modules;
    },
    async get() {
      const made = await plugins();
      return () => ({ __esModule: true, default: made });
    },
  };
})();
