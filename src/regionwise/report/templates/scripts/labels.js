// The supplied labels, and how far a cut agrees with them.

import { payload, unpack } from "blobs";
import { n } from "places";

const about = payload.regions.labels;
export const labels = about && { ...about, codes: await unpack(about.codes) };

/** Regions x labels: how many places have both. Those with no label are left out. */
function crossed(cut) {
  const table = cut.byCode.map(() => labels.names.map(() => 0));
  const none = labels.names.indexOf(labels.none);
  for (let i = 0; i < n; i++) if (labels.codes[i] !== none) table[cut.codes[i]][labels.codes[i]]++;
  return table;
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const pairs = (sizes) => sum(sizes.map((size) => (size * (size - 1)) / 2));

export function adjustedRandIndex(cut) {
  const table = crossed(cut);
  const rows = pairs(table.map(sum));
  const columns = pairs(labels.names.map((_, label) => sum(table.map((row) => row[label]))));
  const chance = (rows * columns) / pairs([sum(table.flat())]);
  const most = (rows + columns) / 2;
  return most === chance ? 1 : (pairs(table.flat()) - chance) / (most - chance);
}

/** Such as "L5 80%, L6 20%". The shares are of all the region's places, with a label or without. */
export function labelsIn(cut, region) {
  const row = labels.names.map(() => 0);
  for (let i = 0; i < n; i++) if (cut.codes[i] === region.code) row[labels.codes[i]]++;
  const shares = row.map((places, label) => [labels.names[label], (100 * places) / sum(row)]);
  const leading = shares.sort((a, b) => b[1] - a[1]).filter(([, share], rank) => share >= 5 || rank === 0);
  return leading.map(([name, share]) => `${name} ${share.toFixed(0)}%`).join(", ");
}
