// The lasso, the brush and the eraser. One at a time takes the pointer and the keys.

import { brushRadius, finishStroke } from "brush";
import { byId } from "dom";
import { showChange } from "editor";
import { edit } from "edits";
import { drawSoon, map } from "map";
import { inside } from "outline";
import { loadSpace } from "teach";

const HELP = {
  lasso: "Drag around the new region. With keys, Space adds a corner and Enter ends.",
  stroke: "Name a class and drag over some of it. With keys, Space adds a point and Enter ends the stroke.",
  erase: "Drag over strokes to remove them.",
};
let tool = null;

export const isDrawing = () => tool !== null;

function take(next) {
  tool = next;
  byId("map").classList.toggle("drawing", isDrawing());
  for (const own of Object.keys(HELP)) byId(own)?.setAttribute("aria-pressed", own === tool);
  map.path = [];
  drawSoon();
}

export const stopDrawing = () => take(null);

export function extendPath(point) {
  map.path.push(point);
  map.path.radius = tool === "lasso" ? 0 : brushRadius();
  drawSoon();
}

/** The brush and the eraser stay in the hand. An outline that holds nothing is dropped, and the user can try again. */
export function finishPath() {
  const [used, path] = [tool, [...map.path]];
  const holdsPlaces = used === "lasso" && path.length > 2 && inside(path).includes(1);
  take(holdsPlaces ? null : used);
  if (used !== "lasso") finishStroke(used, path);
  if (holdsPlaces) showChange(edit(map.scene.cut, { kind: "draw", polygon: path }), { show: "", layer: "" });
}

for (const [own, help] of Object.entries(HELP)) {
  byId(own)?.addEventListener("click", () => {
    take(tool === own ? null : own);
    byId("answer").textContent = isDrawing() ? help : "";
    byId("map").focus({ preventScroll: true });
    if (own === "stroke") loadSpace();
  });
}
