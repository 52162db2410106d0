// Finding a gene by name or an ion by mass.

import { payload, unpack } from "blobs";

export const catalogue = await unpack(payload.features.catalogue);

const { names, aliases } = catalogue;
const MASS = /^\d+(?:[.,](\d*))?$/;
const LEAST_PPM = 10;
const exact = new Map(names.map((name, i) => [name, i]).reverse());
const loose = new Map([names, ...aliases].flatMap((list) => list.map((name, i) => [name.toLowerCase(), i])).reverse());

export const titleOf = (feature) => (payload.is_counts || !MASS.test(names[feature]) ? "" : "m/z ") + names[feature];

export const withoutUnit = (text) => text.replace(/\bm\/?z(?=[\s\d=:]|$)[\s=:]*/gi, "").trim();

/** Whether an ion's name is this mass, to the digits that were typed. */
export function isMass(name, typed) {
  const match = !payload.is_counts && MASS.exec(typed);
  if (!match) return false;
  const mass = Number(typed.replace(",", "."));
  return Math.abs(name - mass) <= Math.max(10 ** -(match[1]?.length ?? 0), mass * LEAST_PPM * 1e-6);
}

/** `feature` is its number, or undefined if it was not measured. An ion then has a `nearest`. */
export function find(text) {
  const typed = payload.is_counts ? text.trim() : withoutUnit(text);
  const named = exact.get(text) ?? exact.get(typed) ?? loose.get(typed.toLowerCase());
  if (named !== undefined || payload.is_counts || !MASS.test(typed)) return { feature: named };
  const gap = (i) => Math.abs(names[i] - typed.replace(",", "."));
  const closest = (end) => names.slice(0, end).reduce((best, _, i) => (gap(i) < gap(best) ? i : best), 0);
  const [nearest, any] = [closest(payload.features.kept), closest(names.length)];
  return { feature: [nearest, any].find((i) => isMass(names[i], typed)), nearest };
}

export function suggestions(text) {
  const typed = withoutUnit(text).toLowerCase();
  return typed
    ? names
        .filter((name) => name.toLowerCase().startsWith(typed))
        .sort()
        .slice(0, 20)
    : [];
}
