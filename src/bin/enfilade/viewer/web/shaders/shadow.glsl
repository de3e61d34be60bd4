// A soft patch straight below something, which shows how high it is. An item is its position, and
// then its level forward axis, half its length and half its width.
VARYING vec2 spot;
VARYING float strength;

#if VERTEX
void main() {
  vec3 position = item(0).xyz;
  vec4 shape = item(1);
  vec2 along = normalize(shape.xy + vec2(1.0e-4, 0.0));
  spot = quadCorner();
  vec2 offset = spot * shape.zw * 1.55;
  vec2 place = position.xy + along * offset.x + vec2(-along.y, along.x) * offset.y;
  float floorHeight = max(heightAt(place), water);
  float above = position.z - floorHeight;
  strength = 0.5 / (1.0 + 0.08 * max(above, 0.0)) * step(-shape.z, above);
  gl_Position = clipInFront(vec3(place, floorHeight + 0.02), 0.05 + 0.6 * max(shape.z, shape.w));
}
#else
void main() {
  fragment = vec4(0.0, 0.0, 0.0, strength * (1.0 - smoothstep(0.5, 1.0, length(spot))));
}
#endif
