// Shows the state of the selected entity, and rings it.

import { byId, fillList } from "./dom.js";
import { sphereOf } from "./figures.js";
import { targetOf } from "./selection.js";
import { minus, norm } from "./vectors.js";

/** Columns that are shown in another form, or only drawn. */
const DERIVED = /^([xyz]|launch tick|turrets|roof|(forward|up|size|target) .*)$/;
const DEGREES = ["yaw", "pitch", "turret 1", "turret 2"];
/** Columns that are 0 for what has no such thing. */
const OPTIONAL = /^(health|shield|turret .|barrier.*|jammer range|length|width)$/;
const SMALLEST_RING = 18;

const nameOf = ({ table, slot, generation }) => `${table.slice(0, -1)} ${slot}v${generation >>> 0}`;
const rounded = (number, places) => String(Number(number.toFixed(places)));
const triple = (vector) => vector.map((number) => number.toFixed(2)).join(", ");

function stateOf(track, moment, tickRate) {
  const { tick, time } = moment;
  const { column, columns } = track.table;
  const state = [["position", triple(track.position(moment))]];
  if (tick > track.first && !["solids", "vines", "triggers"].includes(track.table.name)) {
    const ticks = Math.min(tick, track.endTime) - (tick - 1);
    const speed =
      (norm(minus(track.positionAt(tick), track.positionAt(tick - 1))) * tickRate) / ticks;
    state.push(["speed", `${speed.toFixed(1)} cells/s`]);
  }
  if ("size x" in column) state.push(["size", triple(track.vector(column["size x"], moment))]);
  if ("launch tick" in column) {
    const seconds = (time - track.at(column["launch tick"], tick)) / tickRate;
    state.push(["in the air", `${seconds.toFixed(2)} s`]);
  }
  const target = targetOf(track, tick);
  if (target) state.push(["target", nameOf(target)]);
  columns.forEach(({ name, steps }, index) => {
    const text = steps ? rounded(track.at(index, tick), 2) : track.label(index, tick);
    if (text === undefined || (text === "0" && OPTIONAL.test(name)) || DERIVED.test(name)) return;
    state.push([name, DEGREES.includes(name) ? `${text}°` : text]);
  });
  return state;
}

export function showSelection(selection, track, moment) {
  const { key, isFollowed, recording, camera } = selection;
  byId("inspector").hidden = !key;
  const sphere = track && sphereOf(track, moment);
  const spot = sphere && camera.view().project(sphere.centre);
  byId("marker").hidden = !spot;
  if (spot) {
    const size = `${Math.max((2 * sphere.radius) / spot.pixel + 8, SMALLEST_RING)}px`;
    Object.assign(byId("marker").style, {
      left: `${spot.x}px`,
      top: `${spot.y}px`,
      width: size,
      height: size,
    });
  }
  if (!key) return;
  // A screen reader speaks this each time that it is set.
  if (byId("selected").textContent !== nameOf(key)) byId("selected").textContent = nameOf(key);
  byId("follow").ariaPressed = isFollowed;
  fillList(
    byId("state"),
    track ? stateOf(track, moment, recording.tickRate) : [["state", "not there now"]],
  );
}
