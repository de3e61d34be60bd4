// Draws what is made of lines: trails, paths and previews, beams, vines, triggers and observers.
// Most change only with the tick. The shader cuts trails off at the moment that is shown.

import { firingsIn } from "./firings.js";
import { Batch } from "./gpu.js";
import { between, cross, heading, minus, norm, plus, times } from "./vectors.js";

// A line is as wide as its pixels or its cells, whichever is more.
const PATH = { colour: 0x9fd0ff, alpha: 0.55, pixels: 0.9, cells: 0.05 };
const PREVIEW = { colour: 0xffffff, alpha: 0.22, pixels: 0.6, cells: 0.03 };
const VINES = [0x63b847, 0x8fd152, 0x46a05a, 0xb4d65c, 0x5ec98a].map((colour) => ({
  colour,
  alpha: 1,
  pixels: 0.7,
  cells: 0.13,
}));
const TRIGGER = { alpha: 0.9, pixels: 2, cells: 0.06 };
const AFTERGLOW = { colour: 0xffffff, alpha: 1, pixels: 7, cells: 0.2 };
const AFTERGLOW_SECONDS = 1.5;
const OBSERVER = { colour: 0xffffff, alpha: 0.9, pixels: 1.5, cells: 0.06 };
const AIM = { colour: 0xffffff, alpha: 0.6, pixels: 1, cells: 0 };
const BEAM = { alpha: 1, pixels: 1.6, cells: 0.14 };
const SHOT = { alpha: 0.9, pixels: 0.8, cells: 0.04 };
/** The seconds for which the line of a shot fades. */
const SHOT_SECONDS = 0.15;
const FEW_TRAILS = { alpha: 0.95, pixels: 1.1, cells: 0.045 };
const MANY_TRAILS = { alpha: 0.85, pixels: 0.7, cells: 0.09 };
/** Trails are cut short if they would have more pieces than this. */
const MOST_TRAIL_PIECES = 2e6;
const CIRCLE_POINTS = 48;
const OBSERVER_RADIUS = 2.5;
/** A line on the ground follows it in steps of about a cell, and no more than so many for an edge. */
const MOST_DRAPE_STEPS = 256;

function addSegment(batch, from, to, { colour, alpha, pixels, cells }) {
  batch.vector(from).vector(to).texel(colour, alpha, pixels, cells);
}

function addPolyline(batch, points, style, count = points.length) {
  for (let index = 1; index < count; index++)
    addSegment(batch, points[index - 1], points[index], style);
}

function circle(centre, radius) {
  const point = (_, index) =>
    plus(centre, times(heading((360 * index) / CIRCLE_POINTS, 0), radius));
  return Array.from({ length: CIRCLE_POINTS }, point);
}

const closedUp = (points) => [...points, points[0]];

export class Lines {
  constructor(gpu, recording, looks, landscape) {
    Object.assign(this, { recording, looks, landscape });
    this.trails = new Batch(gpu, 3);
    this.fixed = new Batch(gpu, 3);
    /** Lines that follow something from frame to frame. */
    this.moving = new Batch(gpu, 3);
  }

  update(moment, { layers, trailTicks, aim }) {
    const shown = (layer, name = layer) =>
      layers.has(layer) ? this.looks.shown(name, moment) : [];
    this.moving.clear();
    this.addTriggers(shown("triggers"), moment);
    for (const track of shown("observers")) this.addObserver(track.position(moment));
    if (layers.has("strikes")) this.addStrikes(moment.tick);
    if (aim) addSegment(this.moving, ...aim, AIM);

    const key = [moment.tick, trailTicks, this.looks.signature, ...layers].join();
    if (key === this.key) return;
    this.key = key;
    this.trails.clear();
    this.fixed.clear();
    if (layers.has("trails")) this.addTrails(moment.tick, trailTicks);
    for (const track of shown("paths", "platforms")) this.addPath(track, moment.tick);
    for (const track of shown("vines")) {
      const count = track.at(track.table.column.points, moment.tick);
      addPolyline(
        this.fixed,
        track.table.lines.get(track.id).polyline,
        VINES[track.slot % VINES.length],
        count,
      );
    }
  }

  addStrikes(tick) {
    const span = Math.ceil(SHOT_SECONDS * this.recording.tickRate);
    for (const track of this.recording.begunIn("strikes", tick - span + 1, tick)) {
      const { table, first } = track;
      const isBeam = track.at(table.column.beam, first) === 1;
      if (isBeam && first < tick) continue;
      const from = track.positionAt(first);
      const to = plus(from, track.vector(table.column["to x"], { tick: first }));
      const style = isBeam ? BEAM : { ...SHOT, alpha: SHOT.alpha * (1 - (tick - first) / span) };
      addSegment(this.moving, from, to, { ...style, colour: this.looks.colourOf(track, first) });
    }
  }

