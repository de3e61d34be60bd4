// The bar of playback: its buttons, its speed, and a slider over a graph of the ticks' times.

import { byId, fillSelect, grouped } from "./dom.js";

const SPEEDS = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8];
const GRAPH_COLUMNS = 1024;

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
    this.changeSpeed = fillSelect(byId("speed"), SPEEDS, playback.speed, describe, (speed) => {
      playback.speed = speed;
    });
    this.drawGraph();
  }

  /** Each column has the slowest of its ticks. */
  drawGraph() {
    const { ticks, counts } = this.recording;
    const columns = new Float32Array(Math.min(ticks, GRAPH_COLUMNS));
    for (let tick = 1; tick <= ticks; tick++) {
      const column = Math.floor(((tick - 1) * columns.length) / ticks);
      columns[column] = Math.max(columns[column], counts.milliseconds(tick));
    }
    // A rare slow tick would flatten the rest.
    const ceiling = 1.3 * columns.toSorted()[Math.floor(0.95 * columns.length)];
    const graph = Object.assign(byId("graph"), { width: columns.length });
    const pen = Object.assign(graph.getContext("2d"), { fillStyle: "#3b4a5a" });
    columns.forEach((time, column) => {
      pen.fillRect(column, graph.height, 1, (-graph.height * time) / ceiling);
    });
  }

  show() {
    const { time, isPlaying } = this.playback;
    const { firstTick, ticks, tickRate } = this.recording;
    const tick = Math.ceil(time);
    byId("timeline").value = tick;
    byId("timeline").style.setProperty("--share", `${(100 * time) / (ticks || 1)}%`);
    byId("play").ariaLabel = isPlaying ? "Pause" : "Play";
    const seconds = ((firstTick + time) / tickRate).toFixed(2);
    byId("clock").textContent =
      `${seconds} s · tick ${grouped(firstTick + tick)} of ${grouped(firstTick + ticks)}`;
  }
}
