// Which entity is selected, and what is known of it.

import { idOf, keyOf, nameOf } from "./keys.js";
import { onScreen, pickAt } from "./picking.js";

export class Selection {
  constructor({ recording, camera, playback, looks, panel }) {
    Object.assign(this, { recording, camera, playback, looks, layers: panel.layers });
    this.clear();
  }

  clear() {
    this.select(null);
  }

  select(key) {
    this.isFollowed = false;
    /** The keys that `cycle` goes through. */
    this.queue = [];
    this.setKey(key);
  }

  async setKey(key) {
    this.key = key;
    /** As `Lives.find` gives it, or undefined until then. */
    this.life = key ? undefined : null;
    if (!key) return;
    this.lifeToCome = this.recording.lives.find(key);
    const life = await this.lifeToCome;
    if (this.key !== key) return;
    this.life = life;
    this.recording.onLoad();
  }

  get isLoading() {
    return this.life === undefined;
  }

  toggleFollow() {
    this.isFollowed = this.key !== null && !this.isFollowed;
  }

  /** Pauses at the tick that a function picks from its life, and brings it into view. */
  async jump(tickOf) {
    const { key } = this;
    const life = key && (await this.lifeToCome);
    if (!life || this.key !== key) return;
    this.playback.pauseAt(tickOf(life));
    this.isFollowed = true;
    this.recording.onLoad();
  }

  jumpToStart() {
    this.jump((life) => life.first);
  }

  jumpToEnd() {
    this.jump((life) => life.endTick);
  }

  /** The tracks that are drawn, and can be selected. */
  shown(moment) {
    const names = this.recording.entityTables.filter((name) => this.layers.has(name));
    return names.flatMap((name) => this.looks.shown(name, moment));
  }

  /** Selects what is at a point, or nothing. */
  pick(point, moment) {
    const track = pickAt(this.shown(moment), this.camera, point, moment);
    this.select(track ? keyOf(track) : null);
  }

  /** Goes through the live entities from the middle of the view outward, or back with -1. */
  cycle(direction, moment) {
    const { camera } = this;
    const current = this.key && nameOf(this.key);
    const view = camera.view().matrix.join();
    if (view !== this.queueView && !this.isFollowed) this.queue = [];
    this.queueView = view;

    const tracks = this.shown(moment);
    const found = onScreen(tracks, camera, [camera.width / 2, camera.height / 2], moment);
    const nearest = found.sort((a, b) => a.distance - b.distance).map(({ track }) => keyOf(track));
    const index = this.queue.findIndex((it) => nameOf(it) === current);
    // The order is kept as time passes, or the same few would come up again and again.
    const queued = new Set(this.queue.map(nameOf));
    const queue = [...this.queue, ...nearest.filter((it) => !queued.has(nameOf(it)))];
    const onward = [...queue.slice(index + 1), ...queue.slice(0, index + 1)];
    const live = new Set(tracks.map((track) => nameOf(keyOf(track))));
    const others = onward.filter((it) => nameOf(it) !== current && live.has(nameOf(it)));
    const next = others.at(direction < 0 && index >= 0 ? -1 : 0);
    this.queue = queue.filter((it) => live.has(nameOf(it)));
    if (next) this.setKey(next);
  }

  /** The `track` to show and the `moment` to read it at, which for what has ended is its last. */
  subject(moment) {
    const { key, life } = this;
    const track = key && this.recording.find(key, moment);
    if (track) return { track, moment, isLive: true };
    if (!life?.outcome || moment.tick < life.first) return undefined;
    return { track: life.lastTrack, moment: life.lastTrack.lastMoment, isLive: false };
  }

  /** The tick in which a selected sensor last fired, if it has. */
  lastFiring(tick) {
    if (this.key?.table !== "triggers") return undefined;
    const id = idOf(this.key);
    return this.recording.firings.findLast((it) => it.tick <= tick && it.id === id)?.tick;
  }
}
