// What each kind of edit does to the regions. Each says in a sentence what it did, and so what became of any name.
//
// A draft is a region in the making. Steps know it by its `id`, which a new name does not change. Its `key` is unique
// among the regions, and its `title` adds any suggested name. `isNamed` says that the name is the user's.

import { payload } from "blobs";
import { computedCut, levels, makeCut, nodes, palette, soleNodes, titleOfNode } from "cuts";
import { quoted } from "dom";
import { along, inside } from "outline";
import { n } from "places";
import { extend } from "teach";

export const EDITED = "edited";

const UNASSIGNED = { key: "unassigned", title: "unassigned", colour: "#BBBBBB" };
const NEED_NO_MAP = ["rename", "stroke", "erase", "clear"];
const touched = new Map();

function placesOf({ id, path, radius }) {
  if (!touched.has(id)) touched.set(id, along(path, radius));
  return touched.get(id);
}

/** Each returns nothing, and changes nothing, if what it was meant for is not there. */
const STEPS = {
  rename(work, { region, name }) {
    const draft = liveDraft(work, region);
    if (!draft) return;
    const before = draft.title;
    Object.assign(draft, freeNames(work, { key: name, title: name }, draft), { isNamed: true });
    return { draft, said: `Renamed ${quoted(before)} to ${quoted(draft.title)}.` };
  },

  /** The whole has the name of `region`. Unless that `keepsName`, a name of the user's goes before a suggested one. */
  merge(work, { region, other, keepsName }) {
    const pair = [region, other].map((id) => liveDraft(work, id));
    if (!pair.every(Boolean)) return;
    const [draft, gone] = pair[1].isNamed && !pair[0].isNamed && !keepsName ? pair.reverse() : pair;
    paint(work, (i) => work.codes[i] === gone.code, draft);
    return { draft, said: `Merged ${quoted(gone.title)} into ${quoted(draft.title)}.` };
  },

  split(work, { id, region }) {
    const whole = liveDraft(work, region);
    const level = whole && levels.find((own) => soleNodes(work.codes, work.drafts.length, own)[whole.code] === -1);
    if (!level) return;
    const found = [...new Set(level.filter((_, i) => work.codes[i] === whole.code))].sort((a, b) => a - b);
    const parts = found.map((code) => {
      const node = nodes[code];
      const own = { id: `${id} ${node.region}`, origin: node.region, colour: node.colour };
      const name = `${whole.key} (${node.region})`;
      const named = whole.isNamed ? { key: name, title: name, isNamed: true } : namesOf(node.region, node);
      const part = added(work, { ...own, ...named }, whole);
      paint(work, (i) => work.codes[i] === whole.code && level[i] === code, part);
      return quoted(part.title);
    });
    return { said: `Split ${quoted(whole.title)} into ${parts.join(", ")}.` };
  },

  draw(work, { id, polygon }) {
    const draft = added(work, { id, key: "New", title: "New" });
    return { draft, said: `Drew ${quoted(draft.title)}.${cover(work, inside(polygon), draft)}` };
  },

  stroke(work, step) {
    const [places, same] = [placesOf(step), (own) => own.toLowerCase() === step.name.toLowerCase()];
    const draft =
      liveDrafts(work).find(({ key, title }) => same(title) || same(key)) ??
      added(work, { id: step.id, key: step.name, title: step.name, isNamed: true });
    for (const i of places) work.codes[i] = work.examples[i] = draft.code;
    work.strokes.push(places);
    work.isStale = true;
    return { said: `Painted ${quoted(draft.title)}.` };
  },

  erase(work, step) {
    for (const i of placesOf(step)) work.examples[i] = -1;
    work.isStale = true;
    return { said: "Erased the strokes there." };
  },

  clear(work, { id }) {
    const rest = work.drafts.find(({ key }) => key === UNASSIGNED.key);
    work.codes.fill((rest ?? added(work, { id, ...UNASSIGNED })).code);
    Object.assign(work, {
      start: null,
      strokes: [],
      examples: work.examples.fill(-1),
      blank: work.codes[0],
      isStale: true,
    });
    return { said: "The map is blank. Name a class and paint it; Undo brings the regions back." };
  },

  /** A region of another cut, laid over the edits. If it is there already, it keeps the name that it has there. */
  async take(work, { id, cut: cutId, region: key }) {
    const cut = await computedCut(cutId);
    const region = cut.id === cutId && cut.regions.find((own) => own.key === key);
    if (!region) return;
    const mask = Uint8Array.from(cut.codes, (code) => code === region.code);
    const [size, all] = [mask.reduce((sum, one) => sum + one, 0), sizesOf(work)];
    const within = sizesOf(work, mask);
    const covered = work.drafts.filter(
      (own) => within[own.code] === all[own.code] && freeNames(work, own, own).key === own.key,
    );
    const same = covered.filter((own) => own.origin === region.origin);
    const known =
      covered.find((own) => own.isNamed && 2 * all[own.code] > size) ??
      same.findLast((own) => own.isNamed) ??
      same.at(-1);
    // A number of another map would pass for one of this map's.
    const names = cut.isAlternative ? namesOf(`${key} of ${cut.id}`, region.node) : {};
    const draft = known ?? added(work, { ...draftOf(region), ...names, id });
    return { draft, said: `Added ${quoted(draft.title)} to your edits.${cover(work, mask, draft)}` };
  },
};

