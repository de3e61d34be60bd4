// A mesh. An item is: its centre and its colour; its forward axis and the least pixels that half of
// its length is drawn as; its up axis and how far its ends are pulled apart; half its size and its glow.
VARYING vec3 paint;
VARYING vec3 normal;
VARYING float glow;

#if VERTEX
uniform sampler2D mesh;

void main() {
  vec4 centre = item(0);
  vec4 forward = item(1);
  vec4 up = item(2);
  vec4 size = item(3);
  vec4 corner = texelOf(mesh, gl_VertexID % corners * 2);
  mat3 axes = mat3(normalize(forward.xyz), normalize(cross(up.xyz, forward.xyz)), normalize(up.xyz));
  float longest = max(max(size.x, size.y), max(size.z, 1.0e-3));
  vec3 offset = corner.xyz * (size.xyz + 1.0e-3) * max(forward.w * pixelAt(centre.xyz) / longest, 1.0);
  offset.x += corner.w * up.w;
  paint = unpackColour(centre.w);
  normal = axes * (texelOf(mesh, gl_VertexID % corners * 2 + 1).xyz / (size.xyz + 1.0e-3));
  glow = size.w;
  gl_Position = toClip * vec4(centre.xyz + axes * offset, 1.0);
}
#else
void main() {
  fragment = vec4(mix(lit(paint, normalize(normal)), paint * 0.8 + 0.3, glow), 1.0);
}
#endif
