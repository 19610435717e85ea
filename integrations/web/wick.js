// Wick for JavaScript, in a page, a worker or Node. A call that fails throws an Error with Wick's message.

/**
 * @typedef {object} Key A scene's key, with its value.
 * @property {string} path
 * @property {string} target What a setting names, in order to change its numbers and keep their `vary`.
 * @property {string} help
 * @property {string} unit
 * @property {string} kind "numbers", "whole numbers", "color", "flag" or "word".
 * @property {boolean} given By the scene itself.
 * @property {boolean} keyed Over time or over a life.
 * @property {boolean} mayChange By Effect.set.
 * @property {number} low
 * @property {number} high
 * @property {number[]} numbers
 *
 * @typedef {{position: number[], forward: number[], up: number[], fov: number, pixels: number[]}} View
 * @typedef {{position: number[], rotation?: number[]}} Pose
 *
 * @typedef {object} Batch One draw call, as wick_batch in <wick/batches.h>.
 * @property {string} blend "opaque", "alpha", "add" or "volume".
 * @property {number} firstIndex
 * @property {number} indexCount
 * @property {Float32Array} toVoxels
 * @property {{id: number, sides: number[], levels: number, texels: Uint16Array}} texture RGBA in half floats.
 *
 * @typedef {object} Drawing Its arrays lie in Wick's memory, and last until the next call of any function.
 * @property {Float32Array} vertices Ten floats each: a position, UVs, a colour and a softness.
 * @property {Uint32Array} indices
 * @property {Batch[]} batches
 */

const KINDS = ["numbers", "whole numbers", "color", "flag", "word"];
const BLENDS = ["opaque", "alpha", "add", "volume"];
const NOT_SUPPORTED = 58; // WASI's

/** The module's memory and calls. */
class Library {
  /** @param {WebAssembly.Module} module */
  async start(module) {
    /** @param {number} pointer @param {bigint} number */
    const give = (pointer, number) => (new DataView(this.memory()).setBigUint64(pointer, number, true), 0);
    /** @type {Record<string, Function>} */
    const known = {
      clock_time_get: (/** @type {number[]} */ ...given) => give(given[2], BigInt(Math.round(1e6 * performance.now()))),
      environ_sizes_get: (/** @type {number[]} */ ...given) => (given.forEach((at) => this.array(Int32Array, at, 1).fill(0)), 0),
      environ_get: () => 0,
    };
    /** @type {Record<string, Record<string, Function>>} */
    const imports = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      const part = (/** @type {number[]} */ ...given) => this.onPart(given, name);
      imports[from] = { ...imports[from], [name]: name.startsWith("on_") ? part : known[name] || (() => NOT_SUPPORTED) };
    }
    this.exports = (await WebAssembly.instantiate(module, imports)).exports;
    this.exports._initialize();
    return this;
  }

  constructor() {
    /** @type {any} */
    this.exports = {};
    /** @type {(given: number[], name: string) => void} */
    this.onPart = () => {};
  }

  memory() {
    return /** @type {ArrayBuffer} */ (this.exports.memory.buffer);
  }

  /**
   * @template T
   * @param {new (memory: ArrayBuffer, start: number, count: number) => T} Type
   * @param {number} pointer
   * @param {number} count
   */
  array(Type, pointer, count) {
    return new Type(this.memory(), pointer >>> 0, count);
  }

  /** @param {number} pointer */
  text(pointer) {
    const bytes = new Uint8Array(this.memory(), pointer);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /**
   * Texts and arrays are lent to the function. It has failed if it returns 0.
   * @param {string} name
   * @param {(number | boolean | string | ArrayBufferView)[]} given
   * @param {Library["onPart"]} onPart Gets the parts of its result.
   * @returns {number}
   */
  call(name, given, onPart = () => {}) {
    /** @type {number[]} */
    const lent = [];
    try {
      const plain = given.map((value) => {
        const view = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : value;
        if (typeof view !== "object") return Number(view);
        const pointer = this.exports.malloc(view.byteLength);
        if (pointer === 0) throw new Error("out of memory");
        lent.push(pointer);
        this.array(Uint8Array, pointer, view.byteLength).set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
        return pointer;
      });
      this.onPart = onPart;
      const result = this.exports[`web_${name}`](...plain);
      if (result === 0) throw new Error(this.text(this.exports.web_error()));
      return result;
    } finally {
      lent.forEach((pointer) => this.exports.free(pointer));
    }
  }

  /**
   * @param {string} name
   * @param {number} handle
   * @returns {number[]}
   */
  numbers(name, handle) {
    /** @type {number[]} */
    const all = [];
    this.call(name, [handle], ([pointer, count]) => all.push(...this.array(Float64Array, pointer, count)));
    return all;
  }
}

