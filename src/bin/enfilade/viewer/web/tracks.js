// One entity's rows within a chunk, as track.rs codes them.

import { Reader, unpack } from "./coding.js";
import { idOf } from "./keys.js";

const STEPS_PER_TICK = 64;

/** A time as the tick that it falls in, and how far through that tick it is. Ticks end on whole numbers. */
export function momentAt(time) {
  const tick = Math.ceil(time);
  return { time, tick, share: time - (tick - 1) };
}

class Track {
  /** `cells` has each column's values, and where each track's are. Tracks of a stratum share it. */
  constructor(table, cells, index, fields) {
    this.table = table;
    this.cells = cells;
    this.index = index;
    this.slot = fields.slot;
    this.generation = fields.generation;
    this.first = fields.first;
    this.last = fields.last;
    /** The label of how it ended in its last tick, or 0. */
    this.ending = fields.ending;
    /** When it reaches its last row, which for an ending is within the tick. */
    this.endTime = fields.last - 1 + fields.fraction;
  }

  get id() {
    return idOf(this);
  }

  /** The first tick in which it is there, if this is its first track. */
  get firstThere() {
    return this.table.startsEarly && this.first > 0 ? this.first + 1 : this.first;
  }

  get lastMoment() {
    return momentAt(this.endTime);
  }

  isThere({ time, tick }) {
    // A missile's first row is where it was launched from, before the tick that launched it.
    const firstTick = this.table.startsEarly && tick > 0 ? this.first + 1 : this.first;
    return tick >= firstTick && (this.ending ? time < this.endTime : tick <= this.last);
  }

  /** A column's value after a tick. */
  at(column, tick) {
    const { values, starts, varies } = this.cells[column];
    return values[starts[this.index] + varies[this.index] * (tick - this.first)];
  }

  label(column, tick) {
    return this.table.columns[column].labels[this.at(column, tick) - 1];
  }

  /** A column's value at a moment. With a period, it takes the short way round. */
  during(column, { tick, share }, period = 0) {
    const after = this.at(column, tick);
    if (tick === this.first) return after;
    const before = this.at(column, tick - 1);
    const change = after - before - (period && period * Math.round((after - before) / period));
    return before + change * (tick === this.last ? share / (this.endTime - tick + 1) : share);
  }

  /** Three columns in a row. */
  vector(column, moment) {
    return [
      this.during(column, moment),
      this.during(column + 1, moment),
      this.during(column + 2, moment),
    ];
  }

  position(moment) {
    return this.vector(0, moment);
  }

  positionAt(tick) {
    return [this.at(0, tick), this.at(1, tick), this.at(2, tick)];
  }
}

/** All of a table's tracks in a chunk. */
export async function readChunk(table, number) {
  const decode = async (text) => decodeTracks(await unpack(text), table, number * table.chunkTicks);
  return (await Promise.all((table.packed[number] ?? []).map(decode))).flat();
}

function decodeTracks(bytes, table, chunkStart) {
  const reader = new Reader(bytes);
  const count = reader.number();
  const [gaps, generations, firsts, lengths, endings, fractions] = Array.from({ length: 6 }, () =>
    reader.numbers(count),
  );
  const cells = table.columns.map((column) => decodeColumn(reader, lengths, column.steps || 1));
  let slot = 0;
  return Array.from(gaps, (gap, index) => {
    slot += gap;
    return new Track(table, cells, index, {
      slot,
      generation: generations[index],
      first: chunkStart + firsts[index],
      last: chunkStart + firsts[index] + lengths[index] - 1,
      ending: endings[index],
      fraction: Math.max(fractions[index], 1) / STEPS_PER_TICK,
    });
  });
}

/** A value that never changes in a track is kept once. */
function decodeColumn(reader, lengths, steps) {
  const orders = reader.numbers(lengths.length);
  const firsts = reader.numbers(lengths.length);
  const varies = orders.map(Math.sign);
  const starts = new Int32Array(lengths.length + 1);
  for (let index = 0; index < lengths.length; index++) {
    starts[index + 1] = starts[index] + (varies[index] ? lengths[index] : 1);
  }
  const values = new Float32Array(starts[lengths.length]);
  for (let index = 0; index < lengths.length; index++) {
    const count = starts[index + 1] - starts[index];
    reader.series(
      { first: firsts[index], order: orders[index], count, steps },
      values,
      starts[index],
    );
  }
  return { values, starts, varies };
}

/** Adds lines, as table.rs codes them, to a map from each id to its `polyline` and its `poses`. */
export function decodeLines(bytes, steps, lines) {
  const reader = new Reader(bytes);
  while (!reader.done) {
    const [slot, generation, kind, count] = reader.numbers(4);
    const id = idOf({ slot, generation });
    if (!lines.has(id)) lines.set(id, { polyline: [], poses: [] });
    const points = lines.get(id)[kind === 0 ? "polyline" : "poses"];
    let point = [0, 0, 0];
    for (let index = 0; index < count; index++) {
      point = point.map((coordinate) => coordinate + reader.number() / steps);
      points.push(point);
    }
  }
}
