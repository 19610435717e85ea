// Draws Wick's batches with WebGL 2, by its reference shaders.

/** @typedef {import("./wick.js").Drawing & {matrix: Float32Array, pixels: number[]}} Frame */

const VERTEX_FLOATS = [3, 2, 4, 1];

export class Screen {
  /** @param {HTMLCanvasElement} canvas @param {import("./wick.js").Wick} wick */
  constructor(canvas, wick) {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (!gl || !(gl.getExtension("EXT_color_buffer_float") || gl.getExtension("EXT_color_buffer_half_float"))) {
      throw new Error("This browser has no WebGL 2 with floating-point pictures.");
    }
    this.gl = gl;
    this.flat = this.link(wick.shader("batch.vert"), wick.shader("batch.frag"));
    this.volume = this.link(wick.shader("batch.vert"), wick.shader("volume.frag"));
    this.toneMap = this.link(wick.shader("screen.vert"), wick.shader("tone_map.frag"));
    this.frames = [gl.createFramebuffer(), gl.createFramebuffer()]; // the second has a copy of the depth
    this.targets = [gl.createTexture(), gl.createTexture(), gl.createTexture()];
    /** @type {Map<number, WebGLTexture | null>} */
    this.textures = new Map();
    this.size = "";
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    VERTEX_FLOATS.reduce((offset, floats, index) => {
      gl.vertexAttribPointer(index, floats, gl.FLOAT, false, 40, offset);
      gl.enableVertexAttribArray(index);
      return offset + 4 * floats;
    }, 0);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** @param {string[]} sources */
  link(...sources) {
    const gl = this.gl;
    const program = /** @type {WebGLProgram} */ (gl.createProgram());
    sources.forEach((source, stage) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`A shader failed: ${gl.getProgramInfoLog(program)}`);
    return program;
  }

  /** @param {number[]} pixels */
  resize([width, height]) {
    const gl = this.gl;
    Object.assign(gl.canvas, { width, height });
    gl.viewport(0, 0, width, height);
    this.targets.forEach((target, index) => {
      const [format, parts, type] = index === 0 ? [gl.RGBA16F, gl.RGBA, gl.HALF_FLOAT] : [gl.DEPTH_COMPONENT24, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT];
      gl.bindTexture(gl.TEXTURE_2D, target);
      gl.texImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, parts, type, null);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
      gl.bindFramebuffer(gl.FRAMEBUFFER, this.frames[index >> 1]);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, index === 0 ? gl.COLOR_ATTACHMENT0 : gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, target, 0);
    });
    gl.activeTexture(gl.TEXTURE1);
    gl.bindTexture(gl.TEXTURE_2D, this.targets[2]);
    gl.activeTexture(gl.TEXTURE0);
  }

  /**
   * One with no texels has been sent before.
   * @param {import("./wick.js").Batch["texture"]} texture
   */
  bind({ id, sides: [width, height, depth], levels, texels }) {
    const gl = this.gl;
    const target = id < 0 ? gl.TEXTURE_3D : gl.TEXTURE_2D;
    this.textures.set(id, this.textures.get(id) || gl.createTexture());
    gl.bindTexture(target, this.textures.get(id) || null);
    if (texels.length === 0) return;
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.texParameteri(target, gl.TEXTURE_MAX_LEVEL, levels - 1);
    if (id < 0) {
      gl.texImage3D(target, 0, gl.RGBA16F, width, height, depth, 0, gl.RGBA, gl.HALF_FLOAT, texels);
    } else {
      gl.texImage2D(target, 0, gl.RGBA16F, width, height, 0, gl.RGBA, gl.HALF_FLOAT, texels);
      gl.generateMipmap(target);
    }
  }

  /** @param {import("./wick.js").Batch} batch @param {Float32Array} matrix */
  drawBatch({ blend, firstIndex, indexCount, toVoxels, texture }, matrix) {
    const gl = this.gl;
    const program = blend === "volume" ? this.volume : this.flat;
    gl.useProgram(program);
    gl.uniformMatrix4fv(gl.getUniformLocation(program, "view_projection"), false, matrix);
    gl.uniformMatrix4fv(gl.getUniformLocation(program, "to_voxels"), false, toVoxels);
    gl.uniform1i(gl.getUniformLocation(program, "solids"), 1);
    gl.depthMask(blend === "opaque");
    gl.depthFunc(blend === "volume" ? gl.ALWAYS : gl.LESS);
    this.bind(texture);
    gl.drawElements(gl.TRIANGLES, indexCount, gl.UNSIGNED_INT, 4 * firstIndex);
  }

  /** Gives the milliseconds until the GPU has done its work. */
  async finish() {
    const gl = this.gl;
    const [began, fence] = [performance.now(), gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)];
    gl.flush();
    while (fence && gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) {
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
    gl.deleteSync(fence);
    return performance.now() - began;
  }

  /** @param {Frame} frame @param {number[]} background */
  draw({ vertices, indices, batches, matrix, pixels }, background) {
    const gl = this.gl;
    if (this.size !== String(pixels)) this.resize(pixels);
    this.size = String(pixels);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.frames[0]);
    gl.enable(gl.BLEND);
    gl.enable(gl.DEPTH_TEST);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STREAM_DRAW);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STREAM_DRAW);
    batches.filter((batch) => batch.blend === "opaque").forEach((batch) => this.drawBatch(batch, matrix));
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.frames[1]);
    gl.blitFramebuffer(0, 0, pixels[0], pixels[1], 0, 0, pixels[0], pixels[1], gl.DEPTH_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.frames[0]);
    batches.filter((batch) => batch.blend !== "opaque").forEach((batch) => this.drawBatch(batch, matrix));
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.disable(gl.BLEND);
    gl.useProgram(this.toneMap);
    gl.uniform3fv(gl.getUniformLocation(this.toneMap, "background"), background);
    gl.bindTexture(gl.TEXTURE_2D, this.targets[0]);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
}
