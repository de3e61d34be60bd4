// Each tick's counts and stage times, as counts.rs codes them.

import { fromBase64 } from "./coding.js";

const MICROSECONDS = { unit: "µs", perMillisecond: 1000, places: 1 };
const MILLISECONDS = { unit: "ms", perMillisecond: 1, places: 3 };

class Series {
  constructor({ name, first, values }) {
    Object.assign(this, { name, first });
    this.values = new Float32Array(fromBase64(values).buffer);
    this.most = this.values.reduce((a, b) => Math.max(a, b), 0);
  }

  at(tick) {
    return this.values[tick - this.first] ?? 0;
  }

  /** The sum up to a tick, and with it. */
  through(tick) {
    let sum = 0;
    this.sums ??= Float64Array.from(this.values, (value) => {
      sum += value;
      return sum;
    });
    return this.sums[tick - this.first] ?? 0;
  }
}

export class Counts {
  constructor({ counts, results, stages }, ticks) {
    const decode = (list) => list.map((series) => new Series(series));
    this.counts = decode(counts);
    this.results = decode(results);
    this.stages = decode(stages).filter((stage) => stage.most > 0);
    const whole = this.stages.reduce((sum, stage) => sum + stage.through(ticks), 0);
    // One unit for the whole run keeps the figures still as it plays.
    this.scale = whole > ticks ? MILLISECONDS : MICROSECONDS;
    /** By tick, the sum of its `stageTimes`. */
    this.tickTimes = Float64Array.from({ length: ticks + 1 }, (_, tick) =>
      this.stageTimes(tick).reduce((a, b) => a + b, 0),
    );
  }

  named(name) {
    return this.counts.find((count) => count.name === name);
  }

  /** They are rounded as they are shown, so that what is shown adds up. */
  stageTimes(tick) {
    const { perMillisecond, places } = this.scale;
    const steps = 10 ** places;
    return this.stages.map((stage) => Math.round(stage.at(tick) * perMillisecond * steps) / steps);
  }

  /** The slowest of these ticks. */
  slowest(fromTick, toTick) {
    let slowest = fromTick;
    for (let tick = fromTick; tick <= toTick; tick++) {
      if (this.tickTimes[tick] > this.tickTimes[slowest]) slowest = tick;
    }
    return slowest;
  }

  describeTime(time) {
    return `${time.toFixed(this.scale.places)} ${this.scale.unit}`;
  }
}
