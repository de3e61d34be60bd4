// An impact: a glow that dies away inside a ring that spreads. An item is its position and its
// colour, and then its age from 0 to 1, its radius, and its least radius in pixels.
VARYING vec2 spot;
VARYING vec4 paintAndAge;

#if VERTEX
void main() {
  vec4 centre = item(0);
  vec4 shape = item(1);
  float radius = max(shape.y, shape.z * pixelAt(centre.xyz));
  spot = quadCorner();
  paintAndAge = vec4(unpackColour(centre.w), shape.x);
  gl_Position = clipInFront(centre.xyz + facingEye(centre.xyz) * vec3(spot, 0.0) * radius, radius);
}
#else
void main() {
  float left = 1.0 - paintAndAge.w;
  float off = length(spot);
  float core = pow(max(1.0 - off, 0.0), 2.0) * left * left;
  float ring = (1.0 - smoothstep(0.0, 0.12, abs(off - 0.88 + 0.7 * left * left))) * left;
  float strength = min(1.5 * core + 0.3 * ring, 1.0);
  fragment = vec4(paintAndAge.rgb * strength, 0.6 * strength);
}
#endif
