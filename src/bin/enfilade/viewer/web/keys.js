// A key names an entity from chunk to chunk. It is a table's name, a slot and a generation.

export const keyOf = ({ table, slot, generation }) => ({ table: table.name, slot, generation });
export const idOf = ({ slot, generation }) => `${slot}v${generation >>> 0}`;
export const kindOf = (table) => table.slice(0, -1);

/** As in `missile 3v1`. */
export const nameOf = (key) => `${kindOf(key.table)} ${idOf(key)}`;

/** The reverse of `nameOf`. It gives null for any other text. */
export function parseKey(text, tables) {
  const [, kind, slot, generation] = /^(\w+) (\d+)v(\d+)$/.exec(text) ?? [];
  const table = `${kind}s`;
  return Object.hasOwn(tables, table) ? { table, slot: +slot, generation: generation | 0 } : null;
}

/** The key of a track's `target` or `platform`, if that is an entity. */
export function referenceOf(track, role, tick) {
  const { column } = track.table;
  const table = `${role} kind` in column && track.label(column[`${role} kind`], tick);
  if (!table) return undefined;
  return {
    table,
    slot: track.at(column[`${role} slot`], tick),
    generation: track.at(column[`${role} generation`], tick),
  };
}

/** What the scenario or a catalog calls an entity, with the most telling name first. */
export function givenNames(track, tick) {
  const { column } = track.table;
  return ["mover", "launcher", "group", "set", "name"]
    .map((name) => name in column && track.label(column[name], tick))
    .filter(Boolean);
}
