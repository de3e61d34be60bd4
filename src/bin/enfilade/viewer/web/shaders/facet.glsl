// A flat quad. An item is its four corners, counter-clockwise, each with the colour.
VARYING vec3 colour;
VARYING vec2 place;

#if VERTEX
void main() {
  vec4 corner = item(quadIndex());
  vec3 normal = cross(item(2).xyz - item(0).xyz, item(3).xyz - item(1).xyz);
  colour = lit(unpackColour(corner.w), normalize(normal));
  place = corner.xy;
  gl_Position = toClip * vec4(corner.xyz, 1.0);
}
#else
void main() {
  fragment = vec4(colour * (0.93 + 0.09 * mottle(place * 0.2) + 0.05 * mottle(place)), 1.0);
}
#endif
