// The terrain, as ground.rs codes it.

import { Reader, STEPS_PER_CELL, unpack } from "./coding.js";
import { clamp } from "./vectors.js";

export const ICE = 1;
export const BLOCKED = 2;

export class Ground {
  static async decode(data) {
    const reader = new Reader(await unpack(data.heights));
    const [count, rows] = data.squares.map((squares) => squares + 1);
    const heights = new Float32Array(count * rows);
    for (let row = 0; row < rows; row++) {
      const [order, first] = reader.numbers(2);
      reader.series({ first, order, count, steps: STEPS_PER_CELL }, heights, row * count);
    }
    return new Ground(data, heights);
  }

  constructor({ low, high, squares, cells, coarse, changes }, heights) {
    Object.assign(this, { low, high, squares, cells, coarse, changes, heights });
    this.lowest = heights.reduce((a, b) => Math.min(a, b));
    this.highest = heights.reduce((a, b) => Math.max(a, b));
    this.paintings = changes.filter((change) => change.surfaces);
  }

  /** The level of the water in a tick, or null. */
  waterAt(tick) {
    return this.changes.findLast((change) => change.tick <= tick).water;
  }

  /** The change that gave the surfaces of a tick. They are still packed. */
  paintingAt(tick) {
    return this.paintings.findLast((change) => change.tick <= tick);
  }

  heightAt(x, y) {
    const [across, up] = [x, y].map((coordinate, axis) => {
      const share = (coordinate - this.low[axis]) / (this.high[axis] - this.low[axis]);
      return clamp(share, 0, 1) * this.squares[axis];
    });
    const column = Math.min(Math.floor(across), this.squares[0] - 1);
    const row = Math.min(Math.floor(up), this.squares[1] - 1);
    const along = (line) => {
      const at = line * (this.squares[0] + 1) + column;
      return this.heights[at] + (this.heights[at + 1] - this.heights[at]) * (across - column);
    };
    return along(row) + (along(row + 1) - along(row)) * (up - row);
  }
}
