// A piece of a line. An item is its two ends, each with its time, and then its colour, its alpha, and
// its least widths in pixels and in cells. A trail has `fadeTicks`, and stops at the time `now`.
VARYING vec4 colour;
VARYING vec2 edge; // Pixels from the middle, and half the width.

#if VERTEX
uniform float now;
uniform float fadeTicks;

void main() {
  vec4 from = item(0);
  vec4 to = item(1);
  vec4 style = item(2);
  vec2 corner = quadCorner();
  float alpha = style.y;
  if (fadeTicks > 0.0) {
    to = mix(from, to, clamp((now - from.w) / (to.w - from.w), 0.0, 1.0));
    alpha *= clamp(1.0 - (now - (corner.x < 0.0 ? from.w : to.w)) / fadeTicks, 0.0, 1.0);
  }
  vec4 start = clipInFront(from.xyz, style.w);
  vec4 end = clipInFront(to.xyz, style.w);
  // What is behind the eye would be turned about on the screen.
  if (start.w < nearest && end.w >= nearest) start = mix(start, end, (nearest - start.w) / (end.w - start.w));
  if (end.w < nearest && start.w >= nearest) end = mix(end, start, (nearest - end.w) / (start.w - end.w));
  vec2 along = (end.xy / end.w - start.xy / start.w) * viewport;
  vec4 clip = corner.x < 0.0 ? start : end;
  float width = min(max(style.z, style.w / (clip.w * pixelAngle)), fadeTicks > 0.0 ? 3.0 : 40.0);
  float reach = 0.5 * width + 0.5;
  clip.xy += vec2(-along.y, along.x) / max(length(along), 1.0e-6) * corner.y * reach * 2.0 / viewport * clip.w;
  edge = vec2(corner.y * reach, 0.5 * width);
  colour = vec4(unpackColour(style.x), 1.0) * alpha;
  gl_Position = clip;
}
#else
void main() {
  fragment = colour * clamp(edge.y + 0.5 - abs(edge.x), 0.0, 1.0);
}
#endif
