// A camera that orbits a point, with z up.

/** @typedef {import("./wick.js").View} View */
/** @typedef {{target: number[], distance: number, yaw: number, pitch: number, fov: number}} Orbit */

/** @param {number[]} a @param {number[]} b */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/**
 * @param {ReturnType<import("./wick.js").Effect["shot"]>} shot
 * @returns {Orbit}
 */
export function orbitOf({ position, forward, focus, height }) {
  return {
    target: position.map((place, axis) => place + focus * forward[axis]),
    distance: focus,
    yaw: Math.atan2(forward[0], forward[1]),
    pitch: Math.asin(Math.max(-1, Math.min(forward[2], 1))),
    fov: (360 / Math.PI) * Math.atan(height / (2 * focus)),
  };
}

/**
 * @param {Orbit} orbit
 * @param {number[]} pixels
 * @returns {View}
 */
export function viewOf({ target, distance, yaw, pitch, fov }, pixels) {
  const forward = [Math.sin(yaw) * Math.cos(pitch), Math.cos(yaw) * Math.cos(pitch), Math.sin(pitch)];
  const up = [-Math.sin(yaw) * Math.sin(pitch), -Math.cos(yaw) * Math.sin(pitch), Math.cos(pitch)];
  return { position: target.map((place, axis) => place - distance * forward[axis]), forward, up, fov, pixels };
}

/**
 * By columns. It sees from a fiftieth of `distance` to a thousand times it.
 * @param {View} view
 * @param {number} distance
 */
export function viewProjection({ position, forward, up, fov, pixels }, distance) {
  const [near, far, zoom] = [distance / 50, 1000 * distance, 1 / Math.tan((fov * Math.PI) / 360)];
  const right = [1, 2, 0].map((a) => forward[a] * up[(a + 1) % 3] - forward[(a + 1) % 3] * up[a]);
  const scales = [(zoom * pixels[1]) / pixels[0], zoom, (far + near) / (far - near), 1];
  const rows = [right, up, forward, forward].map((axis, row) => [...axis, -dot(axis, position)].map((x) => x * scales[row]));
  rows[2][3] -= (2 * far * near) / (far - near);
  return Float32Array.from({ length: 16 }, (_, index) => rows[index % 4][index >> 2]);
}

/**
 * About how many times a drawing's triangles cover the screen. One that reaches behind the camera counts in full.
 * @param {import("./wick.js").Drawing} drawing
 * @param {Float32Array} matrix
 */
export function overdraw({ vertices, indices, batches }, matrix) {
  let sum = 0;
  for (const { blend, firstIndex, indexCount, texture } of batches) {
    const cost = blend === "volume" ? Math.max(...texture.sides) / 8 : 1;
    for (let first = firstIndex; first < firstIndex + indexCount; first += 3) {
      let [left, right, bottom, top, behind] = [1, -1, 1, -1, 0];
      for (let corner = first; corner < first + 3; corner++) {
        const at = 10 * indices[corner];
        const [x, y, z] = [vertices[at], vertices[at + 1], vertices[at + 2]];
        const depth = matrix[3] * x + matrix[7] * y + matrix[11] * z + matrix[15];
        const across = (matrix[0] * x + matrix[4] * y + matrix[8] * z + matrix[12]) / Math.abs(depth);
        const upward = (matrix[1] * x + matrix[5] * y + matrix[9] * z + matrix[13]) / Math.abs(depth);
        behind += depth > 0 ? 0 : 1;
        left = Math.min(left, across);
        right = Math.max(right, across);
        bottom = Math.min(bottom, upward);
        top = Math.max(top, upward);
      }
      const area = Math.max(Math.min(right, 1) - Math.max(left, -1), 0) * Math.max(Math.min(top, 1) - Math.max(bottom, -1), 0);
      sum += behind === 3 ? 0 : cost * (behind > 0 && blend !== "opaque" ? 1 : area / 8);
    }
  }
  return sum;
}
