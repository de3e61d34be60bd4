// Draws the terrain with its walls and water, or a grid where there is none.

import { Batch } from "./gpu.js";
import { BLOCKED, ICE } from "./ground.js";

const WALL_HEIGHT = 0.8;
const WALL_TOP = 0x606369;
const WALL_SIDE = 0x55555a;
const EARTH = 0x3a3530;
/** How bright what is unexplored, explored and seen is, out of 255. */
const FOG_LIGHT = [40, 125, 255];
/** A level that nothing is under. */
const NO_WATER = -1e6;
/** Each side of a square: the corner that it starts from, counter-clockwise, and the way out through it. */
const SIDES = [
  { corner: [0, 0], out: [0, -1] },
  { corner: [1, 0], out: [1, 0] },
  { corner: [1, 1], out: [0, 1] },
  { corner: [0, 1], out: [-1, 0] },
];

export class Landscape {
  constructor(gpu, recording) {
    const { ground } = recording;
    Object.assign(this, { gpu, recording, ground });
    this.facets = new Batch(gpu, 4);
    const [width, height] = ground?.squares.map((squares) => squares + 1) ?? [2, 2];
    const data = ground?.heights ?? new Float32Array(4);
    this.uniforms = {
      heights: gpu.texture({ width, height, channels: 1, data }),
      ice: gpu.texture({ width: 1, height: 1, channels: 1, data: new Uint8Array(1) }),
      fog: gpu.texture({ width: 1, height: 1, channels: 1, data: new Uint8Array([255]) }),
      fogExtent: recording.fog.extent,
      land: ground ? [...ground.low, ...ground.high] : [0, 0, 1, 1],
      relief: ground ? [ground.lowest, ground.highest] : [0, 0],
      water: NO_WATER,
    };
    if (ground) gpu.setIndices(gridIndices(ground.squares));
  }

  /** The height of whatever is on top: ground, water or ice. */
  surfaceAt(x, y) {
    return Math.max(this.ground?.heightAt(x, y) ?? 0, this.uniforms.water);
  }

  update(tick) {
    if (!this.ground) return;
    this.updateFog();
    const { surfaces } = this.recording.painting;
    const water = this.ground.waterAt(tick) ?? NO_WATER;
    if (surfaces === this.surfaces && water === this.uniforms.water) return;
    this.surfaces = surfaces;
    this.uniforms.water = water;
    const [width, height] = this.ground.cells;
    const data = surfaces.map((surface) => (surface === ICE ? 255 : 0));
    this.gpu.texture({ width, height, channels: 1, data }, this.uniforms.ice);
    this.facets.clear();
    this.addSkirt();
    this.addWalls();
  }

  updateFog() {
    const { shown, points } = this.recording.fog;
    if (shown.known === this.known) return;
    this.known = shown.known;
    const [width, height] = shown.known ? points : [1, 1];
    const data = shown.known?.map((known) => FOG_LIGHT[known]) ?? new Uint8Array([255]);
    this.gpu.texture({ width, height, channels: 1, data }, this.uniforms.fog);
  }

  /** The place of a corner in a grid of so many squares over the terrain. */
  cornerOf(squares, corner) {
    const { low, high } = this.ground;
    return corner.map(
      (index, axis) => low[axis] + ((high[axis] - low[axis]) * index) / squares[axis],
    );
  }

  addFacet(corners, colour) {
    for (const corner of corners) this.facets.vector(corner, colour);
  }

  /** The sides of the terrain, as if it were cut out of the earth. */
  addSkirt() {
    const { squares, low, high, lowest } = this.ground;
    const bottom = lowest - (high[0] - low[0] + high[1] - low[1]) / 150;
    SIDES.forEach(({ corner, out }, side) => {
      const along = [-out[1], out[0]];
      const point = (step) =>
        this.cornerOf(
          squares,
          corner.map((start, axis) => start * squares[axis] + step * along[axis]),
        );
      for (let step = 0; step < squares[side % 2]; step++) {
        const [from, to] = [point(step), point(step + 1)];
        const tops = [to, from].map((place) => [...place, this.surfaceAt(...place)]);
        this.addFacet([[...from, bottom], [...to, bottom], ...tops], EARTH);
      }
    });
  }

  addWalls() {
    const { cells } = this.ground;
    const isWall = (column, row) =>
      column >= 0 && column < cells[0] && this.surfaces[row * cells[0] + column] === BLOCKED;
    for (let index = 0; index < this.surfaces.length; index++) {
      if (this.surfaces[index] !== BLOCKED) continue;
      const [column, row] = [index % cells[0], Math.floor(index / cells[0])];
      const places = SIDES.map(({ corner }) =>
        this.cornerOf(cells, [column + corner[0], row + corner[1]]),
      );
      const feet = places.map((place) => [...place, this.ground.heightAt(...place)]);
      const tops = places.map((place) => [...place, this.surfaceAt(...place) + WALL_HEIGHT]);
      this.addFacet(tops, WALL_TOP);
      SIDES.forEach(({ out }, side) => {
        const next = (side + 1) % 4;
        if (!isWall(column + out[0], row + out[1])) {
          this.addFacet([feet[side], feet[next], tops[next], tops[side]], WALL_SIDE);
        }
      });
    }
  }

  drawOpaque() {
    if (!this.ground) return;
    this.gpu.drawIndexed("land");
    this.facets.draw("facet");
    this.drawWater({ frozen: 1 });
  }

  drawSeeThrough() {
    if (this.ground) this.drawWater({ frozen: 0 });
    else this.gpu.draw("grid", 6);
  }

  drawWater(uniforms) {
    if (this.uniforms.water > this.ground.lowest) this.gpu.draw("water", 6, uniforms);
  }
}

function gridIndices([columns, rows]) {
  const indices = new Uint32Array(6 * columns * rows);
  const stride = columns + 1;
  for (let square = 0; square < columns * rows; square++) {
    const first = square + Math.floor(square / columns);
    indices.set(
      [first, first + 1, first + stride + 1, first, first + stride + 1, first + stride],
      6 * square,
    );
  }
  return indices;
}
