// The terrain. A vertex's number is that of its height.
VARYING vec3 place;
VARYING vec3 slope;

#if VERTEX
void main() {
  ivec2 size = textureSize(heights, 0);
  ivec2 at = ivec2(gl_VertexID % size.x, gl_VertexID / size.x);
  vec2 spacing = (land.zw - land.xy) / vec2(size - 1);
  place = vec3(land.xy + vec2(at) * spacing, texelFetch(heights, at, 0).r);
  ivec2 low = max(at - 1, 0);
  ivec2 high = min(at + 1, size - 1);
  vec2 rise = vec2(
    texelFetch(heights, ivec2(high.x, at.y), 0).r - texelFetch(heights, ivec2(low.x, at.y), 0).r,
    texelFetch(heights, ivec2(at.x, high.y), 0).r - texelFetch(heights, ivec2(at.x, low.y), 0).r
  );
  slope = vec3(-rise / (vec2(high - low) * spacing), 1.0);
  gl_Position = toClip * vec4(place, 1.0);
}
#else
void main() {
  bool isLevel = relief.x == relief.y;
  float height = isLevel ? 0.35 : (place.z - relief.x) / (relief.y - relief.x);
  vec3 colour = mix(vec3(0.16, 0.25, 0.20), vec3(0.36, 0.38, 0.26), height);
  colour *= 0.93 + 0.14 * mottle(place.xy * 0.13);
  colour = mix(colour, vec3(0.36, 0.33, 0.31), smoothstep(0.5, 1.1, length(slope.xy)));
  colour = mix(vec3(0.42, 0.40, 0.30), colour, smoothstep(0.0, 0.15, place.z - water));
  colour = mix(colour, iceColour(place.xy), iceAt(place.xy));
  // Lines give level ground a scale, and contours give hills a shape.
  float lines = isLevel
    ? 0.5 * gridLines(place.xy, 1.0) + gridLines(place.xy, 10.0)
    : gridLines(place.zz + 0.01, exp2(ceil(log2((relief.y - relief.x) / 12.0))));
  // Slopes are lit as if they were steeper, or gentle hills would not show.
  colour = lit(colour * (1.0 - 0.13 * lines), normalize(slope * vec3(2.2, 2.2, 1.0)));
  fragment = vec4(fogged(colour, place.xy), 1.0);
}
#endif
