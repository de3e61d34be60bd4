// The time that is shown, in ticks from the start of the recording.

import { clamp } from "./vectors.js";

/** A slow frame moves time on by no more than this, in seconds, so that nothing flits past unseen. */
const LONGEST_FRAME = 0.25;

export class Playback {
  constructor({ ticks, tickRate }) {
    this.ticks = ticks;
    this.tickRate = tickRate;
    this.time = 0;
    this.speed = 1;
    this.isPlaying = false;
  }

  /** The tick that the time falls in. */
  get tick() {
    return Math.ceil(this.time);
  }

  toggle() {
    this.isPlaying = !this.isPlaying;
    if (this.isPlaying && this.time === this.ticks) this.time = 0;
  }

  seek(time) {
    this.time = clamp(time, 0, this.ticks);
  }

  pauseAt(time) {
    this.isPlaying = false;
    this.seek(time);
  }

  /** Counts from the tick that the clock shows, which may be only partly played. */
  step(ticks) {
    this.pauseAt(this.tick + ticks);
  }

  advance(seconds) {
    if (!this.isPlaying) return;
    this.seek(this.time + Math.min(seconds, LONGEST_FRAME) * this.speed * this.tickRate);
    this.isPlaying = this.time < this.ticks;
  }
}
