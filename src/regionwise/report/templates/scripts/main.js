// Keeps the page in step with the address.

import "gestures";
import { address, go, onAddress } from "address";
import { answerFor } from "answers";
import { payload } from "blobs";
import { aimByText, cameraText } from "camera";
import { catalogue, find, suggestions } from "catalogue";
import { detailsOf } from "details";
import { byId, element, link } from "dom";
import { showEditState } from "editor";
import { edits } from "edits";
import { showLegend } from "legend";
import { draw, hideTooltip } from "map";
import { savePicture } from "picture";
import { cutChoices, LAYERS, sceneFor } from "scene";
import { fillTables } from "tables";
import { modelArrays } from "values";

const [explorer, feature, layer, cut, version] = ["explorer", "feature", "layer", "cut", "version"].map(byId);
const FEATURE = "feature";
let [latest, tabulated] = [0, undefined];

function setOptions(select, choices, value) {
  select.replaceChildren(...choices.map(([own, text]) => new Option(text, own, false, own === value)));
  select.parentElement.hidden = choices.length < 2;
}

async function show() {
  const [turn, asked] = [++latest, address()];
  explorer.setAttribute("aria-busy", true);
  const scene = await sceneFor(asked);
  const [answer, details] = await Promise.all([asked.show ? answerFor(asked.show) : [], detailsOf(scene)]);
  if (turn !== latest) return;
  feature.value = asked.show ?? "";
  setOptions(
    layer,
    [...LAYERS, ...(scene.feature === undefined ? [] : [[FEATURE, scene.title]])],
    scene.layer ?? FEATURE,
  );
  setOptions(cut, cutChoices(), scene.cut.id);
  Object.assign(version, { hidden: !scene.hasVersions, value: asked.as ?? "" });
  byId("answer").replaceChildren(...answer, scene.remark ? ` ${scene.remark}` : "");
  byId("details").replaceChildren(...details);
  showLegend(scene);
  showEditState(scene);
  hideTooltip();
  draw(scene);
  if (tabulated !== edits.cut) {
    tabulated = edits.cut;
    await fillTables();
  }
  if (turn === latest) explorer.setAttribute("aria-busy", false);
}

byId("find").addEventListener("submit", (event) => {
  event.preventDefault();
  go({ show: catalogue.names[find(feature.value).feature] ?? feature.value.trim(), at: cameraText() });
});
feature.addEventListener("input", (event) => {
  byId("suggestions").replaceChildren(...suggestions(feature.value).map((name) => new Option(name)));
  if (event.inputType === "insertReplacementText") byId("find").requestSubmit();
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