/** @param {string} yaml @param {Record<string, unknown>} settings */
function sceneText(yaml, settings) {
  const bytes = new TextEncoder().encode(yaml);
  const lines = Object.entries(settings).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return [bytes, bytes.length, lines.join("\n")];
}

export class Wick {
  /** @param {WebAssembly.Module} module Of wick.wasm, such as from WebAssembly.compileStreaming. */
  static async load(module) {
    return new Wick(await new Library().start(module));
  }

  /** @param {Library} library */
  constructor(library) {
    /** @private */
    this.library = library;
  }

  /** @returns {Map<string, string>} Each preset's text, by its name. */
  presets() {
    /** @type {string[]} */
    const texts = [];
    this.library.call("presets", [], ([pointer]) => texts.push(this.library.text(pointer)));
    return new Map(texts.filter((_, index) => index % 2 === 0).map((name, index) => [name, texts[2 * index + 1]]));
  }

  /** @param {"batch.vert" | "batch.frag" | "volume.frag" | "screen.vert" | "tone_map.frag"} name */
  shader(name) {
    return `#version 300 es\n${this.library.text(this.library.call("shader", [name]))}`;
  }

  /**
   * The text with the settings written into it, and its comments kept.
   * @param {string} yaml
   * @param {Record<string, unknown>} settings Such as {"fire.wind": [1, 0, 0]}.
   */
  edit(yaml, settings) {
    let edited = "";
    this.library.call("edit", sceneText(yaml, settings), ([pointer]) => (edited += this.library.text(pointer)));
    return edited;
  }

  /**
   * With `milliseconds`, the fire gets the voxels at which a `step` of so many seconds is played and drawn in that time.
   * @param {string} yaml
   * @param {{settings?: Record<string, unknown>, milliseconds?: number, step?: number}} options
   */
  read(yaml, { settings = {}, milliseconds = Infinity, step = 0 } = {}) {
    return new Scene(this.library, this.library.call("read", [...sceneText(yaml, settings), milliseconds, step]));
  }
}

export class Scene {
  /** @param {Library} library @param {number} handle */
  constructor(library, handle) {
    const [fps, frames, hasFire, ends, width, height] = library.numbers("describe", handle);
    /** @private */
    this.library = library;
    /** @private */
    this.handle = handle;
    this.facts = { fps, frames, hasFire: hasFire > 0, ends: ends > 0, width, height };
  }

  /** @returns {Key[]} */
  keys() {
    /** @type {Key[]} */
    const keys = [];
    this.library.call("keys", [this.handle], (given) => {
      const [path, target, help, unit] = given.slice(0, 4).map((pointer) => this.library.text(pointer));
      const flags = { given: given[5] > 0, keyed: given[6] > 0, mayChange: given[7] > 0 };
      const numbers = [...this.library.array(Float64Array, given[10], given[11])];
      keys.push({ path, target, help, unit, kind: KINDS[given[4]], ...flags, low: given[8], high: given[9], numbers });
    });
    return keys;
  }

  /** @param {{seed?: number, yUp?: boolean, leftHanded?: boolean, maxMemory?: number}} options */
  play({ seed = 0, yUp = false, leftHanded = false, maxMemory = 0 } = {}) {
    const axes = (yUp ? 1 : 0) + (leftHanded ? 2 : 0);
    return new Effect(this.library, this.library.call("play", [this.handle, seed, axes, maxMemory]), this.facts);
  }

