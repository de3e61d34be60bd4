// Reads what coding.rs writes.

export const STEPS_PER_CELL = 256;

export function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

export async function unpack(text) {
  const stream = new Response(fromBase64(text)).body.pipeThrough(
    new DecompressionStream("deflate"),
  );
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export class Reader {
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  get done() {
    return this.at >= this.bytes.length;
  }

  number() {
    let bits = 0;
    for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      byte = this.bytes[this.at++];
      bits |= (byte & 0x7f) << shift;
    }
    return (bits >>> 1) ^ -(bits & 1);
  }

  numbers(count) {
    const numbers = new Int32Array(count);
    for (let index = 0; index < count; index++) numbers[index] = this.number();
    return numbers;
  }

  /** Reads all but the first of a series that is coded as differences, and scales it into `out`. */
  series({ first, order, count, steps }, out, start) {
    // The latest value and its first and second differences. Sums wrap, as they did when coded.
    let value = first;
    let slope = 0;
    let bend = 0;
    out[start] = value / steps;
    for (let index = 1; index < count; index++) {
      const depth = Math.min(order, index);
      const number = order === 0 ? 0 : this.number();
      bend = depth === 3 ? (bend + number) | 0 : number;
      slope = depth >= 2 ? (slope + bend) | 0 : number;
      value = (value + slope) | 0;
      out[start + index] = value / steps;
    }
  }
}
