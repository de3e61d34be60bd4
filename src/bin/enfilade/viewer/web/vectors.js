// Vectors are arrays of three numbers.

export const RADIANS_PER_DEGREE = Math.PI / 180;

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const times = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const norm = (a) => Math.sqrt(dot(a, a));
export const unit = (a) => times(a, 1 / (norm(a) || 1));
export const between = (a, b, share) => plus(a, times(minus(b, a), share));

export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** The unit vector at a yaw from +X toward +Y and a pitch above the level, in degrees. */
export function heading(yaw, pitch) {
  const around = yaw * RADIANS_PER_DEGREE;
  const above = pitch * RADIANS_PER_DEGREE;
  return [Math.cos(around) * Math.cos(above), Math.sin(around) * Math.cos(above), Math.sin(above)];
}
