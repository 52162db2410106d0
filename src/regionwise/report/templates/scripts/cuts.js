// A cut gives each place one region: a level of the tree, another number of regions, or the user's edits.
//
// A region has a `node` only if it holds exactly the places of that node of the tree. Markers belong to nodes, so
// no other region can be shown with them. Its `title` is what the user sees and downloads, and its `origin` says which
// computed region it is, or began as.

import { payload, remembered, unpack } from "blobs";
import { earlierEdits } from "earlier";
import { n, sizes } from "places";

export const { nodes, palette } = payload.regions;
export const levels = await Promise.all(payload.regions.levels.map(unpack));
export const nodeNamed = new Map(nodes.map((node) => [node.region, node]));

export const depthOf = (node) => (node.parent ? 1 + depthOf(nodeNamed.get(node.parent)) : 0);
export const levelId = (depth) => (depth ? `level${depth}` : "regions");

/** Whether the cut's numbers are those of the tables. */
export const showsTree = (cut) => levels.some((_, depth) => levelId(depth) === cut.id);

const placesOfNode = new Map();
for (const level of levels) {
  tally(level, nodes.length).forEach((places, node) => {
    if (places) placesOfNode.set(node, places);
  });
}

function tally(codes, length, weights) {
  const sums = new Float64Array(length);
  for (let i = 0; i < n; i++) sums[codes[i]] += weights ? weights[i] : 1;
  return sums;
}

/** For each code, the one node that holds all its places on this level; -1 if there are several. */
export function soleNodes(codes, length, level) {
  const found = new Int32Array(length).fill(-2);
  for (let i = 0; i < n; i++) {
    const known = found[codes[i]];
    if (known !== level[i]) found[codes[i]] = known === -2 ? level[i] : -1;
  }
  return found;
}

/** `drafts` give each code's `key` and `colour`. Codes with no places get no region. */
export function makeCut(id, codes, drafts) {
  const [places, spots] = [tally(codes, drafts.length), tally(codes, drafts.length, sizes)];
  const sole = levels.map((level) => soleNodes(codes, drafts.length, level));
  const byCode = drafts.map((draft, code) => {
    const node = nodes[sole.map((found) => found[code]).find((own) => placesOfNode.get(own) === places[code])];
    const isDivisible = sole.some((found) => found[code] === -1);
    return {
      title: titleOfNode(draft.key, node),
      ...draft,
      code,
      node,
      isDivisible,
      spots: node?.spots ?? spots[code],
    };
  });
  return { id, codes, byCode, regions: byCode.filter((region) => places[region.code]) };
}

const counted = nodes.filter((node) => !node.parent && !node.is_rest).length;
const alternatives = new Map(
  payload.regions.alternatives.filter(([k]) => k !== counted).map(([k, blob]) => [`${k}`, blob]),
);

/** The id and title of each cut that was computed. */
export const computedCuts = [
  ...levels.map((_, depth) => [levelId(depth), depth ? `Subregions, level ${depth}` : "Regions"]),
  ...[...alternatives.keys()].map((k) => [k, `As ${k} regions`]),
  ...earlierEdits.map(({ id, title }) => [id, title]),
];

export const computedCut = remembered(async (id) => {
  if (alternatives.has(id)) {
    const drafts = Array.from({ length: id }, (_, i) => ({
      key: `${i + 1}`,
      origin: `${i + 1} of ${id}`,
      colour: palette[i % palette.length],
    }));
    return { ...makeCut(id, await unpack(alternatives.get(id)), drafts), isAlternative: true };
  }
  const earlier = await earlierEdits.find((own) => own.id === id)?.load();
  if (earlier) {
    const named = ({ key, colour }, code) => ({ key, colour, title: key, origin: `${id} ${code}`, isNamed: true });
    return makeCut(id, earlier.codes, earlier.drafts.map(named));
  }
  const depth = Math.max(
    levels.findIndex((_, own) => levelId(own) === id),
    0,
  );
  const cut = makeCut(
    levelId(depth),
    levels[depth],
    nodes.map((node) => ({ key: node.region, origin: node.region, colour: node.colour, isNamed: isGiven(node) })),
  );
  const { example, start } = (!depth && payload.regions.strokes) || {};
  const codesIn = async (blob) => blob && Int32Array.from(await unpack(blob), (code) => code - 1);
  return { ...cut, examples: await codesIn(example), start: await codesIn(start) };
});

/** Whether the user gave the region its name, in the sample sheet. */
const isGiven = (node) => !node.is_rest && !/^\d+[a-z]{0,3}$/.test(node.region);

/** The key, and the node's suggested name if it has one. */
export const titleOfNode = (key, node) =>
  node?.name && !node.is_rest && !isGiven(node) ? `${key}: ${node.name}` : key;