  addTrails(lastTick, ticks) {
    const most = this.recording.mostShown("missiles");
    const { alpha, pixels, cells } = most > 500 ? MANY_TRAILS : FEW_TRAILS;
    this.trailTicks = Math.min(ticks, Math.ceil(MOST_TRAIL_PIECES / most));
    this.recording.eachMove("missiles", lastTick - this.trailTicks, lastTick, (track, from, to) => {
      for (let tick = from; tick <= to; tick++) {
        if (!this.looks.shows(track, tick)) continue;
        this.trails.texel(
          track.at(0, tick - 1),
          track.at(1, tick - 1),
          track.at(2, tick - 1),
          tick - 1,
        );
        this.trails.texel(
          track.at(0, tick),
          track.at(1, tick),
          track.at(2, tick),
          Math.min(tick, track.endTime),
        );
        this.trails.texel(this.looks.colourOf(track, tick), alpha, pixels, cells);
      }
    });
  }

  /** A preview is the outline of the deck. */
  addPath(track, tick) {
    const { polyline, poses } = track.table.lines.get(track.id);
    addPolyline(this.fixed, polyline, PATH);
    const [length, width] = ["size x", "size y"].map((name) =>
      track.at(track.table.column[name], tick),
    );
    for (let index = 0; index < poses.length; index += 3) {
      const [position, forward, up] = poses.slice(index, index + 3);
      const [along, across] = [times(forward, length / 2), times(cross(up, forward), width / 2)];
      const [front, back] = [plus(position, along), minus(position, along)];
      const corners = [
        plus(front, across),
        minus(front, across),
        minus(back, across),
        plus(back, across),
      ];
      addPolyline(this.fixed, closedUp(corners), PREVIEW);
    }
  }

  /** Sensors can share an outline, so what is idle is drawn first, and afterglows last. */
  addTriggers(tracks, moment) {
    const { tick, time } = moment;
    const isIdle = (track) => track.label(track.table.column.state, tick) === "idle";
    for (const track of tracks.toSorted((a, b) => isIdle(b) - isIdle(a))) {
      this.addTrigger(track, moment, { ...TRIGGER, colour: this.looks.colourOf(track, tick) });
    }
    const span = AFTERGLOW_SECONDS * this.recording.tickRate;
    const firings = firingsIn(this.recording.firings, time - span, tick);
    const latest = new Map(firings.map((firing) => [firing.id, firing.tick]));
    for (const track of tracks.filter(({ id }) => latest.has(id))) {
      const alpha = Math.min(1 - (time - latest.get(track.id)) / span, AFTERGLOW.alpha);
      this.addTrigger(track, moment, { ...AFTERGLOW, alpha });
    }
  }

  addTrigger(track, moment, style) {
    const { column, lines } = track.table;
    const centre = track.position(moment);
    const outline =
      lines.get(track.id)?.polyline ?? circle(centre, track.at(column.range, moment.tick));
    // A region is the same at any height, but a range is about a point.
    const isRegion = ["enter", "leave"].includes(track.label(column.sensor, moment.tick));
    addPolyline(this.moving, isRegion ? this.draped(closedUp(outline)) : closedUp(outline), style);
    addSegment(this.moving, centre, plus(centre, [0, 0, 1.5]), style);
  }

  addObserver(position) {
    const centre = plus(position, [0, 0, 0.5]);
    addPolyline(this.moving, closedUp(circle(centre, OBSERVER_RADIUS)), OBSERVER);
    addSegment(this.moving, centre, this.grounded(position), OBSERVER);
  }

  grounded([x, y]) {
    return [x, y, this.landscape.surfaceAt(x, y) + 0.05];
  }

  draped(points) {
    const edges = points.slice(1).flatMap((to, index) => {
      const from = points[index];
      const steps = Math.min(Math.ceil(norm(minus(to, from))), MOST_DRAPE_STEPS);
      return Array.from({ length: steps }, (_, step) => between(from, to, (step + 1) / steps));
    });
    return [points[0], ...edges].map((point) => this.grounded(point));
  }

  draw() {
    this.fixed.draw("line", { fadeTicks: 0 });
    this.moving.draw("line", { fadeTicks: 0 });
    this.trails.draw("line", { fadeTicks: this.trailTicks });
  }
}
