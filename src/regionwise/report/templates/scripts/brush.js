// Painting examples on the map, and how well the model foretells them.

import { go } from "address";
import { payload } from "blobs";
import { projection } from "camera";
import { byId } from "dom";
import { RESERVED, showChange } from "editor";
import { edit } from "edits";
import { map } from "map";
import { along } from "outline";
import { spacing } from "places";
import { fit, loadSpace } from "teach";

const [name, size, trust] = ["brush-name", "brush-size", "trust"].map(byId);
const MOST_CHECKED = 30;
let [checked, followed] = [null, null];

export const brushName = () => name?.value.replace(/\s+/g, " ").trim() ?? "";

/** In the coordinates' unit. The smallest brush still reaches the nearest place. */
export const brushRadius = () => Math.max(size.value / projection(map.boxes[0]).scale, 0.6 * spacing);

/** `kind` is "stroke" or "erase". */
export function finishStroke(kind, path) {
  const radius = brushRadius();
  if (!path.length || !along(path, radius).length) return;
  if (kind === "stroke" && (!brushName() || RESERVED.includes(brushName()))) {
    byId("answer").textContent = "First type the name of what you are painting, or choose a region in the legend.";
    return name.focus();
  }
  showChange(edit(map.scene.cut, { kind, path, radius, name: brushName() }));
}

/** Each stroke in turn is left out, and the model is fitted again. A class's only stroke cannot be foretold. */
async function check(cut) {
  const { examples, start, strokes, byCode } = cut;
  const shares = [];
  for (const places of strokes.slice(-MOST_CHECKED)) {
    await new Promise((resolve) => setTimeout(resolve, 30)); // the user may go on painting
    if (checked !== cut) return;
    const [own, others] = [places.filter((i) => examples[i] >= 0), examples.slice()];
    for (const i of own) others[i] = -1;
    if (!own.length || !others.includes(examples[own[0]])) continue;
    const predict = fit(await loadSpace(), others, start, byCode.length);
    shares.push(own.filter((i) => predict(i).code === examples[i]).length / own.length);
  }
  const right = shares.filter((share) => share > 0.5).length;
  trust.textContent = shares.length
    ? `Left out in turn, ${right} of ${shares.length} strokes were predicted from the others.`
    : "Paint a class twice to see how well strokes are predicted.";
}

export function showBrush({ cut, chosen }) {
  if (!payload.brush) return;
  if (chosen && chosen.title !== followed) name.value = chosen.title;
  followed = chosen?.title;
  byId("classes").replaceChildren(...cut.regions.map(({ title }) => new Option(title)));
  if (cut === checked) return;
  checked = cut;
  trust.textContent = "";
  if (cut.strokes?.length) check(cut);
}

byId("clear")?.addEventListener("click", () => showChange(edit(map.scene.cut, { kind: "clear" })));
name?.addEventListener("change", () => go({}));
