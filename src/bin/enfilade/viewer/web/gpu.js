// A thin layer over WebGL 2. There are no vertex attributes: a shader finds its item from the
// vertex's number and reads it from a texture, which is faster than instancing shapes so small.

import { byId } from "./dom.js";

/** The most texels along a texture's side that WebGL 2 guarantees. */
const TEXTURE_SIDE = 2048;

export class Gpu {
  constructor(gl) {
    this.gl = gl;
    this.programs = new Map();
    /** The uniforms that all programs are given. */
    this.shared = {};
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.enable(gl.DEPTH_TEST);
    // Shaders give premultiplied colours, so an alpha of 0 adds light.
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  begin(shared) {
    const { gl } = this;
    this.shared = shared;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearColor(...shared.night, 1);
    this.setSeeThrough(false);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /** Sets whether what is drawn from here on is see-through. */
  setSeeThrough(isSeeThrough) {
    this.gl[isSeeThrough ? "enable" : "disable"](this.gl.BLEND);
    this.gl.depthMask(!isSeeThrough);
  }

  /** Fills a texture, or a new one. Floats are read exactly, and bytes are smoothed. */
  texture({ width, height, channels, data }, texture = this.gl.createTexture()) {
    const { gl } = this;
    const isFloat = data instanceof Float32Array;
    const [format, name] = channels === 1 ? [gl.RED, "R"] : [gl.RGBA, "RGBA"];
    const [storage, type] = isFloat ? [`${name}32F`, gl.FLOAT] : [`${name}8`, gl.UNSIGNED_BYTE];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl[storage], width, height, 0, format, type, data);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
      gl.texParameteri(gl.TEXTURE_2D, filter, isFloat ? gl.NEAREST : gl.LINEAR);
    }
    for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
      gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
    }
    return texture;
  }

  /** Sets the one list of indices that there is, for `drawIndexed`. */
  setIndices(indices) {
    const { gl } = this;
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    this.indexCount = indices.length;
  }

  drawIndexed(shader) {
    this.use(shader, {});
    this.gl.drawElements(this.gl.TRIANGLES, this.indexCount, this.gl.UNSIGNED_INT, 0);
  }

  draw(shader, vertices, uniforms = {}) {
    this.use(shader, uniforms);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, vertices);
  }

  use(shader, uniforms) {
    const { gl } = this;
    if (!this.programs.has(shader)) this.programs.set(shader, link(gl, shader));
    const { program, slots } = this.programs.get(shader);
    gl.useProgram(program);
    let textures = 0;
    for (const { name, type, location } of slots) {
      const value = uniforms[name] ?? this.shared[name];
      if (type === gl.SAMPLER_2D) {
        gl.activeTexture(gl.TEXTURE0 + textures);
        gl.bindTexture(gl.TEXTURE_2D, value);
        gl.uniform1i(location, textures++);
      } else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, true, value);
      else if (type === gl.INT) gl.uniform1i(location, value);
      else if (type === gl.FLOAT) gl.uniform1f(location, value);
      else gl[`uniform${value.length}fv`](location, value);
    }
  }
}

/** A shader's file has both stages, and `VERTEX` says which is wanted. */
function link(gl, shader) {
  const program = gl.createProgram();
  const source = byId("common.glsl").textContent + byId(`${shader}.glsl`).textContent;
  for (const stage of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
    const compiled = gl.createShader(stage);
    const defines = `#define TEXTURE_SIDE ${TEXTURE_SIDE}\n#define VERTEX ${+(stage === gl.VERTEX_SHADER)}`;
    gl.shaderSource(compiled, `#version 300 es\n${defines}${source}`);
    gl.compileShader(compiled);
    gl.attachShader(program, compiled);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
    const logs = gl.getAttachedShaders(program).map((compiled) => gl.getShaderInfoLog(compiled));
    throw new Error(`${shader}.glsl: ${logs.join("")}${gl.getProgramInfoLog(program)}`);
  }
  const slots = Array.from(
    { length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) },
    (_, index) => {
      const { name, type } = gl.getActiveUniform(program, index);
      return { name, type, location: gl.getUniformLocation(program, name) };
    },
  );
  return { program, slots };
}

/** A list of items for a shader, each of a few texels. */
export class Batch {
  constructor(gpu, itemTexels) {
    this.gpu = gpu;
    this.itemTexels = itemTexels;
    this.data = new Float32Array(4 * TEXTURE_SIDE);
    this.textures = [];
    this.clear();
  }

  clear() {
    this.texels = 0;
    this.isStale = true;
    return this;
  }

  get count() {
    return this.texels / this.itemTexels;
  }

  texel(x, y, z, w) {
    const at = 4 * this.texels++;
    if (at === this.data.length) {
      const data = new Float32Array(2 * at);
      data.set(this.data);
      this.data = data;
    }
    this.data[at] = x;
    this.data[at + 1] = y;
    this.data[at + 2] = z;
    this.data[at + 3] = w;
    return this;
  }

  vector(vector, w = 0) {
    return this.texel(vector[0], vector[1], vector[2], w);
  }

  /** Gives its textures, each with its count of items. Only a very long list needs more than one. */
  upload() {
    if (!this.isStale) return this.parts;
    this.isStale = false;
    // Whole rows of whole items.
    const most = TEXTURE_SIDE * (TEXTURE_SIDE - (TEXTURE_SIDE % this.itemTexels));
    this.parts = Array.from({ length: Math.ceil(this.texels / most) }, (_, index) => {
      const texels = Math.min(this.texels - index * most, most);
      const height = Math.ceil(texels / TEXTURE_SIDE);
      const data = this.data.subarray(4 * index * most);
      const image = { width: TEXTURE_SIDE, height, channels: 4, data };
      this.textures[index] = this.gpu.texture(image, this.textures[index]);
      return { texture: this.textures[index], count: texels / this.itemTexels };
    });
    return this.parts;
  }

  /** Each item is a quad, unless `corners` says otherwise. */
  draw(shader, uniforms = {}) {
    for (const { texture, count } of this.upload()) {
      const all = { corners: 6, items: texture, itemTexels: this.itemTexels, ...uniforms };
      this.gpu.draw(shader, count * all.corners, all);
    }
  }
}
