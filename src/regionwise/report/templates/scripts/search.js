// What a typed text means: a gene by any of its names, an ion by its mass or a compound's name, or several of these.

import { hasGenes, payload, remembered, unpack } from "blobs";
import { catalogue, isKept, MASS } from "catalogue";

const { names } = catalogue;
const LEAST_PPM = 10;
const ADDUCT = /(\[M[^\]]*\]|([+-](H2O|NH4|NA|CL|H|K))+)[+-]?(,M\+\d)?$/;
const exact = new Map(names.map((name, i) => [name, i]).reverse());

/** As `genes.folded`. A compound is the same with its brackets or without, and with an adduct after it. */
export function folded(name) {
  const upper = name.trim().toUpperCase();
  if (hasGenes) return upper.replace(/^(ENS[A-Z]*\d+)\.\d+$/, "$1").replaceAll(".", "-");
  return upper.replace(/[\s()]/g, "").replace(ADDUCT, "");
}

export const withoutUnit = (text) => (hasGenes ? text : text.replace(/\bm\/?z(?=[\s\d=:]|$)[\s=:]*/gi, "")).trim();

/** A comma parts names, unless it is the decimal mark of a mass. */
export const wordsOf = (text) =>
  withoutUnit(text)
    .split(hasGenes ? /[\s,;]+/ : /[\s;]+|(?<!\d),|,(?!\d)|(?<=\.\d+),/)
    .filter(Boolean);

/** For each folded name, its matches: the `feature`, the `name` as it is written and, for a compound, more. */
const index = remembered(async () => {
  const { synonyms, compounds } = payload.names;
  const matches = [
    ...names.map((name, feature) => ({ feature, name })),
    ...(synonyms ? await unpack(synonyms) : []).flatMap((own, feature) => own.map((name) => ({ feature, name }))),
    ...(compounds ? await unpack(compounds) : []).map(([ion, name, adduct, fdr]) => ({
      feature: exact.get(ion),
      name,
      adduct,
      fdr,
    })),
  ];
  const byName = new Map();
  for (const match of matches) {
    const known = byName.get(folded(match.name)) ?? [];
    if (!known.some(({ feature }) => feature === match.feature)) byName.set(folded(match.name), [...known, match]);
  }
  return byName;
});

const unmeasured = remembered(async () => new Set((await unpack(payload.names.unmeasured)).map(folded)));

const massOf = (typed) => Number(typed.replace(",", "."));

/** Every ion with a mass, the nearest first. */
const byDistance = (mass) =>
  names
    .map((name, feature) => ({ feature, name, gap: Math.abs(name - mass) }))
    .filter(({ gap }) => Number.isFinite(gap))
    .sort((a, b) => a.gap - b.gap);

/** The ions at this mass, to the digits that were typed. By 798, people mean 798.5 sooner than 797.6. */
function ionsAt(typed) {
  const [mass, digits] = [massOf(typed), MASS.exec(typed)[1]?.length ?? 0];
  const reach = Math.max(10 ** -digits, mass * LEAST_PPM * 1e-6);
  const rank = ({ feature, name }) => 2 * !isKept(feature) + (digits === 0 && Math.floor(name) !== mass);
  return byDistance(mass)
    .filter(({ gap }) => gap < reach)
    .sort((a, b) => rank(a) - rank(b));
}

/** All that one name or mass stands for, the likeliest first. */
export async function matchesOf(typed) {
  const feature = exact.get(typed);
  if (feature !== undefined) return [{ feature, name: typed }];
  if (!hasGenes && MASS.test(typed)) return ionsAt(typed);
  return (await index()).get(folded(typed)) ?? [];
}

/** The names that hold the text, those that start with it first. */
export async function namesWith(text) {
  const part = folded(withoutUnit(text));
  if (!part) return [];
  const found = [...(await index())].filter(([key]) => key.includes(part));
  const rank = ([key, [{ feature, name }]]) => 2 * !key.startsWith(part) + (name !== names[feature]);
  return found.sort((a, b) => rank(a) - rank(b) || (a[0] < b[0] ? -1 : 1)).map(([, [match]]) => match);
}

/** With no `matches`, a mass has its `nearest` ion, and a name `isKnown` if the species has such a gene. */
async function lookUp(typed) {
  const matches = await matchesOf(typed);
  if (matches.length) return { typed, matches };
  if (hasGenes) return { typed, matches, isKnown: (await unmeasured()).has(folded(typed)) };
  return MASS.test(typed)
    ? { typed, matches, isKnown: true, nearest: byDistance(massOf(typed))[0] }
    : { typed, matches };
}

const isUnderstood = ({ matches, isKnown }) => matches.length > 0 || isKnown;

/** A result for the text or, if it is a list, for each name in it. */
export async function find(text) {
  const whole = await lookUp(exact.has(text) ? text : withoutUnit(text));
  if (isUnderstood(whole)) return [whole];
  const words = wordsOf(text.replace(/\sand\s/gi, " "));
  const withSigns = words.flatMap((word) => word.split(/[/+|&]/));
  // Compounds have spaces and slashes in their names.
  const ways = hasGenes ? [withSigns] : [whole.typed.split(/\s*(?:;|,\s|\sand\s)\s*/), words];
  for (const parts of ways) {
    const results = await Promise.all([...new Set(parts.filter(Boolean))].map(lookUp));
    const isList = results.some(({ matches, isKnown }) => matches.length || (isKnown && hasGenes));
    if (results.length > 1 && (isList || results.every(isUnderstood))) return results;
  }
  return [whole];
}

/** The one that the map is to show. */
export const leadingFeature = (results) => results.find(({ matches }) => matches.length)?.matches[0].feature;
