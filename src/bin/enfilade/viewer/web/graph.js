// The graph under the timeline: each tick's time, with marks at the slowest and at sensors' firings.

import { byId } from "./dom.js";
import { firingsIn } from "./firings.js";
import { clamp } from "./vectors.js";

const BAR_COLOUR = "#4a5c70";
const SLOWEST_COLOUR = "#ff5470";
const FIRING_COLOUR = "#d98cff";
/** Half the width of a mark, in CSS pixels. */
const MARK_PIXELS = 4;
const MOST_NAMED_FIRINGS = 3;

export class Graph {
  constructor(recording) {
    const { counts, ticks } = recording;
    this.recording = recording;
    this.slowest = counts.slowest(Math.min(1, ticks), ticks);
    this.canvas = byId("graph");
    new ResizeObserver(() => this.draw()).observe(byId("track"));
    byId("track").onpointermove = (event) => this.showReadout(event.clientX);
    byId("track").onpointerleave = () => {
      byId("readout").hidden = true;
    };
  }

  /** The first and the last of the ticks that are nearest to a stretch of the width, from 0 to 1. */
  ticksAcross(from, to) {
    const { ticks } = this.recording;
    return [from, to].map((share) => clamp(Math.round(share * ticks), 0, ticks));
  }

  /** Each column of pixels has the slowest of its ticks, so none is lost at any width. */
  draw() {
    const { canvas, slowest } = this;
    const { counts, ticks, firings } = this.recording;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    const pen = Object.assign(canvas, { width, height }).getContext("2d");
    if (ticks === 0) return;
    for (let column = 0; column < width; column++) {
      const tick = counts.slowest(...this.ticksAcross(column / width, (column + 1) / width));
      // A square root keeps ordinary ticks in sight beside a very slow one.
      const share = Math.sqrt(counts.tickTimes[tick] / counts.tickTimes[slowest]);
      pen.fillStyle = tick === slowest ? SLOWEST_COLOUR : BAR_COLOUR;
      pen.fillRect(column, height, 1, -height * share);
    }
    const side = MARK_PIXELS * devicePixelRatio;
    const mark = (x, base, tip, colour) => {
      pen.fillStyle = colour;
      pen.fill(new Path2D(`M${x - side} ${base}H${x + side}L${x} ${tip}z`));
    };
    const columnOf = (tick) => Math.round((width * tick) / ticks);
    for (const column of new Set(firings.map(({ tick }) => columnOf(tick)))) {
      mark(column, height, height - 2 * side, FIRING_COLOUR);
    }
    mark(columnOf(slowest), 0, 2 * side, SLOWEST_COLOUR);
  }

  /** Tells of the slowest tick under the pointer, and of any mark that the pointer is on. */
  showReadout(clientX) {
    const { recording } = this;
    const { counts } = recording;
    const { left, width } = this.canvas.getBoundingClientRect();
    const x = clientX - left;
    const within = (pixels) => this.ticksAcross((x - pixels) / width, (x + pixels) / width);
    const marked = within(MARK_PIXELS);
    const isSlowest = marked[0] <= this.slowest && this.slowest <= marked[1];
    const tick = isSlowest ? this.slowest : counts.slowest(...within(0.5));
    const time = `${recording.describeTick(tick)}: ${counts.describeTime(counts.tickTimes[tick])}`;
    const firings = firingsIn(recording.firings, ...marked);
    const named = firings.slice(0, MOST_NAMED_FIRINGS);
    const lines = [
      isSlowest ? `${time}, the slowest` : time,
      ...named.map((it) => `${recording.describeTick(it.tick)}: ${it.name ?? "a sensor"} fired`),
      ...(firings.length > named.length ? [`and ${firings.length - named.length} more`] : []),
    ];
    const readout = Object.assign(byId("readout"), {
      textContent: lines.join("\n"),
      hidden: false,
    });
    readout.style.left = `${clamp(x - readout.offsetWidth / 2, 0, width - readout.offsetWidth)}px`;
  }
}
