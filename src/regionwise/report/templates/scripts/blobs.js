// The page's data. packing.py is the other half.

export const payload = JSON.parse(document.getElementById("payload").textContent);
export const hasGenes = payload.modality.feature === "gene";

const blobs = document.querySelectorAll("script.blob");
const TYPES = { u1: Uint8Array, u2: Uint16Array, u4: Uint32Array, f4: Float32Array, rounded: Uint32Array };

/** Remembers what a function gave for each argument. */
export function remembered(make) {
  const known = new Map();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key);
  };
}

export const packedText = ([number]) => blobs[number].textContent;

export const unpack = (reference) => unpackText(packedText(reference), ...reference.slice(1));

export const inflate = (bytes) =>
  new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));

export async function unpackText(text, kind, length) {
  const response = inflate(decode(text).subarray(0, length));
  if (kind === "json") return response.json();
  const values = new TYPES[kind](interleave(await response.arrayBuffer(), TYPES[kind].BYTES_PER_ELEMENT));
  return kind === "rounded" ? expand(values) : values;
}

function decode(text) {
  const words = new Uint32Array(text.length / 5);
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const word = Math.floor(i / 5);
    words[word] = words[word] * 85 + (code === 126 ? 60 : code) - 33;
  }
  return new Uint8Array(words.buffer);
}

function interleave(buffer, width) {
  const planes = new Uint8Array(buffer);
  const bytes = new Uint8Array(planes.length);
  const count = planes.length / width;
  for (let plane = 0; plane < width; plane++) {
    for (let i = 0; i < count; i++) bytes[i * width + plane] = planes[plane * count + i];
  }
  return bytes.buffer;
}

function expand(codes) {
  const powers = Array.from({ length: 256 }, (_, exponent) => 10 ** (exponent - 50));
  const values = new Float64Array(codes.length);
  for (let i = 0; i < codes.length; i++) values[i] = (codes[i] & 0xffff) * powers[codes[i] >> 16];
  return values;
}