const namesOf = (key, node) => ({ key, title: titleOfNode(key, node) });

const draftOf = ({ origin, key, title, colour, isNamed }) => ({ id: origin, origin, key, title, colour, isNamed });

function sizesOf({ codes, drafts }, mask) {
  const sizes = new Uint32Array(drafts.length);
  for (let i = 0; i < n; i++) sizes[codes[i]] += mask ? mask[i] : 1;
  return sizes;
}

function liveDrafts(work) {
  const sizes = sizesOf(work);
  return work.drafts.filter(({ code }) => sizes[code]);
}

const liveDraft = (work, id) => liveDrafts(work).find((draft) => draft.id === id);

/** What is set by hand is where later strokes start from. */
function paint(work, isChosen, { code }) {
  for (let i = 0; i < n; i++) {
    if (!isChosen(i)) continue;
    work.codes[i] = code;
    if (work.examples[i] >= 0) work.examples[i] = code;
  }
  Object.assign(work, { start: Int32Array.from(work.codes), confidence: null });
}

/** Brings the map up to date with the strokes. */
async function learn(work) {
  if (!work.isStale) return;
  work.isStale = false;
  if (work.examples.some((code) => code >= 0)) {
    return Object.assign(work, await extend(work.examples, work.start, work.drafts.length));
  }
  if (!work.start && work.blank === undefined) return STEPS.clear(work, { id: "blank" });
  work.confidence = null;
  work.codes = work.codes.map((code, i) => (work.start ? (work.start[i] < 0 ? code : work.start[i]) : work.blank));
}

/** Paints, and says which regions that leaves empty. */
function cover(work, mask, draft) {
  const before = liveDrafts(work);
  paint(work, (i) => mask[i], draft);
  const after = liveDrafts(work);
  const gone = before.filter((own) => !after.includes(own)).map((own) => quoted(own.title));
  return gone.length ? ` It took all the ${payload.unit} of ${gone.join(", ")}; Undo gives them back.` : "";
}

/** The key and the title, with a number if any region but `own` goes by either. */
function freeNames(work, { key, title }, own) {
  const taken = new Set(liveDrafts(work).flatMap((draft) => (draft === own ? [] : [draft.key, draft.title])));
  let names = { key, title };
  for (let i = 2; taken.has(names.key) || taken.has(names.title); i++) {
    names = { key: `${key} (${i})`, title: `${key} (${i})${title.slice(key.length)}` };
  }
  return names;
}

/** With a key and a colour that no other region has, but the one that it `replaces`. */
function added(work, wanted, replaces) {
  const used = new Set(liveDrafts(work).map((draft) => draft.colour));
  const choices = [
    wanted.colour,
    ...palette.slice(work.start ? nodes.filter((node) => !node.parent).length : 0),
    ...palette,
  ];
  const colour = choices.find((own) => own && !used.has(own)) ?? palette[work.drafts.length % palette.length];
  const draft = { ...wanted, ...freeNames(work, wanted, replaces), colour, code: work.drafts.length };
  work.drafts.push(draft);
  return draft;
}

/** The `cut` that the entries give, from the first one's `base`; each one's outcome; and those that `failed`. */
export async function replay(entries) {
  const steps = entries.filter(({ kind }) => kind in STEPS);
  const outcomes = new Map();
  if (!steps.length) return { cut: null, base: null, outcomes, failed: [] };
  const base = await computedCut(steps[0].base);
  const drafts = base.byCode.map((region) => ({ ...draftOf(region), code: region.code }));
  const work = {
    codes: Uint16Array.from(base.codes),
    drafts,
    examples: base.examples?.slice() ?? new Int32Array(n).fill(-1),
    start: base.examples ? base.start : Int32Array.from(base.codes),
    strokes: [],
  };
  for (const step of steps) {
    if (!NEED_NO_MAP.includes(step.kind)) await learn(work);
    outcomes.set(step.id, await STEPS[step.kind](work, step));
  }
  await learn(work);
  const { start, strokes, confidence } = work;
  const taught = work.examples.some((code) => code >= 0) && { examples: work.examples, start, strokes, confidence };
  const failed = steps.map(({ id }) => id).filter((id) => !outcomes.get(id));
  return { cut: { ...makeCut(EDITED, work.codes, work.drafts), ...taught }, base: base.id, outcomes, failed };
}
