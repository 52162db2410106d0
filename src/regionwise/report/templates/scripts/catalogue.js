// The genes or ions of the page, and what each is called. Those that were analysed come first.

import { payload, unpack } from "blobs";

export const catalogue = await unpack(payload.features.catalogue);

export const MASS = /^\d+(?:[.,](\d*))?$/;

const identities = new Map(payload.names.identities?.map(([name, ...identity]) => [name, identity]));

export const isKept = (feature) => feature < payload.features.kept;

export function titleOf(feature) {
  const name = catalogue.names[feature];
  return MASS.test(name) ? payload.modality.prefix + name : name;
}

/** Such as "putative PC(34:1) [M+K]+, FDR 0.05"; empty if the ion has no identity that passes. */
export function identityOf(name) {
  const [identity, fdr] = identities.get(name) ?? [];
  return identity ? `putative ${identity}, FDR ${fdr}` : "";
}

/** What follows an ion's name in a sentence. */
export const inBrackets = (name) => (identityOf(name) ? ` (${identityOf(name)})` : "");
