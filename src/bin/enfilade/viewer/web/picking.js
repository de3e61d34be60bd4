// Finding entities by where they are on the screen.

import { sphereOf } from "./figures.js";

/** However small an entity is drawn, a click within this many pixels of its middle is on it. */
const LEAST_RADIUS = 7;
/** How far from that a click can be if it is on nothing, in pixels. */
const CLICK_REACH = 8;

/** Each of the tracks that is on the screen, with its radius and its distance from a point, in pixels. */
export function onScreen(tracks, camera, [x, y], moment) {
  const { width, height } = camera;
  const { project } = camera.view();
  return tracks.flatMap((track) => {
    const sphere = sphereOf(track, moment);
    const spot = project(sphere.centre);
    if (!spot || spot.x < 0 || spot.y < 0 || spot.x > width || spot.y > height) return [];
    const [radius, distance] = [sphere.radius / spot.pixel, Math.hypot(spot.x - x, spot.y - y)];
    // The depth of the sphere's near side, under the point.
    const depth = spot.depth - spot.pixel * Math.sqrt(Math.max(radius ** 2 - distance ** 2, 0));
    return { track, radius, distance, depth };
  });
}

/** The track at a point, if any. Of those there that no unit hides, the smallest wins. */
export function pickAt(tracks, camera, point, moment) {
  const size = ({ radius }) => Math.max(radius, LEAST_RADIUS);
  const miss = (found) => Math.max(found.distance - size(found), 0);
  const near = onScreen(tracks, camera, point, moment).filter((it) => miss(it) <= CLICK_REACH);
  // The spheres about boxes are too loose to hide anything.
  const covers = near.filter((it) => it.track.table.name === "units" && it.distance < it.radius);
  const seen = near.filter(({ depth }) => covers.every((cover) => cover.depth >= depth));
  seen.sort((a, b) => miss(a) - miss(b) || size(a) - size(b) || a.distance - b.distance);
  return seen[0]?.track;
}
