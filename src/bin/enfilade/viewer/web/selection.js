// Choosing an entity by where it is on the screen.

import { sphereOf } from "./figures.js";

/** How far from an entity a click can be, in pixels. */
const CLICK_REACH = 12;

/** What names an entity from chunk to chunk. */
const keyOf = ({ table, slot, generation }) => ({ table: table.name, slot, generation });

export class Selection {
  constructor(recording, camera, layers) {
    Object.assign(this, { recording, camera, layers });
    this.clear();
  }

  clear() {
    this.key = null;
    this.isFollowed = false;
    this.queue = [];
  }

  toggleFollow() {
    this.isFollowed = this.key !== null && !this.isFollowed;
  }

  /** Each entity that is on the screen, with its radius and its distance from a point, in pixels. */
  onScreen([x, y], moment) {
    const { width, height } = this.camera;
    const { project } = this.camera.view();
    const names = Object.keys(this.recording.tables).filter(
      (name) => name !== "strikes" && this.layers.has(name),
    );
    const tracks = names.flatMap((name) => this.recording.present(name, moment));
    return tracks.flatMap((track) => {
      const { centre, radius } = sphereOf(track, moment);
      const spot = project(centre);
      if (!spot || spot.x < 0 || spot.y < 0 || spot.x > width || spot.y > height) return [];
      return { track, radius: radius / spot.pixel, distance: Math.hypot(spot.x - x, spot.y - y) };
    });
  }

  /** Selects what is at a point, or nothing. Of things that overlap there, the smallest wins. */
  pick(point, moment) {
    const miss = ({ distance, radius }) => Math.max(distance - radius, 0);
    const near = this.onScreen(point, moment).filter((found) => miss(found) <= CLICK_REACH);
    const [best] = near.sort((a, b) => miss(a) - miss(b) || a.radius - b.radius);
    this.clear();
    this.key = best ? keyOf(best.track) : null;
  }

  /** Goes through the entities from the middle of the view outward, or back with -1. */
  cycle(direction, moment) {
    const view = [moment.time, this.camera.view().matrix].join();
    if (this.queue.length === 0 || (view !== this.queueView && !this.isFollowed)) {
      const found = this.onScreen([this.camera.width / 2, this.camera.height / 2], moment);
      this.queue = found.sort((a, b) => a.distance - b.distance).map(({ track }) => keyOf(track));
      this.queueView = view;
      this.index = 0;
    } else {
      this.index = (this.index + direction + this.queue.length) % this.queue.length;
    }
    this.key = this.queue[this.index] ?? null;
  }

  /** The selected entity's track, if it is there at a moment. */
  track(moment) {
    return this.key ? this.recording.find(this.key, moment) : undefined;
  }
}

/** The key of what a missile flies at or a unit fires at, if that is an entity. */
export function targetOf(track, tick) {
  const { column } = track.table;
  const table = "target kind" in column && track.label(column["target kind"], tick);
  if (!table) return undefined;
  return {
    table,
    slot: track.at(column["target slot"], tick),
    generation: track.at(column["target generation"], tick),
  };
}
