// A camera that orbits a point.

import { between, clamp, cross, dot, heading, minus, norm, plus, times } from "./vectors.js";

/** The tangent of half the angle that is seen from top to bottom. */
const LENS = 0.33;
const HOME = { yaw: -105, pitch: 36 };
const TOP = { yaw: -90, pitch: 90 };
/** The least that is framed around a box, in cells. */
const FRAME_MARGIN = 1;

export class Camera {
  /** `bounds` is the box to frame, and `reach` how far from it anything can be drawn. */
  constructor(bounds, reach) {
    this.bounds = bounds;
    this.reach = reach + norm(minus(...bounds));
    /** The size of the view, in CSS pixels. */
    this.width = 1;
    this.height = 1;
    /** The direction from the target to the eye, in degrees. */
    this.yaw = HOME.yaw;
    this.pitch = HOME.pitch;
    this.target = [0, 0, 0];
    this.distance = 1;
    this.beforeTop = HOME;
  }

  get isTop() {
    return this.pitch === TOP.pitch;
  }

  toggleTop() {
    const next = this.isTop ? this.beforeTop : TOP;
    if (!this.isTop) this.beforeTop = { yaw: this.yaw, pitch: this.pitch };
    Object.assign(this, next);
  }

  /** Backs off until all of the bounds are in view. */
  reset() {
    Object.assign(this, HOME);
    const [low, high] = this.bounds;
    this.target = between(low, high, 0.5);
    const { right, up, back } = this.axes();
    const half = minus(high, this.target).map((side) => side + FRAME_MARGIN);
    this.distance = 0;
    for (let corner = 0; corner < 8; corner++) {
      const offset = half.map((side, axis) => (corner & (1 << axis) ? side : -side));
      const across = (Math.abs(dot(offset, right)) * this.height) / this.width;
      const needed = Math.max(across, Math.abs(dot(offset, up))) / LENS + dot(offset, back);
      this.distance = Math.max(this.distance, needed);
    }
  }

  orbit(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = clamp(this.pitch + pitch, -10, TOP.pitch);
  }

  /** Slides the target over the level by so many pixels, to the right and away. */
  pan(across, away) {
    const { right, back } = this.axes();
    const forward = heading(this.yaw + 180, 0);
    const slide = plus(times(right, across), times(forward, away / Math.max(back[2], 0.4)));
    this.target = plus(this.target, times(slide, this.pixelSize(this.distance)));
  }

  /** What is under the point, in pixels from the middle, stays about there. */
  zoom(factor, [across, down] = [0, 0]) {
    const distance = clamp(this.distance * factor, 0.5, 10 * this.reach);
    const share = 1 - distance / this.distance;
    this.pan(across * share, -down * share);
    this.distance = distance;
  }

  /** The cells that a CSS pixel covers at a depth. */
  pixelSize(depth) {
    return (2 * LENS * depth) / this.height;
  }

  axes() {
    const back = heading(this.yaw, this.pitch);
    const right = heading(this.yaw + 90, 0);
    return { right, up: cross(back, right), back };
  }

  /** All that drawing and picking need of it. */
  view() {
    const { right, up, back } = this.axes();
    const eye = plus(this.target, times(back, this.distance));
    const near = this.distance / 50;
    const far = 2 * (this.distance + this.reach) + norm(minus(this.target, this.bounds[0]));
    const row = (axis, scale, shift = 0) => [...times(axis, scale), shift - scale * dot(axis, eye)];
    const rows = [
      row(right, this.height / this.width / LENS),
      row(up, 1 / LENS),
      row(back, (far + near) / (near - far), (2 * far * near) / (near - far)),
      row(back, -1),
    ];
    /** Gives CSS pixels from the top left, the cells that one covers there, and the depth. Null if it is behind. */
    const project = (point) => {
      const offset = minus(point, eye);
      const depth = -dot(offset, back);
      const pixel = this.pixelSize(depth);
      const x = this.width / 2 + dot(offset, right) / pixel;
      return depth < near
        ? null
        : { x, y: this.height / 2 - dot(offset, up) / pixel, pixel, depth };
    };
    return { eye, up, near, matrix: rows.flat(), project };
  }
}
