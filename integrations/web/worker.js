// Plays one scene away from the page's thread, so that no scene can freeze the tab. It answers each message once.
import { orbitOf, overdraw, viewOf, viewProjection } from "./camera.js";
import { Wick } from "./wick.js";

const MOST_MEMORY = 192 << 20;
const MOST_PARTICLES = 150000;
const MOST_OVERDRAW = 400;
const MANY_PARTICLES = 25000; // a scene that has more at any time is thinned

/** @type {{scene: import("./wick.js").Scene, effect: import("./wick.js").Effect, batcher: import("./wick.js").Batcher}} */
let playing;
let time = 0;
let takes = 0;
const sentTextures = new Set();

/**
 * Without its fire, a scene plays quickly enough to be counted.
 * @param {import("./wick.js").Scene} scene
 */
function isCrowded(scene) {
  const effect = scene.play({ maxMemory: MOST_MEMORY });
  try {
    for (let left = Math.min(scene.facts.frames / scene.facts.fps, 10); left > 0; left -= 0.25) {
      effect.step(0.25);
      if (effect.stats().particles > MANY_PARTICLES) return true;
    }
    return false;
  } finally {
    effect.destroy();
  }
}

export const requests = {
  /** @param {{module: WebAssembly.Module, yaml: string, milliseconds: number, step: number}} given */
  async load({ module, yaml, milliseconds, step }) {
    const wick = await Wick.load(module);
    const written = wick.read(yaml);
    const thinned = !written.facts.hasFire && isCrowded(written);
    const scene = wick.read(yaml, { settings: thinned ? { preview: true } : {}, milliseconds, step });
    playing = { scene, effect: scene.play({ maxMemory: MOST_MEMORY }), batcher: scene.batcher({ solids: true }) };
    playing.effect.step(0);
    const voxel = scene.keys().filter((key) => key.path === "fire.voxel_size" && scene.facts.hasFire);
    return { keys: written.keys(), orbit: orbitOf(playing.effect.shot()), thinned, voxelSizes: voxel.map((key) => key.numbers[0]) };
  },

  /** @param {{key: string, numbers: number[]}} given */
  set({ key, numbers }) {
    playing.effect.set(key, ...numbers);
  },

  restart() {
    playing.effect.restart(++takes);
    time = 0;
  },

  /** @param {{seconds: number, orbit: import("./camera.js").Orbit, pixels: number[]}} given */
  frame({ seconds, orbit, pixels }) {
    const { scene, effect, batcher } = playing;
    if (effect.stats().finished || (scene.facts.ends && time > scene.facts.frames / scene.facts.fps)) requests.restart();
    effect.step(seconds);
    time += seconds;
    const stats = effect.stats();
    if (stats.particles > MOST_PARTICLES) throw new Error(`The scene has over ${MOST_PARTICLES} particles, too many for this page.`);
    const view = viewOf(orbit, pixels);
    const matrix = viewProjection(view, orbit.distance);
    const drawing = batcher.fill([effect], view);
    if (overdraw(drawing, matrix) > MOST_OVERDRAW) throw new Error("The scene covers the picture too many times over for this page.");
    const batches = drawing.batches.map((batch) => {
      const known = batch.texture.id >= 0 && sentTextures.has(batch.texture.id);
      sentTextures.add(batch.texture.id);
      const texture = { ...batch.texture, texels: batch.texture.texels.slice(0, known ? 0 : undefined) };
      return { ...batch, toVoxels: batch.toVoxels.slice(), texture };
    });
    return { vertices: drawing.vertices.slice(), indices: drawing.indices.slice(), batches, matrix, pixels, time, stats };
  },
};

/** @param {MessageEvent<{request: keyof typeof requests, given: any}>} event */
onmessage = async ({ data }) => {
  try {
    postMessage({ answer: await requests[data.request](data.given) });
  } catch (error) {
    postMessage({ problem: error instanceof Error ? error.message : String(error) });
  }
};
