// Shows the state of the selected entity, and rings it.

import { byId, fillList, setText } from "./dom.js";
import { sphereOf } from "./figures.js";
import { givenNames, nameOf, referenceOf } from "./keys.js";

/** Columns that are shown in another form, or only drawn. */
const DERIVED =
  /^([xyz]|speed|launch tick|turrets|roof|struck|missed by|(forward|up|size|target|platform) .*)$/;
const DEGREES = ["yaw", "pitch", "turret 1", "turret 2"];
/** Columns that are 0 for what has no such thing. */
const OPTIONAL = /^(health|shield|turret .|barrier.*|jammer range|length|width)$/;
const SMALLEST_RING = 18;

const rounded = (number, places) => String(Number(number.toFixed(places)));
const triple = (vector) => vector.map((number) => number.toFixed(2)).join(", ");

function stateOf({ track, moment }, recording, now) {
  const { tick, time } = moment;
  const { column, columns } = track.table;
  const state = [["position", triple(track.position(moment))]];
  const speed = "speed" in column ? track.at(column.speed, tick) : -1;
  if (speed >= 0) state.push(["speed", `${speed.toFixed(1)} cells/s`]);
  if ("size x" in column) state.push(["size", triple(track.vector(column["size x"], moment))]);
  if ("launch tick" in column) {
    const seconds = (time - track.at(column["launch tick"], tick)) / recording.tickRate;
    state.push(["in the air", `${seconds.toFixed(2)} s`]);
  }
  for (const role of ["target", "platform"]) {
    const key = referenceOf(track, role, tick);
    if (!key) continue;
    const other = recording.find(key, now);
    const [name] = other ? givenNames(other, now.tick) : [];
    state.push([role, name ? `${nameOf(key)} (${name})` : nameOf(key)]);
  }
  columns.forEach(({ name, steps }, index) => {
    const text = steps ? rounded(track.at(index, tick), 2) : track.label(index, tick);
    if (text === undefined || (text === "0" && OPTIONAL.test(name)) || DERIVED.test(name)) return;
    state.push([name, DEGREES.includes(name) ? `${text}°` : text]);
  });
  return state;
}

/** How it ends, whether or not it has yet. */
function fateOf({ life, recording }, { tick }) {
  if (life === null) return [["state", "not in this page"]];
  if (!life) return [];
  if (tick < life.first) return [["begins", recording.describeTick(life.first)]];
  if (!life.outcome) return [];
  const { lastTrack, last, endTick } = life;
  const { column } = lastTrack.table;
  const struck = "struck" in column && lastTrack.label(column.struck, last);
  const miss = "missed by" in column && lastTrack.at(column["missed by"], last);
  return [
    ["outcome", life.outcome],
    [tick < endTick ? "ends" : "ended", recording.describeTick(endTick)],
    struck && ["struck", struck],
    miss && ["missed by", `${miss.toFixed(2)} cells`],
  ].filter(Boolean);
}

function showMarker(subject, camera) {
  const sphere = subject && sphereOf(subject.track, subject.moment);
  const spot = sphere && camera.view().project(sphere.centre);
  byId("marker").hidden = !spot;
  if (!spot) return;
  byId("marker").classList.toggle("ended", !subject.isLive);
  const size = `${Math.max((2 * sphere.radius) / spot.pixel + 8, SMALLEST_RING)}px`;
  Object.assign(byId("marker").style, {
    left: `${spot.x}px`,
    top: `${spot.y}px`,
    width: size,
    height: size,
  });
}

export function showSelection(selection, subject, moment) {
  const { key, isFollowed, recording, camera } = selection;
  byId("inspector").hidden = !key;
  showMarker(subject, camera);
  if (!key) return;
  setText(byId("selected"), nameOf(key));
  byId("follow").ariaPressed = isFollowed;
  const fired = selection.lastFiring(moment.tick);
  fillList(byId("state"), [
    ...fateOf(selection, moment),
    ...(fired === undefined ? [] : [["last fired", recording.describeTick(fired)]]),
    ...(subject ? stateOf(subject, recording, moment) : []),
  ]);
}
