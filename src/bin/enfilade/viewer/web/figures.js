// Draws what has a body at this moment: units and their turrets and barriers, missiles, platforms, solids
// and impacts.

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
const BARREL = 0xd9dee4;
const JAMMER = 0xb9a2d9;
/** The colour of a unit that the team whose fog is shown does not see. */
const UNSEEN = 0x3a3f47;
/** How far below its unit a building's box is drawn, in cells. */
const FOOTING = 1;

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

/** A missile's yaw and pitch. */
function anglesOf(track, moment) {
  const { yaw, pitch } = track.table.column;
  return [track.during(yaw, moment, 360), track.during(pitch, moment)];
}

/** A sphere about an entity, for picking it and marking it. */
export function sphereOf(track, moment) {
  const { column } = track.table;
  if ("size x" in column) {
    const { centre, half } = boxOf(track, moment);
    return { centre, radius: Math.min(Math.max(...half), norm(half) * 0.7) };
  }
  if (track.table.name === "missiles") {
    // Its position is that of its nose.
    const back = times(heading(...anglesOf(track, moment)), -DART[0]);
    return { centre: plus(track.position(moment), back), radius: DART[0] };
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
    this.bubbles = new Batch(gpu, 2);
    this.areMissilesFew = recording.mostShown("missiles") <= FEW_MISSILES;
    this.flashColours = {
      missiles: endingColouring(recording, "missiles").colours,
      units: endingColouring(recording, "units").colours,
    };
  }

  update(moment, layers) {
    const { balls, shadows, flashes, bubbles } = this;
    for (const batch of [...Object.values(this.bodies), balls, shadows, flashes, bubbles])
      batch.clear();
    const shown = (name) => (layers.has(name) ? this.looks.shown(name, moment) : []);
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
    const yaw = track.during(column.yaw, moment, 360);
    const forward = heading(yaw, 0);
    const isSeen = this.recording.fog.shows(position);
    const colour = isSeen ? this.looks.colourOf(track, moment.tick) : UNSEEN;
    const at = (name) => track.at(column[name], moment.tick);
    const roof = at("roof");
    if (roof > 0) {
      const half = [at("length") / 2, at("width") / 2, (roof + FOOTING) / 2];
      this.addBlock(plus(position, [0, 0, (roof - FOOTING) / 2]), colour, forward, half);
      this.addShadow(position, forward, half[0], half[1]);
    } else {
      this.balls.vector(position, colour).vector(forward, radius);
      this.addShadow(position, forward, radius, radius);
    }
    if (!isSeen) return;
    for (let turret = 1; turret <= at("turrets"); turret++) {
      const along = heading(yaw + track.during(column[`turret ${turret}`], moment, 360), 0);
      const size = Math.max(radius, 0.5) / turret;
      const mount = plus(position, [0, 0, (roof || 0.85 * radius) + 0.3 * (turret - 1) * radius]);
      const half = [0.8 * size, 0.13 * size, 0.13 * size];
      this.addBlock(plus(mount, times(along, 0.6 * size)), BARREL, along, half);
    }
    if (at("barrier radius") > 0) {
      const strength = at("barrier") / (at("barrier") + 20);
      this.bubbles.vector(position, colour).texel(at("barrier radius"), strength, 0, 0);
    }
    if (at("jammer range") > 0)
      this.bubbles.vector(position, JAMMER).texel(at("jammer range"), 0.4, 0, 0);
  }

  /** An upright box. */
  addBlock(centre, colour, forward, half) {
    this.bodies.boxes.vector(centre, colour).vector(forward, 1).vector([0, 0, 1]).vector(half);
  }

  addMissile(track, moment) {
    const position = track.position(moment);
    const [yaw, pitch] = anglesOf(track, moment);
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
      if (track.ending && age >= 0 && age < 1 && this.looks.shows(track, track.last)) {
        this.flashes.vector(track.positionAt(track.last), this.flashColours[name][track.ending]);
        this.flashes.texel(age, radius, pixels, 0);
      }
    });
  }

  drawOpaque() {
    this.balls.draw("ball");
    for (const [name, mesh] of Object.entries(this.meshes)) {
      const [{ texture, count }] = mesh.upload();
      this.bodies[name].draw("body", { mesh: texture, corners: count });
    }
  }
}
