// A browser never frees a module, and anywidget makes one for each widget. So that one is only this,
// and the widget's real script is loaded once for the page.
const modules = (globalThis.mllibModules ??= new Map());

async function widget(model) {
  const script = model.get("script");
  if (!modules.has(script)) {
    modules.set(script, import(URL.createObjectURL(new Blob([script], { type: "text/javascript" }))));
  }
  return (await modules.get(script)).default;
}

export default {
  // This must not wait: if it takes two seconds, anywidget drops all of the widget's messages for ever.
  initialize(context) {
    const started = widget(context.model).then((real) => real.initialize(context));
    return async () => (await started)();
  },
  render: async (context) => (await widget(context.model)).render(context),
};
