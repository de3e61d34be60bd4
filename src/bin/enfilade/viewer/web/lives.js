// When each entity begins and how it ends. That takes all of a table, so it is read only on demand.

import { givenNames, idOf, keyOf } from "./keys.js";
import { readChunk } from "./tracks.js";

export class Lives {
  constructor(tables, ticks) {
    Object.assign(this, { tables, ticks });
    this.indices = new Map();
  }

  /**
   * A table's lives by id, in the order of the chunks that they begin in. Each has its `key`, its
   * `first` and `last` ticks, its given `names`, and its `outcome` unless it outlasts the recording.
   */
  of(name) {
    if (!this.indices.has(name)) this.indices.set(name, this.index(this.tables[name]));
    return this.indices.get(name);
  }

  async index(table) {
    const lives = new Map();
    for (let chunk = 0; chunk < table.packed.length; chunk++) {
      for (const track of await readChunk(table, chunk)) {
        const { id, last, ending } = track;
        if (!lives.has(id)) lives.set(id, { key: keyOf(track), first: track.firstThere });
        const outcome = table.endings[ending - 1] ?? (last < this.ticks ? "removed" : undefined);
        const names = givenNames(track, last).join(", ");
        Object.assign(lives.get(id), { last, chunk, outcome, names });
      }
    }
    return lives;
  }

  /** One life, with its `lastTrack`, and the `endTick` from which it is gone. Null if there is none. */
  async find(key) {
    const id = idOf(key);
    const life = (await this.of(key.table)).get(id);
    if (!life) return null;
    const tracks = await readChunk(this.tables[key.table], life.chunk);
    const lastTrack = tracks.find((track) => track.id === id);
    // What is removed has no row for the tick that removed it.
    const endTick = life.outcome && !lastTrack.ending ? life.last + 1 : life.last;
    return { ...life, lastTrack, endTick };
  }
}
