// What every shader begins with. Lengths are in cells, and pixels are those of CSS.
precision highp float;
precision highp int;
precision highp sampler2D;

uniform mat4 toClip;
uniform vec3 eye;
uniform vec3 eyeUp;
uniform float nearest;
uniform vec4 focus; // What the camera orbits, and how far away that is.
uniform vec2 viewport;
uniform float pixelAngle;
uniform vec3 night;

uniform sampler2D heights;
uniform sampler2D ice;
uniform sampler2D fog;
uniform vec4 fogExtent;
uniform vec4 land; // The terrain's low corner and its high one.
uniform vec2 relief; // Its lowest and its highest heights.
uniform float water;

const vec3 SUN = vec3(-0.6, -0.33, 0.73);

// From 0 to 1 across the terrain.
vec2 acrossLand(vec2 point) {
  return (point - land.xy) / (land.zw - land.xy);
}

float heightAt(vec2 point) {
  vec2 last = vec2(textureSize(heights, 0) - 1);
  vec2 grid = clamp(acrossLand(point), 0.0, 1.0) * last;
  ivec2 square = ivec2(min(floor(grid), last - 1.0));
  vec2 share = grid - vec2(square);
  vec2 west = vec2(texelFetch(heights, square, 0).r, texelFetch(heights, square + ivec2(0, 1), 0).r);
  vec2 east = vec2(texelFetch(heights, square + ivec2(1, 0), 0).r, texelFetch(heights, square + 1, 0).r);
  vec2 sides = mix(west, east, share.x);
  return mix(sides.x, sides.y, share.y);
}

// Warm sun and cool sky. The square root stands for the screen's gamma.
vec3 lit(vec3 colour, vec3 normal) {
  vec3 sky = vec3(0.26, 0.30, 0.38) * (0.7 + 0.3 * normal.z);
  return colour * sqrt(sky + vec3(1.0, 0.92, 0.78) * max(dot(normal, SUN), 0.0));
}

#if VERTEX
#define VARYING out

uniform sampler2D items;
uniform int itemTexels;
uniform int corners;

vec4 texelOf(sampler2D batch, int index) {
  return texelFetch(batch, ivec2(index % TEXTURE_SIDE, index / TEXTURE_SIDE), 0);
}

// A texel of the item that this vertex belongs to.
vec4 item(int texel) {
  return texelOf(items, gl_VertexID / corners * itemTexels + texel);
}

// Which of a quad's corners this vertex is, counter-clockwise from 0.
int quadIndex() {
  int vertex = gl_VertexID % 6;
  return vertex == 3 ? 0 : vertex > 3 ? vertex - 2 : vertex;
}

// That corner, from -1 to 1.
vec2 quadCorner() {
  int index = quadIndex();
  return vec2(index == 1 || index == 2 ? 1.0 : -1.0, index >= 2 ? 1.0 : -1.0);
}

vec3 unpackColour(float colour) {
  return vec3(ivec3(colour) >> ivec3(16, 8, 0) & 255) / 255.0;
}

// The cells that a pixel covers at a point.
float pixelAt(vec3 point) {
  return distance(point, eye) * pixelAngle;
}

// Right, up and toward the eye, for a quad that faces it from a point.
mat3 facingEye(vec3 point) {
  vec3 back = normalize(eye - point);
  vec3 right = normalize(cross(eyeUp, back));
  return mat3(right, cross(back, right), back);
}

// Moves a point toward the eye, so that what it lies on does not hide it.
vec4 clipInFront(vec3 point, float cells) {
  float range = distance(point, eye);
  return toClip * vec4(mix(point, eye, min(cells / range + 0.002, 0.5)), 1.0);
}

#else
#define VARYING in
out vec4 fragment;

// From 1 on lines that are `gap` apart to 0 between them. They fade before they crowd together.
float gridLines(vec2 point, float gap) {
  vec2 pixel = fwidth(point) / gap + 1.0e-6;
  vec2 off = abs(fract(point / gap + 0.5) - 0.5) / pixel;
  return (1.0 - min(min(off.x, off.y), 1.0)) * (1.0 - smoothstep(0.02, 0.15, max(pixel.x, pixel.y)));
}

// A number from 0 to 1 that has nothing to do with those of a cell's neighbours.
float scatter(vec2 cell) {
  uvec2 place = uvec2(ivec2(cell));
  uint bits = place.x * 0x9e3779b1u ^ place.y * 0x7f4a7c15u;
  return float((bits ^ bits >> 15) * 0x9e3779b1u >> 16) / 65535.0;
}

// Smooth, from 0 to 1, with bumps about 1 apart.
float mottle(vec2 point) {
  vec2 cell = floor(point);
  vec2 share = smoothstep(0.0, 1.0, point - cell);
  float south = mix(scatter(cell), scatter(cell + vec2(1, 0)), share.x);
  return mix(south, mix(scatter(cell + vec2(0, 1)), scatter(cell + 1.0), share.x), share.y);
}

// From 0 to 1, with the steps between cells rounded off.
float iceAt(vec2 point) {
  return smoothstep(0.4, 0.6, texture(ice, acrossLand(point)).r);
}

// What a colour comes to under the chosen team's fog.
vec3 fogged(vec3 colour, vec2 point) {
  return colour * texture(fog, (point - fogExtent.xy) / (fogExtent.zw - fogExtent.xy)).r;
}

vec3 iceColour(vec2 point) {
  return mix(vec3(0.38, 0.52, 0.62), vec3(0.48, 0.61, 0.69), mottle(point * vec2(0.11, 0.17)));
}
#endif
