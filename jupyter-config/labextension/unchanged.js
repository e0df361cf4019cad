// JupyterLab notes a kernel's details in the notebook as the kernel starts, and counts that as an edit.
// So a notebook that had only been opened would ask to be saved. The details still go into the next save.

export function ignoreKernelDetails(model) {
  const setMetadata = model.setMetadata.bind(model);
  model.setMetadata = (key, value) => {
    const isSameKernel = key === "kernelspec" && value?.name === model.getMetadata(key)?.name;
    const staysClean = !model.dirty && (isSameKernel || key === "language_info");
    setMetadata(key, value);
    if (staysClean) model.dirty = false;
  };
}
