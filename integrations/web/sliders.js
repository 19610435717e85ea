// Sliders for the numbers that matter most in a scene. Its names are only ever text.

/** @typedef {import("./wick.js").Key} Key */

const MOST_SLIDERS = 24;
const FIRST = [
  /^fire\.(wind|buoyancy|vorticity|turbulence|look\.(brightness|smoke_density))$/,
  /^fire\.sources\.[^]*\.(power|mass|speed|temperature|soot)$/,
  /^particles\.[^]*\.(rate|count|speed|spread|life|size|drag)$/,
  /^fire\.sources\.[^]*\.radius$/,
];

/** @param {Key} key */
const rankOf = (key) => FIRST.findIndex((pattern) => pattern.test(key.path));

/** @param {Key} key */
function isShown(key) {
  const always = /^fire\.(wind|buoyancy|look\.brightness)$/.test(key.path);
  return rankOf(key) >= 0 && !key.keyed && (key.given || always) && (key.numbers.length === 1 || key.path === "fire.wind");
}

/** @param {Key} key @param {(key: Key, numbers: number[]) => void} change */
function sliderOf(key, change) {
  const [label, name, output] = ["label", "span", "output"].map((tag) => document.createElement(tag));
  const input = document.createElement("input");
  const reach = 3 * Math.abs(key.numbers[0]) || 1;
  const show = () => (output.textContent = `${Number(input.valueAsNumber.toPrecision(3))} ${key.unit}`);
  const rounded = (/** @type {number} */ x) => (key.kind === "whole numbers" ? Math.round(x) : Number(x.toPrecision(3)));
  const min = Math.max(key.low, key.numbers.length > 1 || key.numbers[0] < 0 ? -reach : reach / 100);
  Object.assign(input, { type: "range", min, max: Math.min(key.high, reach), step: "any", name: key.path });
  input.valueAsNumber = key.numbers[0];
  input.oninput = () => {
    show();
    change(key, [rounded(input.valueAsNumber), ...key.numbers.slice(1)]);
  };
  name.textContent = key.path.replace(/^(fire\.sources|fire\.look|fire|particles)\./, "").replace(".shape", "").replace(/[._]/g, " ");
  label.title = `${key.path}: ${key.help}`;
  show();
  label.append(name, input, output);
  return label;
}

/** @param {Key[]} keys @param {boolean} hasFire @param {(key: Key, numbers: number[]) => void} change */
export function slidersOf(keys, hasFire, change) {
  const shown = keys.filter((key) => isShown(key) && (hasFire || !key.path.startsWith("fire.")));
  return shown.sort((a, b) => rankOf(a) - rankOf(b)).slice(0, MOST_SLIDERS).map((key) => sliderOf(key, change));
}
