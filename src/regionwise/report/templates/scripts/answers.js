// What the page can say of a name that was typed.
// "Not measured", "no such name", "not tested" and "nothing found" are four different answers.

import { visit } from "address";
import { hasGenes, payload } from "blobs";
import { catalogue, identityOf, inBrackets, isKept, titleOf } from "catalogue";
import { nodeNamed, showsTree } from "cuts";
import { count, link, listed, quoted } from "dom";
import { edits } from "edits";
import { allRowsOf } from "rows";
import { folded, leadingFeature, namesWith } from "search";
import { isHeld } from "values";

const MOST = 12; // names in a list
const { is_editable: isSample } = payload;
const place = isSample ? "this sample" : "the joint run";

export const featureLink = (name) => link(name, () => visit({ show: name }));

function some(items, render) {
  const more = items.length > MOST ? [` and ${count(items.length - MOST)} more`] : [];
  return [...listed(items.slice(0, MOST).map(render)).flat(), ...more];
}

/** Text and links, for what `find` gave. `role` says what is known of a feature that was analysed. */
export async function answerFor(results, role) {
  const said = await Promise.all(
    results.slice(0, MOST).map((own) => (own.matches.length ? found : missing)(own, role)),
  );
  const more = results.length > MOST ? [` Only the first ${MOST} names were looked up.`] : [];
  return [...said.flatMap((parts, i) => (i ? [" ", ...parts] : parts)), ...more];
}

/** What the map adds: which of several it shows, or why it shows none. */
export function remarkOnMap(results) {
  const feature = leadingFeature(results);
  if (feature === undefined) return [];
  if (!isHeld(feature)) {
    return [
      isKept(feature) ? " Its values were left out of this page: see below the map." : " This page has no map of it.",
    ];
  }
  if (results.length === 1) return [];
  const others = results.flatMap(({ matches }) => matches.slice(0, 1)).filter((own) => own.feature !== feature);
  const choice = others.length ? [", and can show ", ...some(others, toFeature), " in its place"] : [];
  return [` The map shows ${titleOf(feature)}`, ...choice, "."];
}

const toFeature = ({ feature }) => featureLink(catalogue.names[feature]);

async function found({ typed, matches }, role) {
  const [{ feature, name, adduct }, ...others] = matches;
  const own = catalogue.names[feature];
  const title = titleOf(feature) + (hasGenes && folded(name) !== folded(own) ? ` (${name})` : inBrackets(own));
  const lead = `${title} ${isKept(feature) ? await role(own) : whyLeftOut()}`;
  if (adduct) return [`${lead} Putative matches of ${name}: `, ...some(matches, toMatch), "."];
  if (!others.length) return [lead];
  const kind = hasGenes ? `Also called ${typed}: ` : `Also near m/z ${typed}: `;
  return [`${lead} ${kind}`, ...some(others, (other) => [toFeature(other), noteOn(other.feature)]), "."];
}

const noteOn = (feature) => (isKept(feature) ? inBrackets(catalogue.names[feature]) : " (left out of the analysis)");

function toMatch(match) {
  const identity = identityOf(catalogue.names[match.feature]);
  const rate = match.fdr ? `FDR ${match.fdr}` : "no FDR could be estimated";
  const doubt = identity ? "; another compound is listed first" : "; not accepted as its identity";
  return [
    toFeature(match),
    ` (${match.adduct}, ${rate}${identity.startsWith(`putative ${match.name} `) ? "" : doubt})`,
  ];
}

function whyLeftOut() {
  if (isSample) return "was measured, but quality control left it out of the analysis.";
  const why = hasGenes ? "not every sample lists it" : "a sample lacks it or has it as a matrix peak";
  return `was left out of the joint run, since ${why}.`;
}

async function missing({ typed, isKnown, nearest }) {
  if (nearest) return [`No ion of ${place} is listed at m/z ${typed}. The nearest is `, toFeature(nearest), "."];
  const alike = await namesWith(typed);
  const hint = alike.length ? [" Names that contain it: ", ...some(alike, ({ name }) => featureLink(name)), "."] : [];
  if (!hasGenes) return [whyNoCompound(typed), ...hint];
  const rare = isSample ? "" : ` A gene that too few ${payload.unit} have is left out of it.`;
  if (!isKnown) return [`No gene of ${place} has the name ${quoted(typed)}.${rare}`, ...hint];
  if (isSample) return [`${typed} was not measured in this sample: its input does not list that gene.`, ...hint];
  return [`${typed} is not in the joint run: too few ${payload.unit} have it, or no sample lists it.`, ...hint];
}

function whyNoCompound(typed) {
  const { compounds, compounds_given } = payload.names;
  if (compounds) return `No ion was matched to a compound with the name ${quoted(typed)}.`;
  const why = compounds_given ? "the polarity is not known" : "no table was given in the setting compounds";
  return `${quoted(typed)} was not looked for, since ${isSample ? why : "a joint run does not identify ions"}. Type an m/z.`;
}

/** The role of a feature as a marker. Markers belong to the tree, whose numbers may not be those of the `cut` shown. */
export const asMarker = (cut) => async (name) => {
  if (payload.untested.markers) return "was measured, but not tested as a marker, since there is only one region.";
  const marked = async (table) =>
    (await allRowsOf(table)).filter((row) => row.feature === name).map((row) => row.region);
  const [regions, parts] = [await marked("markers"), await marked("subregion_markers")];
  const { held, total } = payload.tables.markers;
  const whose = showsTree(cut) ? "" : cut === edits.cut ? ", before your edits" : " of the level “Regions”";
  const role = regions.length
    ? `is a marker of ${regions.length > 1 ? "regions" : "region"} ${regions.map((own) => named(own, cut)).join(", ")}`
    : `was measured, but is not ${held === total ? "a marker" : "among the leading markers"} of any region`;
  const finer = parts.length ? ` Among subregions, it marks ${parts.map((own) => named(own, cut)).join(", ")}.` : "";
  const caution = showsTree(cut) || cut === edits.cut ? "" : " The level that is shown has other regions.";
  return `${role}${whose}.${finer}${caution}`;
};

/** With what the shown cut calls the very same places. */
function named(region, cut) {
  const same = cut.regions.find(({ node }) => node === nodeNamed.get(region));
  return same && same.key !== region ? `${region} (here ${quoted(same.key)})` : region;
}
