// The spots, cells or tiles that the map draws.

import { payload, remembered, unpack } from "blobs";

export const { n, origin, extent, spacing, tiles } = payload.places;

const { step } = payload.places;
const steps = await unpack(payload.places.xy);
export const xs = new Float64Array(n).map((_, i) => origin[0] + steps[i] * step);
export const ys = new Float64Array(n).map((_, i) => origin[1] + steps[n + i] * step);

/** How many locations each tile holds; null where each place is one. */
export const sizes = tiles ? await unpack(tiles.sizes) : null;

export const ids = remembered(() => unpack(payload.places.ids));

export async function nameOf(place) {
  if (!tiles) return (await ids())[place];
  return `${sizes[place]} ${payload.unit} near x ${xs[place].toFixed(0)}, y ${ys[place].toFixed(0)}`;
}

/** The nearest place within reach, or -1. */
export function nearest([x, y], reach) {
  let found = -1;
  let least = reach * reach;
  for (let i = 0; i < n; i++) {
    const squared = (xs[i] - x) * (xs[i] - x) + (ys[i] - y) * (ys[i] - y);
    if (squared < least) {
      found = i;
      least = squared;
    }
  }
  return found;
}

/** 1 for each place inside the polygon. Edges are sorted into bands, so that a place meets only a few. */
export function inside(polygon) {
  const band = (y) => Math.min(Math.max(Math.floor((255 * (y - origin[1])) / (extent[1] || 1)), 0), 255);
  const bands = Array.from({ length: 256 }, () => []);
  polygon.forEach(([x0, y0], i) => {
    const [x1, y1] = polygon.at(i - 1);
    for (let b = band(Math.min(y0, y1)); b <= band(Math.max(y0, y1)); b++) bands[b].push({ x0, y0, x1, y1 });
  });
  const mask = new Uint8Array(n);
  for (let i = 0; i < n; i++) {
    for (const { x0, y0, x1, y1 } of bands[band(ys[i])]) {
      if (y0 > ys[i] !== y1 > ys[i] && xs[i] < x0 + ((ys[i] - y0) * (x1 - x0)) / (y1 - y0)) mask[i] ^= 1;
    }
  }
  return mask;
}
