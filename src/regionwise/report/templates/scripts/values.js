// A feature's values at every place, on the scale that the map colours.

import { hasGenes, payload, remembered, unpack } from "blobs";
import { catalogue } from "catalogue";
import { n } from "places";

const about = payload.features;
const depths = remembered(() => unpack(about.depth));

export const modelArrays = remembered(async () => {
  const entries = Object.entries(about.model.arrays);
  return Object.fromEntries(await Promise.all(entries.map(async ([name, blob]) => [name, await unpack(blob)])));
});

export const isHeld = (feature) => catalogue.block[feature] >= 0;

/** `measured`, the `counts` behind it, and `denoised` if the page has that. */
export async function valuesOf(feature) {
  const [gaps, data] = await Promise.all(catalogue.blocks[catalogue.block[feature]].map(unpack));
  const raw = new Float64Array(n);
  const start = catalogue.start[feature];
  for (let i = start, place = 0; i < start + catalogue.size[feature]; i++) {
    place += gaps[i];
    raw[place] = data[i];
  }
  const stored = about.denoised?.[feature];
  const denoised = stored && (await unpack(stored));
  if (!hasGenes) return { measured: raw, denoised };
  const depth = await depths();
  const measured = raw.map((molecules, i) => molecules && Math.log2(1 + (1e6 * molecules) / (depth[i] || 1)));
  const isModelled = about.model && feature < about.kept;
  return { measured, counts: raw, denoised: isModelled ? posterior(await modelArrays(), feature, raw) : denoised };
}

/** As CountModel._posterior. */
function posterior(model, gene, counts) {
  const { rank, regions, mean_depth, overdispersion, floor } = about.model;
  const isPatterned = model.patterned[gene];
  return counts.map((molecules, i) => {
    let relative = 1;
    for (let k = 0; k < rank; k++) relative += model.factors[i * rank + k] * model.loadings[gene * rank + k];
    const rate = Math.max(relative, floor) * model.scale_factors[gene * regions + model.region[i]] * model.shares[gene];
    const trust = (rate * (isPatterned ? model.depth[i] : mean_depth)) / model.theta[gene] + overdispersion;
    const share = (rate + (molecules && (trust * molecules) / model.depth[i])) / (1 + trust);
    return Math.log2(1 + 1e6 * share * (isPatterned ? model.row_scale[i] : 1));
  });
}

/** A range that a few extreme places cannot flatten, as in the figures. */
export function limitsOf(...versions) {
  const stride = Math.ceil(n / 20_000);
  const sample = Float64Array.from(versions.flatMap((values) => [...values.filter((_, i) => i % stride === 0)])).sort();
  const [low, high] = [0.005, 0.995].map((share) => sample[Math.round(share * (sample.length - 1))]);
  if (high > low) return [low, high];
  const top = Math.max(...versions.map((values) => values.reduce((most, value) => Math.max(most, value))));
  return [low, top > low ? top : low + 1];
}
