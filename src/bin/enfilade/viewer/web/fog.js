// What a chosen team knows of the ground, as fog.rs codes it.

import { unpack } from "./coding.js";
import { clamp } from "./vectors.js";

const VISIBLE = 2;

export class Fog {
  constructor(data) {
    Object.assign(this, data ?? { corner: [0, 0], stride: 1, points: [1, 1], frames: [] });
    /** Those that are under it at any time. */
    this.teams = [...new Set(this.frames.map(({ team }) => team))].sort((a, b) => a - b);
    /** The one whose fog is shown, if any. */
    this.team = undefined;
    this.shown = { frame: undefined, known: null };
  }

  /** Whether the frame for a tick has been unpacked. If not, `onLoad` is called once it has. */
  prepare(tick, onLoad) {
    const own = this.frames.filter(({ team }) => team === this.team);
    const frame = own.findLast((it) => it.tick <= Math.max(tick, 1));
    if (frame !== this.shown.frame) {
      const shown = { frame, known: null };
      this.shown = shown;
      if (frame) unpack(frame.points).then((known) => onLoad(Object.assign(shown, { known })));
    }
    return !frame || this.shown.known !== null;
  }

  /** Whether the team sees the ground at a place. */
  shows(place) {
    const { known } = this.shown;
    if (!known) return true;
    const [column, row] = [0, 1].map((axis) =>
      clamp(Math.round((place[axis] - this.corner[axis]) / this.stride), 0, this.points[axis] - 1),
    );
    return known[row * this.points[0] + column] === VISIBLE;
  }

  /** The low and the high corner of a texture that has a texel round each point. */
  get extent() {
    const at = (steps) => (start, axis) => start + (steps[axis] - 0.5) * this.stride;
    return [...this.corner.map(at([0, 0])), ...this.corner.map(at(this.points))];
  }
}
