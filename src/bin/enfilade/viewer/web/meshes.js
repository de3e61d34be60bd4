// The shapes of body.glsl, from -1 to 1 with X forward. Each corner has a position, a side, and a
// normal. The side says which end of a capsule it moves with.

import { Batch } from "./gpu.js";
import { cross, heading, minus, plus, times, unit } from "./vectors.js";

const QUAD = [0, 1, 2, 0, 2, 3];
const PILL_SIDES = 20;
const PILL_RINGS = 6;

function addFace(mesh, points) {
  const normal = unit(cross(minus(points[1], points[0]), minus(points[2], points[0])));
  for (const corner of QUAD.slice(0, 3 * (points.length - 2)))
    mesh.vector(points[corner]).vector(normal);
}

export function boxMesh(gpu) {
  const mesh = new Batch(gpu, 2);
  const axis = (index) => [0, 1, 2].map((other) => +(other === index % 3));
  for (let face = 0; face < 6; face++) {
    const sign = face < 3 ? 1 : -1;
    const [out, across, along] = [
      times(axis(face), sign),
      times(axis(face + 1), sign),
      axis(face + 2),
    ];
    const corner = (u, v) => plus(out, plus(times(across, u), times(along, v)));
    addFace(mesh, [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)]);
  }
  return mesh;
}

/** Its nose is at the origin, which is where a missile is. */
export function dartMesh(gpu) {
  const mesh = new Batch(gpu, 2);
  const rim = (index) => [-1.5, ...heading(90 + 120 * index, 0).slice(0, 2)];
  for (let side = 0; side < 3; side++) {
    addFace(mesh, [[0, 0, 0], rim(side), rim(side + 1)]);
    addFace(mesh, [[-2, 0, 0], rim(side + 1), rim(side)]);
  }
  return mesh;
}

/** A sphere whose halves can be pulled apart. */
export function pillMesh(gpu) {
  const mesh = new Batch(gpu, 2);
  const addCorner = (ring, side) => {
    // The equator comes twice, once for each half.
    const end = ring <= PILL_RINGS ? -1 : 1;
    const latitude = (90 * (end < 0 ? ring : ring - 1)) / PILL_RINGS - 90;
    const [y, z, x] = heading((360 * side) / PILL_SIDES, latitude);
    mesh.texel(x, y, z, end).texel(x, y, z, 0);
  };
  for (let ring = 0; ring <= 2 * PILL_RINGS; ring++) {
    for (let side = 0; side < PILL_SIDES; side++) {
      for (const corner of QUAD) addCorner(ring + (corner >> 1), side + (((corner + 1) >> 1) % 2));
    }
  }
  return mesh;
}
