// The page: its text is the only document. A scene plays coarse at once, and finer as soon as a second worker is ready.
import { Screen } from "./drawing.js";
import { LONGEST_SCENE, fragmentOf, sceneOf } from "./links.js";
import { Player } from "./player.js";
import { slidersOf } from "./sliders.js";
import { Wick } from "./wick.js";

/** @typedef {{player: Player, background: number[], note: string}} Playing */

const STEP = 1 / 30;
const BUDGETS = [2, 22]; // milliseconds for a step
const MOST_PIXELS = 1.2e6;
const DRAWING_TIME = 30; // milliseconds; a slower GPU gets fewer pixels, down to a ninth
const TYPING_PAUSE = 400; // milliseconds

/**
 * @param {string} id
 * @returns {any}
 */
const element = (id) => document.getElementById(id);
/** @type {HTMLCanvasElement} */
const canvas = element("view");
/** @type {HTMLTextAreaElement} */
const text = element("scene");
/** @type {HTMLSelectElement} */
const menu = element("presets");

const state = {
  /** @type {Playing | null} */
  playing: null,
  /** @type {Player | null} */
  loading: null,
  /** @type {import("./camera.js").Orbit} */
  orbit: { target: [0, 0, 0], distance: 1, yaw: 0, pitch: 0, fov: 40 },
  camera: "", // the scene's keys that the orbit began from
  sharpness: 0.6, // of the pixels along a side
  drawn: Promise.resolve(0),
  paused: false,
  stale: false, // a paused picture must be drawn again
  timer: 0,
};

/** @param {unknown} error */
function report(error) {
  element("problem").hidden = !error;
  element("problem").textContent = error instanceof Error ? error.message : "";
}

function stopLoading() {
  clearTimeout(state.timer);
  if (state.loading) state.loading.end();
  state.loading = null;
}

/** @param {import("./wick.js").Key[]} keys @param {string} path */
const numbersOf = (keys, path) => keys.filter((key) => key.path === path).flatMap((key) => key.numbers);

class Page {
  /** @param {WebAssembly.Module} module @param {Wick} wick */
  constructor(module, wick) {
    this.module = module;
    this.wick = wick;
    this.presets = wick.presets();
    this.reloads = false; // once the typing pauses
    this.screen = new Screen(canvas, wick);
  }

  /**
   * Returns whether it could be finer.
   * @param {number} milliseconds
   * @param {boolean} withSliders
   */
  async start(milliseconds, withSliders) {
    const player = (state.loading = new Player());
    try {
      const given = { module: this.module, yaml: text.value, milliseconds, step: STEP };
      const { keys, orbit, thinned, voxelSizes } = await player.ask("load", given);
      const camera = JSON.stringify(keys.filter((key) => key.path.startsWith("camera.") && key.given));
      const voxels = voxelSizes.map((size) => `voxels of ${Number((1000 * size).toPrecision(2))} mm`);
      const background = [...numbersOf(keys, "render.background"), 0, 0, 0].slice(0, 3);
      if (state.playing) state.playing.player.end();
      state.playing = { player, background, note: thinned ? "thinned" : voxels.join() };
      Object.assign(state, { loading: null, stale: true, camera, orbit: camera === state.camera ? state.orbit : orbit });
      if (withSliders) element("sliders").replaceChildren(...slidersOf(keys, voxels.length > 0, this.change.bind(this)));
      report(null);
      return voxelSizes.some((size) => size > numbersOf(keys, "fire.voxel_size")[0]);
    } catch (error) {
      player.end();
      if (state.loading === player) {
        Object.assign(state, { loading: null, stale: true });
        report(error);
      }
      return false;
    }
  }

