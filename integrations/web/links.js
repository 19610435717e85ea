// A scene in a link's fragment, deflated. What comes from one is untrusted.

export const LONGEST_SCENE = 65536; // bytes

/** @param {BlobPart} bytes @param {GenericTransformStream} codec */
async function transformed(bytes, codec) {
  const reader = /** @type {ReadableStream} */ (new Response(bytes).body).pipeThrough(codec).getReader();
  /** @type {number[]} */
  const all = [];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    if (all.length + part.value.length > LONGEST_SCENE) {
      await reader.cancel();
      throw new RangeError(`The scene is longer than the limit of ${LONGEST_SCENE} bytes.`);
    }
    for (const byte of part.value) all.push(byte);
  }
  return Uint8Array.from(all);
}

/** @param {string} yaml */
export async function fragmentOf(yaml) {
  const bytes = await transformed(yaml, new CompressionStream("deflate"));
  const packed = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#scene=${packed.replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "")}`;
}

/** @param {string} packed What follows "scene=". */
export async function sceneOf(packed) {
  try {
    const letters = atob(packed.slice(0, 2 * LONGEST_SCENE).replace(/-/g, "+").replace(/_/g, "/"));
    const bytes = Uint8Array.from(letters, (letter) => letter.charCodeAt(0));
    return new TextDecoder().decode(await transformed(bytes, new DecompressionStream("deflate")));
  } catch (error) {
    throw error instanceof RangeError ? error : new Error("The link is damaged; it may have been cut short.");
  }
}
