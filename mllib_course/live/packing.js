// Reads what packing.py wrote. `layers` is a Map of those that have come before, and gains the new ones.
// Each frame is { at, look, caption, verdict, layers }, with its backdrop, scenery and marks in `layers`.
async function unpack(bytes, layers) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  for (const layer of header.layers) {
    const [offset, size] = layer.data;
    layers.set(layer.id, { ...layer, data: new DataView(buffer, 4 + length + offset, size) });
  }
  return header.frames.map((frame) => ({ ...frame, layers: frame.layers.map((id) => layers.get(id) ?? {}) }));
}
