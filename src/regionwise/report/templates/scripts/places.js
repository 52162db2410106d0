// The spots, cells or tiles that the map draws.

import { payload, remembered, unpack } from "blobs";

export const { n, origin, extent, spacing, tiles, y_sign: ySign } = payload.places;

const { step } = payload.places;
const steps = await unpack(payload.places.xy);
export const xs = new Float64Array(n).map((_, i) => origin[0] + steps[i] * step);
export const ys = new Float64Array(n).map((_, i) => origin[1] + steps[n + i] * step);

/** How many locations each tile holds; null where each place is one. */
export const sizes = tiles ? await unpack(tiles.sizes) : null;

export const ids = remembered(() => unpack(payload.places.ids));

export async function nameOf(place) {
  if (!tiles) return (await ids())[place];
  return `${sizes[place]} ${payload.unit} near x ${xs[place].toFixed(0)}, y ${(ySign * ys[place]).toFixed(0)}`;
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
