// The water's surface: either where it is open, or where ice lies on it.
VARYING vec2 place;

#if VERTEX
void main() {
  place = mix(land.xy, land.zw, quadCorner() * 0.5 + 0.5);
  gl_Position = toClip * vec4(place, water, 1.0);
}
#else
uniform int frozen;

void main() {
  if (int(iceAt(place) > 0.5) != frozen) discard;
  float depth = 1.0 - exp(-1.2 * max(water - heightAt(place), 0.0));
  vec4 open = vec4(mix(vec3(0.16, 0.40, 0.47), vec3(0.06, 0.19, 0.34), depth), 1.0);
  vec3 sheet = lit(iceColour(place), vec3(0, 0, 1));
  fragment = frozen == 1 ? vec4(sheet, 1.0) : open * mix(0.4, 0.75, depth);
  fragment.rgb = fogged(fragment.rgb, place);
}
#endif
