// Records each pass in its notebook as it happens. mllib_cli/passes.py reads the records.

import { queue } from "./queue.js";

const KEY = "mllib_passes";
const SETTLING = 500; // milliseconds without a new pass, so that a Run All saves once

// Of two saves that overlap, JupyterLab takes the first for a stranger's, and asks which to keep.
function saveInTurn(context) {
  const save = context.save.bind(context);
  const inTurn = queue();
  context.save = (...options) => inTurn(() => save(...options));
}

export function record(context, documents) {
  const { model, sessionContext } = context;
  saveInTurn(context);
  let saving = null;
  const save = () => {
    const mayWrite = documents?.autosave && !context.isDisposed && context.contentsModel?.writable;
    if (mayWrite) context.save().catch(() => {}); // JupyterLab has already told the reader why
  };
  sessionContext.iopubMessage.connect((_, { header, content }) => {
    const { exercise, verdict, answer } = (header.msg_type === "display_data" && content.metadata?.mllib) || {};
    if (!answer) return;
    const { [exercise]: recorded, ...others } = model.getMetadata(KEY) ?? {};
    const isRecorded = String(recorded) === String(answer);
    // The same text fails after all if, say, a constant that it reads has been changed.
    if (verdict === "Right" && !isRecorded) model.setMetadata(KEY, { ...others, [exercise]: answer });
    else if (verdict !== "Right" && isRecorded) model.setMetadata(KEY, others);
    else return;
    clearTimeout(saving);
    saving = setTimeout(save, SETTLING);
  });
}
