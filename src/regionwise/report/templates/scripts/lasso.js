// Drawing a new region on the map.

import { byId } from "dom";
import { showChange } from "editor";
import { edit } from "edits";
import { drawSoon, map } from "map";
import { inside } from "outline";

const [canvas, button] = [byId("map"), byId("lasso")];

export const isDrawing = () => canvas.classList.contains("drawing");

function setDrawing(isOn) {
  canvas.classList.toggle("drawing", isOn);
  button.setAttribute("aria-pressed", isOn);
  map.path = [];
  drawSoon();
}

export const stopDrawing = () => setDrawing(false);

/** An outline that holds nothing is dropped, and the user can try again. */
export function finishOutline() {
  const polygon = map.path;
  const holdsPlaces = polygon.length > 2 && inside(polygon).includes(1);
  setDrawing(!holdsPlaces);
  if (!holdsPlaces) return;
  showChange(edit(map.scene.cut, { kind: "draw", polygon }), { show: "", layer: "" });
}

button?.addEventListener("click", () => {
  setDrawing(!isDrawing());
  byId("answer").textContent = isDrawing()
    ? "Drag around the new region. With keys, Space adds a corner and Enter ends."
    : "";
  canvas.focus();
});
