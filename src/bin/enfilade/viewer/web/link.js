// The view as an address, as in `page.html#tick=64&at=0,0,2&distance=50`.

import { byId } from "./dom.js";
import { nameOf, parseKey } from "./keys.js";

/** Browsers limit how often a page may change its address. */
const WRITE_MILLISECONDS = 350;
const NOTE_MILLISECONDS = 2500;

const brief = (number) => Number(number.toFixed(4));

export class Link {
  constructor(viewer) {
    this.viewer = viewer;
    this.timer = null;
    byId("copy-link").onclick = () => this.copy();
    addEventListener("hashchange", () => this.follow());
  }

  /** Sets the view from the address. Time and the camera stay as they are unless it gives them. */
  follow() {
    const { recording, playback, timeline, camera, looks, panel, selection } = this.viewer;
    const settings = new URLSearchParams(location.hash.slice(1));
    /** Does nothing unless the setting is so many numbers. */
    const read = (name, count, apply) => {
      const numbers = settings.get(name)?.split(",").map(Number.parseFloat) ?? [];
      if (numbers.length === count && numbers.every(Number.isFinite)) apply(...numbers);
    };
    read("tick", 1, (tick) => playback.pauseAt(tick - recording.firstTick));
    read("speed", 1, (speed) => timeline.speed.choose(speed));
    read("panel", 1, (isOpen) => panel.setOpen(isOpen !== 0));
    read("trail", 1, (seconds) => panel.trail.choose(seconds));
    read("yaw", 1, (yaw) => camera.orbit(yaw - camera.yaw, 0));
    read("pitch", 1, (pitch) => camera.orbit(0, pitch - camera.pitch));
    read("distance", 1, (distance) => camera.zoom(distance / camera.distance));
    read("at", 3, (...target) => Object.assign(camera, { target }));
    panel.fog.reset();
    read("fog", 1, (team) => panel.fog.choose(team));
    for (const [table, menu] of Object.entries(panel.colours)) {
      menu.reset();
      menu.choose(settings.get(table));
    }
    for (const table of Object.keys(looks.by)) looks.isolate(table, settings.get(`only-${table}`));
    panel.hideLayers(settings.get("hide")?.split(",") ?? []);
    selection.select(parseKey(settings.get("select"), recording.tables));
    if (settings.get("follow") === "1") selection.toggleFollow();
    this.noteWritten();
  }

  /** What moves by itself is left out while it plays, unless `isExact`. */
  describe(isExact = false) {
    const { recording, playback, timeline, camera, looks, panel, selection } = this.viewer;
    const changed = (menu) => (menu.isChanged ? menu.value : undefined);
    const isStill = isExact || !playback.isPlaying;
    const settings = [
      // Rounding down could land in the tick before.
      ["tick", isStill ? recording.firstTick + Math.ceil(playback.time * 256) / 256 : undefined],
      ["at", selection.isFollowed && !isStill ? undefined : camera.target.map(brief).join()],
      ...["distance", "yaw", "pitch"].map((name) => [name, brief(camera[name])]),
      ["panel", Number(panel.isOpen)],
      ["select", selection.key ? nameOf(selection.key) : undefined],
      ["follow", selection.isFollowed ? 1 : undefined],
      ["hide", panel.hiddenLayers.join() || undefined],
      ...Object.entries(panel.colours).map(([table, menu]) => [table, changed(menu)]),
      ...Object.entries(looks.by).map(([table, { only }]) => [`only-${table}`, only]),
      ["fog", changed(panel.fog)],
      ["trail", changed(panel.trail)],
      ["speed", changed(timeline.speed)],
    ];
    const given = settings.filter(([, value]) => value !== undefined);
    return `#${new URLSearchParams(given)}`.replaceAll("%2C", ",");
  }

  /** Soon brings the address up to date, with no new entry in the browser's history. */
  update() {
    this.timer ??= setTimeout(() => {
      this.timer = null;
      // An address that has just been typed is yet to be followed.
      if (location.hash !== this.hash) return;
      if (this.describe() !== this.written) this.write(this.describe());
    }, WRITE_MILLISECONDS);
  }

  write(hash) {
    history.replaceState(null, "", hash);
    this.noteWritten();
  }

  noteWritten() {
    this.hash = location.hash;
    this.written = this.describe();
  }

  async copy() {
    this.write(this.describe(true));
    const note = byId("note");
    try {
      await navigator.clipboard.writeText(location.href);
      note.textContent = "The link to this view is copied.";
    } catch {
      note.textContent = "This browser will not copy the link. It is in the address bar.";
    }
    clearTimeout(this.noteTimer);
    this.noteTimer = setTimeout(() => note.replaceChildren(), NOTE_MILLISECONDS);
  }
}
