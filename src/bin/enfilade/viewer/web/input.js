// The mouse, touch and the keyboard.

import { byId, fillList } from "./dom.js";

const DEGREES_PER_PIXEL = 0.3;
/** A press that moves by fewer pixels than this is a click. */
const CLICK_SLACK = 4;
const KEY_DEGREES = 5;
const KEY_PIXELS = 40;
const KEY_ZOOM = 1.25;

/** Each row is the keys as the help shows them, what they do, and the action of each key. */
function keyTable(viewer) {
  const { playback, timeline, camera, panel, selection, link } = viewer;
  const skip = (seconds) => () =>
    playback.seek(Math.round(playback.tick + seconds * playback.tickRate));
  const speed = (places) => () => timeline.speed.move(places, { wraps: false });
  const orbit = (yaw, pitch) => () => camera.orbit(yaw * KEY_DEGREES, pitch * KEY_DEGREES);
  const pan = (across, away) => () => viewer.pan(across * KEY_PIXELS, away * KEY_PIXELS);
  const zoom = (factor) => () => camera.zoom(factor);
  const colours = (table) => () => panel.colours[table].move(1, { wraps: true });
  const layers = panel.switches
    .slice(0, 10)
    .map((box, index) => [(index + 1) % 10, () => box.click()]);
  const cycle = (event) =>
    viewer.withMoment((moment) => selection.cycle(event.shiftKey ? -1 : 1, moment));
  const jump = (event) => (event.shiftKey ? selection.jumpToStart() : selection.jumpToEnd());
  const find = () => {
    panel.setOpen(true);
    byId("query").select();
    byId("query").focus();
  };
  return [
    ["Space", "Play or pause", { " ": () => playback.toggle() }],
    [", .", "One tick back or on", { ",": () => playback.step(-1), ".": () => playback.step(1) }],
    ["J L", "One second back or on", { j: skip(-1), l: skip(1) }],
    ["Home End", "The start or the end", { home: skip(-Infinity), end: skip(Infinity) }],
    ["G", "The slowest tick", { g: () => timeline.jumpToSlowest() }],
    ["[ ]", "Slower or faster", { "[": speed(-1), "]": speed(1) }],
    [
      "Arrows",
      "Orbit",
      {
        arrowleft: orbit(-1, 0),
        arrowright: orbit(1, 0),
        arrowup: orbit(0, 1),
        arrowdown: orbit(0, -1),
      },
    ],
    ["W A S D", "Pan", { w: pan(0, 1), a: pan(-1, 0), s: pan(0, -1), d: pan(1, 0) }],
    ["+ -", "Zoom", { "+": zoom(1 / KEY_ZOOM), "=": zoom(1 / KEY_ZOOM), "-": zoom(KEY_ZOOM) }],
    ["T", "Look straight down, or back", { t: () => camera.toggleTop() }],
    ["R", "Frame everything", { r: () => viewer.resetView() }],
    ["N, Shift-N", "Select the next or the last, from the middle out", { n: cycle }],
    ["/", "Find by outcome, name or id", { "/": find }],
    ["E, Shift-E", "The end or the start of what is selected", { e: jump }],
    ["F", "Follow what is selected", { f: () => selection.toggleFollow() }],
    ["Esc", "Deselect", { escape: () => selection.clear() }],
    ["1 to 0", "Switch a layer", Object.fromEntries(layers)],
    [
      "U M",
      "Colour units or missiles another way",
      { u: colours("units"), m: colours("missiles") },
    ],
    ["P", "Show or hide the panel", { p: () => panel.toggle() }],
    ["C", "Copy a link to this view", { c: () => link.copy() }],
    ["?", "This help", { "?": () => byId("help").showModal() }],
  ];
}

/** Whether the control that has the focus has a use of its own for a key. */
function isTaken({ target, key }, isFocusByKeys) {
  if (target.matches("[type=search]")) return true;
  // A click leaves the focus on a control, but whoever clicked means Space for playing.
  if (key === " ") return isFocusByKeys && target.matches("button, select, [type=checkbox]");
  return /^(Arrow|Home|End)/.test(key) && target.matches("select, [type=range]");
}

export function listenToKeys(viewer) {
  const table = keyTable(viewer);
  fillList(byId("keys"), table);
  const actions = new Map(table.flatMap(([, , keys]) => Object.entries(keys)));
  let isFocusByKeys = true;
  addEventListener("pointerdown", () => {
    isFocusByKeys = false;
  });
  addEventListener("keydown", (event) => {
    isFocusByKeys ||= event.key === "Tab";
    const action = actions.get(event.key.toLowerCase());
    // Some keyboards need AltGr for brackets, which is reported as Ctrl and Alt together.
    const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
    if (!action || isShortcut || isTaken(event, isFocusByKeys) || byId("help").open) return;
    event.preventDefault();
    // Some browsers press the control as Space comes up, whatever was done as it went down.
    if (event.key === " " && !isFocusByKeys) event.target.blur();
    action(event);
  });
}

export function listenToPointers(viewer) {
  const { camera, selection } = viewer;
  const canvas = byId("canvas");
  /** Where each pointer that is down was last seen. */
  const pointers = new Map();
  let travelled = 0;
  const spotOf = (event) => [event.offsetX, event.offsetY];

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    travelled = pointers.size > 0 ? Infinity : 0;
    pointers.set(event.pointerId, spotOf(event));
  };
  canvas.onpointermove = (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const [across, down] = [event.offsetX - before[0], event.offsetY - before[1]];
    const other = [...pointers.values()].find((spot) => spot !== before);
    pointers.set(event.pointerId, spotOf(event));
    travelled += Math.hypot(across, down);
    if (travelled < CLICK_SLACK) return;
    if (other) {
      const gap = ([x, y]) => Math.hypot(x - other[0], y - other[1]) + 1;
      camera.zoom(gap(before) / gap(spotOf(event)));
      viewer.pan(-across / 2, down / 2);
    } else if (event.buttons > 1 || event.shiftKey) viewer.pan(-across, down);
    else camera.orbit(-across * DEGREES_PER_PIXEL, down * DEGREES_PER_PIXEL);
    viewer.redraw();
  };
  canvas.onlostpointercapture = (event) => pointers.delete(event.pointerId);
  canvas.onclick = (event) => {
    // The second click of a pair would miss what has moved since the first.
    if (event.detail === 2) selection.toggleFollow();
    else if (travelled < CLICK_SLACK) {
      const spot = spotOf(event);
      viewer.withMoment((moment) => selection.pick(spot, moment));
    }
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels =
      event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
    const spot = [event.offsetX - camera.width / 2, event.offsetY - camera.height / 2];
    camera.zoom(Math.exp(pixels / 600), selection.isFollowed ? undefined : spot);
    viewer.redraw();
  };
}
