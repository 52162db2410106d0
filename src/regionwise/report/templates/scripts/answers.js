// What the page can say of a name that was typed. "Not measured" and "not a marker" are different answers.

import { visit } from "address";
import { payload } from "blobs";
import { catalogue, find, titleOf } from "catalogue";
import { link } from "dom";
import { edits } from "edits";
import { rowsOf } from "rows";
import { isHeld } from "values";

export const featureLink = (name) => link(name, () => visit({ show: name }));

/** Text and links. */
export async function answerFor(text) {
  const { feature, nearest } = find(text);
  if (feature === undefined) {
    const hint = nearest === undefined ? [] : [" The nearest ion is ", featureLink(catalogue.names[nearest]), "."];
    return [
      `${text} ${payload.is_editable ? "was not measured in this sample" : "is too rare, or a sample did not measure it"}.`,
      ...hint,
    ];
  }
  const [name, title] = [catalogue.names[feature], titleOf(feature)];
  if (feature >= payload.features.kept)
    return [`${title} was measured, but quality control left it out of the analysis.`];
  const marked = async (table) => (await rowsOf(table)).filter((row) => row.feature === name).map((row) => row.region);
  const [regions, parts] = [await marked("markers"), await marked("subregion_markers")];
  const isWhole = payload.tables.markers.shown === payload.tables.markers.total;
  const role = regions.length
    ? `is a marker of region ${regions.join(", ")}`
    : `was measured, but is not ${isWhole ? "a marker" : "among the leading markers"} of any region`;
  const finer = parts.length ? ` Within regions, it marks ${parts.join(", ")}.` : "";
  const absence = isHeld(feature) ? "" : " Its values were left out of this page: see below the map.";
  return [`${title} ${role}${edits.cut ? ", before your edits" : ""}.${finer}${absence}`];
}
