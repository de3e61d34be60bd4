// Lines at a height of 0, in a world with no terrain. They fade away from the camera's target.
VARYING vec2 place;

#if VERTEX
void main() {
  place = focus.xy + quadCorner() * focus.w;
  gl_Position = toClip * vec4(place, 0.0, 1.0);
}
#else
void main() {
  float lines = 0.1 * gridLines(place, 1.0) + 0.14 * (gridLines(place, 10.0) + gridLines(place, 100.0));
  float fade = 1.0 - smoothstep(0.3, 1.0, distance(place, focus.xy) / focus.w);
  fragment = vec4(0.55, 0.68, 0.82, 1.0) * (0.09 + lines) * fade;
}
#endif
