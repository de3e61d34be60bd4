// Draws what has a body at this moment: units, missiles, platforms, solids and impacts.

import { Batch } from "./gpu.js";
import { boxMesh, dartMesh, pillMesh } from "./meshes.js";
import { endingColouring } from "./palette.js";
import { heading, norm, plus, times } from "./vectors.js";

export const FLASH_SECONDS = 0.4;
/** The size at which a unit with no radius is drawn, in cells. */
const SMALLEST_UNIT = 0.12;
/** Half of a missile's length, width and height, in cells. */
const DART = [0.24, 0.09, 0.09];
/** More missiles than this are drawn smaller, and with no shadows. */
const FEW_MISSILES = 2000;

/** The middle, the axes and half the size of a platform or a solid. */
export function boxOf(track, moment) {
  const { column, name } = track.table;
  const [forward, up, size] = ["forward x", "up x", "size x"].map((first) =>
    track.vector(column[first], moment),
  );
  // A platform's position is the middle of its deck.
  const centre = plus(track.position(moment), times(up, name === "platforms" ? -size[2] / 2 : 0));
  return { centre, forward, up, half: times(size, 0.5) };
}

/** A sphere about an entity, for picking it and marking it. */
export function sphereOf(track, moment) {
  const { column } = track.table;
  if ("size x" in column) {
    const { centre, half } = boxOf(track, moment);
    return { centre, radius: Math.min(Math.max(...half), norm(half) * 0.7) };
  }
  const radius = "radius" in column ? track.at(column.radius, moment.tick) : 0;
  return { centre: track.position(moment), radius };
}

export class Figures {
  constructor(gpu, recording, looks) {
    Object.assign(this, { recording, looks });
    this.meshes = { boxes: boxMesh(gpu), pills: pillMesh(gpu), darts: dartMesh(gpu) };
    this.bodies = { boxes: new Batch(gpu, 4), pills: new Batch(gpu, 4), darts: new Batch(gpu, 4) };
    this.balls = new Batch(gpu, 2);
    this.shadows = new Batch(gpu, 2);
    this.flashes = new Batch(gpu, 2);
    this.areMissilesFew = recording.mostShown("missiles") <= FEW_MISSILES;
    this.flashColours = {
      missiles: endingColouring(recording, "missiles").colours,
      units: endingColouring(recording, "units").colours,
    };
  }

  update(moment, layers) {
    for (const batch of [...Object.values(this.bodies), this.balls, this.shadows, this.flashes])
      batch.clear();
    const shown = (name) => (layers.has(name) ? this.recording.present(name, moment) : []);
    for (const track of shown("units")) this.addUnit(track, moment);
    for (const track of shown("missiles")) this.addMissile(track, moment);
    for (const track of [...shown("platforms"), ...shown("solids")]) this.addBox(track, moment);
    if (layers.has("impacts")) {
      this.addFlashes("missiles", moment, {
        radius: this.areMissilesFew ? 0.7 : 0.5,
        pixels: this.areMissilesFew ? 5 : 2,
      });
      this.addFlashes("units", moment, { radius: 1.6, pixels: 6 });
    }
  }

  addShadow(position, forward, length, width) {
    this.shadows.vector(position).texel(forward[0], forward[1], length, width);
  }

  addUnit(track, moment) {
    const { column } = track.table;
    const position = track.position(moment);
    const radius = Math.max(track.at(column.radius, moment.tick), SMALLEST_UNIT);
    const forward = heading(track.during(column.yaw, moment, 360), 0);
    this.balls.vector(position, this.looks.colourOf(track, moment.tick)).vector(forward, radius);
    this.addShadow(position, forward, radius, radius);
  }

  addMissile(track, moment) {
    const { column } = track.table;
    const position = track.position(moment);
    const [yaw, pitch] = [
      track.during(column.yaw, moment, 360),
      track.during(column.pitch, moment),
    ];
    const forward = heading(yaw, pitch);
    const pixels = this.areMissilesFew ? 3.5 : 1.6;
    this.bodies.darts.vector(position, this.looks.colourOf(track, moment.tick));
    this.bodies.darts
      .vector(forward, pixels)
      .vector(heading(yaw, pitch + 90))
      .vector(DART, 0.65);
    if (this.areMissilesFew) this.addShadow(position, forward, DART[0], 1.5 * DART[1]);
  }

  addBox(track, moment) {
    const { centre, forward, up, half } = boxOf(track, moment);
    const { shape } = track.table.column;
    const isRound = shape !== undefined && track.label(shape, moment.tick) !== "box";
    const batch = isRound ? this.bodies.pills : this.bodies.boxes;
    batch.vector(centre, this.looks.colourOf(track, moment.tick)).vector(forward, 1);
    if (isRound) batch.vector(up, half[0] - half[1]).texel(half[1], half[1], half[1], 0);
    else batch.vector(up).vector(half);
    this.addShadow(centre, forward, half[0], half[1]);
  }

  addFlashes(name, { time, tick }, { radius, pixels }) {
    const span = FLASH_SECONDS * this.recording.tickRate;
    this.recording.eachMove(name, Math.ceil(time - span), tick, (track) => {
      const age = (time - track.endTime) / span;
      if (track.ending && age >= 0 && age < 1) {
        this.flashes.vector(track.positionAt(track.last), this.flashColours[name][track.ending]);
        this.flashes.texel(age, radius, pixels, 0);
      }
    });
  }

  drawOpaque() {
    this.balls.draw("ball");
    for (const [name, mesh] of Object.entries(this.meshes)) {
      this.bodies[name].draw("body", { mesh: mesh.upload(), corners: mesh.count });
    }
  }
}
