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

  toggle() {
    this.isPlaying = !this.isPlaying;
    if (this.isPlaying && this.time === this.ticks) this.time = 0;
  }

  seek(time) {
    this.time = clamp(time, 0, this.ticks);
  }

  /** Pauses on the next whole tick in a direction, 1 or -1. */
  step(direction) {
    this.isPlaying = false;
    this.seek((direction > 0 ? Math.floor(this.time) : Math.ceil(this.time)) + direction);
  }

  advance(seconds) {
    if (!this.isPlaying) return;
    this.seek(this.time + Math.min(seconds, LONGEST_FRAME) * this.speed * this.tickRate);
    this.isPlaying = this.time < this.ticks;
  }
}