  async load(withSliders = true) {
    stopLoading();
    element("about").textContent = (/^# *(.*)/.exec(text.value) || ["", ""])[1];
    if (new Blob([text.value]).size > LONGEST_SCENE) {
      report(new Error(`The scene is longer than the limit of ${LONGEST_SCENE} bytes.`));
    } else if (await this.start(BUDGETS[0], withSliders)) {
      await this.start(BUDGETS[1], false);
    }
  }

  /** Keeps the link up to date, so that a reload loses nothing. */
  async remember() {
    const yaml = text.value;
    menu.value = [...this.presets.keys()].find((name) => this.presets.get(name) === yaml) || "";
    const fragment = menu.value ? `#preset=${menu.value}` : await fragmentOf(yaml);
    if (yaml === text.value) history.replaceState(null, "", fragment);
  }

  /** @param {boolean} reloads @param {boolean} withSliders */
  edited(reloads, withSliders) {
    this.reloads = this.reloads || reloads;
    clearTimeout(state.timer);
    state.timer = setTimeout(() => {
      this.remember().catch(report);
      if (this.reloads) this.load(withSliders);
      this.reloads = false;
    }, TYPING_PAUSE);
  }

  /** @param {import("./wick.js").Key} key @param {number[]} numbers */
  change(key, numbers) {
    try {
      text.value = this.wick.edit(text.value, { [key.target]: numbers.length > 1 ? numbers : numbers[0] });
    } catch (error) {
      report(error);
      return;
    }
    const live = state.playing && key.mayChange && key.path === key.target ? state.playing.player : null;
    if (live) live.ask("set", { key: key.path, numbers }).catch(() => this.edited(true, false));
    state.stale = true;
    this.edited(!live || state.loading !== null || text.value.includes("&"), false); // an anchor's aliases change too
  }

  async followLink() {
    const fields = new URLSearchParams(location.hash.slice(1));
    const packed = fields.get("scene");
    const name = fields.get("preset") || "campfire";
    try {
      const yaml = packed === null ? this.presets.get(name) : await sceneOf(packed);
      if (yaml === undefined) throw new Error(`No preset is named “${name.slice(0, 60)}”.`);
      text.value = yaml;
      menu.value = packed === null ? name : "";
      state.camera = "";
      await this.load();
    } catch (error) {
      report(error);
    }
  }

  /** @param {Playing} playing */
  async showFrame(playing) {
    const finest = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (canvas.clientWidth * canvas.clientHeight)));
    const shrink = finest * (state.paused ? 1 : state.sharpness);
    const pixels = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(Math.round(side * shrink), 1));
    state.stale = false;
    const frame = await playing.player.ask("frame", { seconds: state.paused ? 0 : STEP, orbit: state.orbit, pixels });
    const slowness = (await state.drawn) / DRAWING_TIME;
    if (state.playing !== playing) return;
    state.sharpness = Math.max(1 / 3, Math.min(state.sharpness * (slowness > 1.2 ? 0.85 : slowness < 0.7 ? 1.1 : 1), 1));
    this.screen.draw(frame, playing.background);
    state.drawn = this.screen.finish();
    const particles = frame.stats.particles > 0 ? `${frame.stats.particles} particles` : "";
    const parts = [`${frame.time.toFixed(1)} s`, particles, playing.note, state.loading ? "loading…" : ""];
    element("status").textContent = parts.filter(Boolean).join(" · ");
  }

  async run() {
    for (let due = 0; ; ) {
      const now = await new Promise(requestAnimationFrame);
      const playing = state.playing;
      if (playing && now >= due - 4 && (!state.paused || state.stale)) {
        due = Math.max(due + 1000 * STEP, now);
        await this.showFrame(playing).catch((error) => {
          if (state.playing !== playing) return;
          playing.player.end();
          state.playing = null;
          report(error);
        });
      }
    }
  }
}

function listenToPointer() {
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    state.orbit.yaw += 0.006 * event.movementX;
    state.orbit.pitch = Math.max(-1.57, Math.min(state.orbit.pitch - 0.006 * event.movementY, 1.57));
    state.stale = true;
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    state.orbit.distance *= Math.exp(Math.max(-0.2, Math.min(0.001 * event.deltaY, 0.2)));
    state.stale = true;
  };
  onresize = () => (state.stale = true);
}

/** @param {Page} page */
function listen(page) {
  menu.append(...[...page.presets.keys()].map((name) => new Option(name)), Object.assign(new Option("edited", ""), { hidden: true }));
  menu.onchange = () => (location.hash = `preset=${menu.value}`);
  onhashchange = () => page.followLink();
  text.oninput = () => page.edited(true, true);
  element("pause").onclick = () => {
    state.paused = state.stale = !state.paused;
    element("pause").textContent = state.paused ? "Play" : "Pause";
  };
  element("restart").onclick = () => {
    state.stale = true;
    return state.playing ? state.playing.player.ask("restart", undefined).catch(report) : page.load();
  };
  element("share").onclick = async () => {
    await page.remember().catch(report);
    const copied = navigator.clipboard ? navigator.clipboard.writeText(location.href) : Promise.reject(new Error());
    element("share").textContent = await copied.then(() => "Copied", () => "In the address bar");
    setTimeout(() => (element("share").textContent = "Copy link"), 2000);
  };
}

async function main() {
  const module = await WebAssembly.compileStreaming(fetch("wick.wasm"));
  const page = new Page(module, await Wick.load(module));
  listenToPointer();
  listen(page);
  await Promise.all([page.followLink(), page.run()]);
}

main().catch(report);
