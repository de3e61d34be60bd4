// A unit: a sphere with a visor, painted on a quad. An item is its centre and its colour, and then
// its forward axis and its radius.
VARYING vec2 spot;
flat VARYING vec4 sphere;
flat VARYING mat3 axes;
flat VARYING vec3 paint;
flat VARYING vec3 forward;
flat VARYING float detail;

const float LEAST_PIXELS = 1.3;

#if VERTEX
void main() {
  vec4 centre = item(0);
  vec4 facing = item(1);
  float pixel = pixelAt(centre.xyz);
  sphere = vec4(centre.xyz, max(facing.w, LEAST_PIXELS * pixel));
  axes = facingEye(centre.xyz);
  paint = unpackColour(centre.w);
  forward = facing.xyz;
  detail = smoothstep(2.0, 5.0, facing.w / pixel);
  spot = quadCorner();
  gl_Position = toClip * vec4(centre.xyz + axes * vec3(spot, 0.0) * sphere.w, 1.0);
}
#else
void main() {
  float depth = 1.0 - dot(spot, spot);
  if (depth < 0.0) discard;
  vec3 normal = axes * vec3(spot, sqrt(depth));
  float visor = smoothstep(0.6, 0.65, dot(normal, forward)) * (1.0 - smoothstep(0.15, 0.19, abs(normal.z - 0.45)));
  vec3 shaded = lit(mix(paint, vec3(0.06, 0.08, 0.11), visor), normal);
  shaded += 0.3 * pow(max(dot(normal, normalize(SUN + axes[2])), 0.0), 40.0);
  fragment = vec4(mix(paint * (0.8 + 0.2 * depth), shaded, detail), 1.0);
  vec4 clip = toClip * vec4(sphere.xyz + normal * sphere.w, 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
}
#endif
