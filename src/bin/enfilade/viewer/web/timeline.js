// The bar of playback: its buttons, its speed, and a slider over a graph of the ticks' times.

import { byId, grouped, Menu } from "./dom.js";
import { Graph } from "./graph.js";

const SPEEDS = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8];

export class Timeline {
  constructor(recording, playback) {
    Object.assign(this, { recording, playback });
    const slider = byId("timeline");
    slider.max = recording.ticks;
    slider.oninput = () => playback.seek(slider.valueAsNumber);
    byId("play").onclick = () => playback.toggle();
    byId("back").onclick = () => playback.step(-1);
    byId("forward").onclick = () => playback.step(1);
    const describe = (speed) => (speed < 1 ? `1/${1 / speed}×` : `${speed}×`);
    this.speed = new Menu(byId("speed"), SPEEDS, playback.speed, describe, (speed) => {
      playback.speed = speed;
    });
    this.graph = new Graph(recording);
    byId("slowest").onclick = () => this.jumpToSlowest();
  }

  jumpToSlowest() {
    this.playback.pauseAt(this.graph.slowest);
  }

  show() {
    const { time, tick, isPlaying } = this.playback;
    const { firstTick, ticks, tickRate } = this.recording;
    byId("timeline").value = tick;
    byId("timeline").style.setProperty("--share", `${(100 * time) / (ticks || 1)}%`);
    byId("play").ariaLabel = isPlaying ? "Pause" : "Play";
    const seconds = ((firstTick + time) / tickRate).toFixed(2);
    byId("clock").textContent =
      `${seconds} s · tick ${grouped(firstTick + tick)} of ${grouped(firstTick + ticks)}`;
  }
}
