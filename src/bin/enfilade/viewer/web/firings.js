// Every firing of a sensor, which the timeline needs all at once.

import { readChunk } from "./tracks.js";

/** Gives the `tick`, the `id` and the `name` of each, in the order of their ticks. */
export async function readFirings(table) {
  const { state, name } = table.column;
  const firings = [];
  if (!table.columns[state].labels.includes("fired")) return firings;
  for (let number = 0; number < table.packed.length; number++) {
    for (const track of await readChunk(table, number)) {
      // A chunk's first tick is also the last of the one before.
      const first = Math.max(track.first, number * table.chunkTicks + 1);
      for (let tick = first; tick <= track.last; tick++) {
        if (track.label(state, tick) !== "fired") continue;
        firings.push({ tick, id: track.id, name: track.label(name, tick) });
      }
    }
  }
  return firings.sort((a, b) => a.tick - b.tick);
}

/** Those of a list from `readFirings` that fall in these ticks. */
export function firingsIn(firings, fromTick, toTick) {
  const countBefore = (tick) => {
    let [low, high] = [0, firings.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (firings[middle].tick < tick) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return firings.slice(countBefore(fromTick), countBefore(toTick + 1));
}
