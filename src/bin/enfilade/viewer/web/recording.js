// The recording. It stays packed, but for the chunks that are near the tick being shown.

import { STEPS_PER_CELL, unpack } from "./coding.js";
import { Counts } from "./counts.js";
import { grouped } from "./dom.js";
import { readFirings } from "./firings.js";
import { Fog } from "./fog.js";
import { Ground } from "./ground.js";
import { Lives } from "./lives.js";
import { decodeLines, readChunk } from "./tracks.js";

/** More units and missiles than this are a throng. */
const CROWD = 2000;

export class Recording {
  static async open(data) {
    const tables = await Promise.all(data.tables.map((table) => openTable(table, data.chunkTicks)));
    const ground = data.ground && (await Ground.decode(data.ground));
    const firings = await readFirings(tables.find(({ name }) => name === "triggers"));
    return new Recording(data, tables, ground, firings);
  }

  constructor(data, tables, ground, firings) {
    const { title, budget, chunkTicks, tickRate, firstTick, ticks, cutShort } = data;
    Object.assign(this, { title, budget, chunkTicks, tickRate, firstTick, ticks, cutShort });
    this.ground = ground;
    this.firings = firings;
    this.fog = new Fog(data.fog);
    this.outcomes = data.outcomes;
    /** It is called each time that more has been unpacked. */
    this.onLoad = () => {};
    this.tables = Object.fromEntries(tables.map((table) => [table.name, table]));
    this.counts = new Counts(data.counts, ticks);
    this.lives = new Lives(this.tables, ticks);
    /** A strike is only a line that is drawn. */
    this.entityTables = Object.keys(this.tables).filter((name) => name !== "strikes");
    /** By number: a chunk's tracks by table, or null while it is being unpacked. */
    this.chunks = new Map();
    this.painting = { change: null, surfaces: null };
  }

  /** A tick as the command numbers it. */
  describeTick(tick) {
    return `tick ${grouped(this.firstTick + tick)}`;
  }

  /** The chunk that has both ends of a tick. */
  chunkOf(tick) {
    return Math.max(Math.floor((tick - 1) / this.chunkTicks), 0);
  }

  /** Whether these ticks can be read. It begins to unpack them and what follows, and forgets the rest. */
  prepare(fromTick, toTick) {
    const [from, to] = [this.chunkOf(fromTick), this.chunkOf(toTick)];
    for (const number of this.chunks.keys()) {
      if (number < from - 1 || number > to + 1) this.chunks.delete(number);
    }
    let isReady = true;
    for (let number = from; number <= to; number++) {
      this.loadChunk(number);
      isReady &&= this.chunks.get(number) !== null;
    }
    if (isReady) this.loadChunk(to + 1);
    if (!this.ground) return isReady;
    this.loadPainting(this.ground.paintingAt(toTick));
    return (
      this.fog.prepare(toTick, () => this.onLoad()) && isReady && this.painting.surfaces !== null
    );
  }

  async loadChunk(number) {
    if (this.chunks.has(number)) return;
    this.chunks.set(number, null);
    const chunk = {};
    for (const table of Object.values(this.tables))
      chunk[table.name] = await readChunk(table, number);
    if (this.chunks.has(number)) this.chunks.set(number, chunk);
    this.onLoad();
  }

  async loadPainting(change) {
    if (this.painting.change === change) return;
    const painting = { change, surfaces: null };
    this.painting = painting;
    painting.surfaces = await unpack(change.surfaces);
    this.onLoad();
  }

  /** The tracks of a table that are there at a moment. */
  present(name, moment) {
    const tracks = this.chunks.get(this.chunkOf(moment.tick))[name];
    return tracks.filter((track) => track.isThere(moment));
  }

  /** Visits each track that moves in these ticks, with the first and the last in which it does. */
  eachMove(name, fromTick, toTick, visit) {
    for (let number = this.chunkOf(fromTick); number <= this.chunkOf(toTick); number++) {
      for (const track of this.chunks.get(number)[name]) {
        const from = Math.max(fromTick, track.first + 1);
        const to = Math.min(toTick, track.last);
        if (from <= to) visit(track, from, to);
      }
    }
  }

  /** The tracks of a table that begin in these ticks. */
  begunIn(name, fromTick, toTick) {
    const found = [];
    for (let number = this.chunkOf(fromTick); number <= this.chunkOf(toTick); number++) {
      const isNew = ({ first }) => first >= fromTick && first <= toTick;
      for (const track of this.chunks.get(number)[name].filter(isNew)) {
        if (this.chunkOf(track.first) === number) found.push(track);
      }
    }
    return found;
  }

  /** The track of an entity, if it is there at a moment. */
  find({ table, slot, generation }, moment) {
    const tracks = this.chunks.get(this.chunkOf(moment.tick))[table];
    const found = tracks.find((track) => track.slot === slot && track.generation === generation);
    return found?.isThere(moment) ? found : undefined;
  }

  /** About how many of a table's entities are ever there at once, and at least 1. */
  mostShown(name) {
    return Math.max(this.counts.named(name).most * this.tables[name].share, 1);
  }

  get isCrowded() {
    return this.mostShown("units") + this.mostShown("missiles") > CROWD;
  }

  /** The box around all that happens, cut down to the terrain. */
  bounds() {
    // Among so many missiles a few always fly far, and would draw the eye away from the units.
    const hasStrays = this.isCrowded && this.counts.named("units").most > 1;
    const tables = Object.values(this.tables).filter(
      ({ name }) => !(hasStrays && name === "missiles"),
    );
    const corners = tables.flatMap((table) => table.bounds ?? []);
    const land = this.ground && [
      [...this.ground.low, this.ground.lowest],
      [...this.ground.high, this.ground.highest],
    ];
    if (corners.length === 0)
      return (
        land ?? [
          [0, 0, 0],
          [0, 0, 0],
        ]
      );
    const extreme = (pick) =>
      [0, 1, 2].map((axis) => pick(...corners.map((corner) => corner[axis])));
    const whole = [extreme(Math.min), extreme(Math.max)];
    if (!land) return whole;
    const low = whole[0].map((value, axis) => (axis < 2 ? Math.max(value, land[0][axis]) : value));
    const high = whole[1].map((value, axis) => (axis < 2 ? Math.min(value, land[1][axis]) : value));
    return low.every((value, axis) => value <= high[axis]) ? [low, high] : whole;
  }
}

async function openTable({ name, columns, endings, bounds, strata, share }, chunkTicks) {
  const packed = [];
  const lines = new Map();
  for (const [number, text] of strata.flatMap((stratum) => stratum.chunks)) {
    packed[number] ??= [];
    packed[number].push(text);
  }
  for (const bytes of await Promise.all(strata.flatMap((stratum) => stratum.lines).map(unpack))) {
    decodeLines(bytes, STEPS_PER_CELL, lines);
  }
  const column = Object.fromEntries(columns.map((column, index) => [column.name, index]));
  const [isUsed, startsEarly] = [packed.length > 0, name === "missiles"];
  return {
    name,
    columns,
    column,
    endings,
    bounds,
    share,
    chunkTicks,
    packed,
    lines,
    isUsed,
    startsEarly,
  };
}