  /** @param {{solids?: boolean}} options */
  batcher({ solids = false } = {}) {
    return new Batcher(this.library, this.library.call("batcher", [this.handle, solids]));
  }

  /** After its effects and batchers. */
  destroy() {
    this.library.call("destroy", [this.handle, 0, 0]);
    this.handle = 0;
  }
}

export class Effect {
  /** @param {Library} library @param {number} handle @param {{width: number, height: number}} size */
  constructor(library, handle, size) {
    /** @private */
    this.library = library;
    /** @private */
    this.size = size;
    this.handle = handle;
  }

  /** @param {number} seconds */
  step(seconds) {
    this.library.call("step", [this.handle, seconds]);
  }

  /** To the scene's next frame, in place of steps. */
  advance() {
    this.library.call("advance", [this.handle]);
  }

  restart(seed = 0) {
    this.library.call("restart", [this.handle, seed]);
  }

  stop() {
    this.library.call("stop", [this.handle]);
  }

  /** @param {string} key @param {number[]} numbers */
  set(key, ...numbers) {
    this.library.call("set", [this.handle, key, Float64Array.from(numbers), numbers.length]);
  }

  /**
   * Sweeps there during the next step, or jumps.
   * @param {Pose} pose
   */
  move({ position, rotation = [0, 0, 0, 1] }, jumps = false) {
    const pose = new Float32Array(7);
    pose.set(position);
    pose.set(rotation, 3);
    this.library.call("move", [this.handle, pose, jumps]);
  }

  stats() {
    const [particles, voxels, finished] = this.library.numbers("stats", this.handle);
    return { particles, voxels, finished: finished > 0 };
  }

  /** The scene's own camera at its first frame, in its own axes. It shows `height` metres, `focus` metres ahead. */
  shot() {
    const all = this.library.numbers("shot", this.handle);
    return { position: all.slice(0, 3), forward: all.slice(3, 6), focus: all[6], height: all[7] };
  }

  /** Wick's own picture, as sRGB bytes for an ImageData and as linear light. */
  render() {
    /** @type {number[][]} */
    const parts = [];
    this.library.call("render", [this.handle], (given) => parts.push(given));
    const display = this.library.array(Uint8ClampedArray, parts[0][0], parts[0][1]).slice();
    const linear = this.library.array(Float32Array, parts[1][0], parts[1][1]).slice();
    return { width: this.size.width, height: this.size.height, display, linear };
  }

  destroy() {
    this.library.call("destroy", [0, this.handle, 0]);
    this.handle = 0;
  }
}

export class Batcher {
  /** @param {Library} library @param {number} handle */
  constructor(library, handle) {
    /** @private */
    this.library = library;
    /** @private */
    this.handle = handle;
  }

  /**
   * @param {Effect[]} effects
   * @param {View} view
   * @returns {Drawing}
   */
  fill(effects, { position, forward, up, fov, pixels }) {
    const library = this.library;
    const handles = Uint32Array.from(effects, (effect) => effect.handle);
    const camera = Float32Array.of(...position, ...forward, ...up, fov, ...pixels);
    /** @type {number[][]} */
    const parts = [];
    library.call("fill", [this.handle, handles, handles.length, camera], (given) => parts.push(given));
    const batches = parts.slice(2).map(([blend, firstIndex, indexCount, matrix, id, sidesAt, levels, texelsAt]) => {
      const sides = [...library.array(Int32Array, sidesAt, 3)];
      const texels = library.array(Uint16Array, texelsAt, 4 * sides[0] * sides[1] * sides[2]);
      const toVoxels = library.array(Float32Array, matrix, 16);
      return { blend: BLENDS[blend], firstIndex, indexCount, toVoxels, texture: { id, sides, levels, texels } };
    });
    const vertices = library.array(Float32Array, parts[0][0], parts[0][1]);
    return { vertices, indices: library.array(Uint32Array, parts[1][0], parts[1][1]), batches };
  }

  destroy() {
    this.library.call("destroy", [0, 0, this.handle]);
    this.handle = 0;
  }
}
