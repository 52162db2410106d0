// Keeps the page in step with the address.

import "gestures";
import { address, go, onAddress } from "address";
import { answerFor, asMarker, remarkOnMap } from "answers";
import { payload } from "blobs";
import { brushName, showBrush } from "brush";
import { aimByText, cameraText } from "camera";
import { catalogue } from "catalogue";
import { detailsOf } from "details";
import { byId, element, link } from "dom";
import { showEditState } from "editor";
import { edits } from "edits";
import { showLegend } from "legend";
import { draw, hideTooltip } from "map";
import { savePicture } from "picture";
import { cutChoices, layersOf, sceneFor } from "scene";
import { find, folded, namesWith } from "search";
import { fillTables } from "tables";
import { modelArrays } from "values";

const [explorer, feature, layer, cut, version] = ["explorer", "feature", "layer", "cut", "version"].map(byId);
const FEATURE = "feature";
let [latest, tabulated] = [0, []];

function setOptions(select, choices, value) {
  select.replaceChildren(...choices.map(([own, text]) => new Option(text, own, false, own === value)));
  select.parentElement.hidden = choices.length < 2;
}

async function show() {
  const [turn, asked] = [++latest, address()];
  explorer.setAttribute("aria-busy", true);
  const scene = await sceneFor(asked, brushName());
  const [answer, details] = await Promise.all([answerFor(scene.found, asMarker(scene.cut)), detailsOf(scene)]);
  if (turn !== latest) return;
  feature.value = asked.show ?? "";
  setOptions(
    layer,
    [...layersOf(scene.cut), ...(scene.feature === undefined ? [] : [[FEATURE, scene.title]])],
    scene.layer ?? FEATURE,
  );
  setOptions(cut, cutChoices(), scene.cut.id);
  Object.assign(version, { hidden: !scene.hasVersions, value: asked.as ?? "" });
  byId("answer").replaceChildren(...answer, ...remarkOnMap(scene.found), scene.remark ? ` ${scene.remark}` : "");
  byId("details").replaceChildren(...details);
  showLegend(scene);
  showEditState(scene);
  showBrush(scene);
  hideTooltip();
  draw(scene);
  if (tabulated[0] !== edits.cut || tabulated[1] !== scene.cut) {
    tabulated = [edits.cut, scene.cut];
    await fillTables();
  }
  if (turn === latest) explorer.setAttribute("aria-busy", false);
}

/** The page's own spelling, unless the answer has more to say of what was typed. */
async function spelled(typed) {
  const [{ matches }, ...more] = await find(typed);
  const name = catalogue.names[matches[0]?.feature];
  return !more.length && matches.length === 1 && folded(matches[0].name) === folded(name) ? name : typed;
}

byId("find").addEventListener("submit", async (event) => {
  event.preventDefault();
  explorer.setAttribute("aria-busy", true);
  const typed = feature.value.trim();
  go({ show: typed && (await spelled(typed)), at: cameraText() });
});
feature.addEventListener("input", async (event) => {
  if (event.inputType === "insertReplacementText") return byId("find").requestSubmit();
  const alike = await namesWith(feature.value);
  byId("suggestions").replaceChildren(...alike.slice(0, 20).map(({ name }) => new Option(name)));
});
layer.addEventListener("change", () => go({ layer: layer.value, show: "" }));
cut.addEventListener("change", () => go({ cut: cut.value, region: "" }));
version.addEventListener("change", () => go({ as: version.value }));
byId("save").addEventListener("click", () => savePicture());

for (const heading of document.querySelectorAll("h2")) {
  byId("contents").append(
    link(heading.textContent, () => heading.scrollIntoView()),
    element("span", {}, " \u2003"),
  );
}

addEventListener("popstate", () => aimByText(address().at));
onAddress(show);
aimByText(address().at);
await show();
if (payload.features.model) modelArrays();
