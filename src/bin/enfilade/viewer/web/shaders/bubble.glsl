// A barrier or a jammer: a sphere that shows at its rim. An item is its centre and its colour, and then its
// radius and its strength from 0 to 1.
VARYING vec2 spot;
flat VARYING vec4 sphere;
flat VARYING mat3 axes;
flat VARYING vec4 paint;

#if VERTEX
void main() {
  sphere = vec4(item(0).xyz, item(1).x);
  axes = facingEye(sphere.xyz);
  paint = vec4(unpackColour(item(0).w), item(1).y);
  spot = quadCorner();
  gl_Position = toClip * vec4(sphere.xyz + axes * vec3(spot, 0.0) * sphere.w, 1.0);
}
#else
void main() {
  float depth = 1.0 - dot(spot, spot);
  if (depth < 0.0) discard;
  float strength = paint.a * (0.06 + 0.4 * pow(1.0 - sqrt(depth), 3.0));
  fragment = vec4(paint.rgb * strength, 0.6 * strength);
  vec4 clip = toClip * vec4(sphere.xyz + axes * vec3(spot, sqrt(depth)) * sphere.w, 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
}
#endif
