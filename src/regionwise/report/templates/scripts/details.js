// What is known of the chosen region.

import { go } from "address";
import { featureLink } from "answers";
import { payload } from "blobs";
import { inBrackets } from "catalogue";
import { depthOf, levelId, nodes, showsTree } from "cuts";
import { count, element, link, listed } from "dom";
import { editControls } from "editor";
import { labels, labelsIn } from "labels";
import { rowsOf } from "rows";

const MARKERS = 12;

const line = (heading, ...content) => element("p", {}, element("b", {}, `${heading}: `), ...content);

export async function detailsOf({ cut, chosen }) {
  if (!chosen) return [];
  return [
    element("h3", {}, chosen.title),
    element("p", {}, `${count(chosen.spots)} ${payload.unit}`),
    ...(payload.is_editable ? editControls(cut, chosen) : []),
    ...(labels ? [line("Supplied labels", labelsIn(cut, chosen))] : []),
    ...sameAs(cut, chosen),
    ...(await findings(chosen)),
  ];
}

/** The numbers in the findings are the tree's, so another map says which of the tree's regions this is. */
function sameAs(cut, { key, node, origin }) {
  if (!node || node.is_rest || showsTree(cut) || (key === node.region && origin === key)) return [];
  const tree = `The numbers below are those of the computed regions, among which this is ${node.region}.`;
  return [element("p", { className: "note" }, tree)];
}

async function findings({ node, key, title }) {
  if (!node) {
    const advice = payload.is_editable
      ? "Download the regions and run again to get them."
      : "Set regions.n_regions to get them.";
    const name = title === key ? "" : " Its name was suggested before your edits.";
    return [element("p", { className: "warning" }, `No markers have been computed for this region. ${advice}${name}`)];
  }
  if (node.is_rest) return [];
  const own = async (table) => (await rowsOf(table)).filter((row) => row.region === node.region && !row.direction);
  const markers = (await own(node.parent ? "subregion_markers" : "markers")).map((row) => row.feature);
  const terms = (await own("enrichment")).sort((a, b) => (Number(a.p_adjusted) || 0) - (Number(b.p_adjusted) || 0));
  const parts = nodes.filter(({ parent }) => parent === node.region);
  const toPart = (part) => link(part.region, () => go({ cut: levelId(depthOf(part)), region: part.region }));
  const heading = node.parent ? `Markers within ${node.parent}` : "Markers";
  return [
    line(heading, ...leading(markers)),
    ...(terms.length
      ? [
          line(
            "Terms",
            terms
              .slice(0, 4)
              .map((row) => row.term)
              .join("; "),
          ),
        ]
      : []),
    ...(parts.length ? [line("Parts", ...listed(parts.map(toPart)))] : []),
    ...(node.cell_type ? [element("p", { className: "note" }, node.evidence)] : []),
  ];
}

/** Ions with identities get a line each. */
function leading(markers) {
  if (!markers.length) return [payload.untested.markers ? "not tested, since this is the only region" : "none found"];
  const [names, more] = [markers.slice(0, MARKERS), markers.length > MARKERS ? " and more" : ""];
  if (!names.some(inBrackets)) return [...listed(names.map(featureLink)), more];
  return [...names.map((name) => element("div", {}, featureLink(name), inBrackets(name))), more];
}
