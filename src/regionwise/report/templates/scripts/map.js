// The map on the screen, and the tooltip over it.

import { arrange, onTissue, projection } from "camera";
import { byId } from "dom";
import { drawPane, paintPlaces } from "painter";
import { n, nameOf, nearest, spacing } from "places";
import { confidence } from "scene";

const [canvas, tooltip] = [byId("map"), byId("tooltip")];
const context = canvas.getContext("2d");
const QUICK = 30_000; // places that can be painted afresh in every frame
const PAUSE = 150; // milliseconds

/** `path` is the outline that is being drawn. */
export const map = { scene: null, boxes: [], path: [] };
let painted = [];
let [pending, settling, asked] = [0, 0, 0];

export const opacity = () => Number(byId("opacity").value);

export function draw(scene = map.scene) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  if (!scene || matchMedia("print").matches) return;
  Object.assign(map, { scene, boxes: arrange(scene.panes, width, height) });
  Object.assign(canvas, { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
  painted = scene.panes.map((pane, i) => paintPlaces(pane, map.boxes[i], devicePixelRatio, scene.marks));
  compose();
}

function compose() {
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  map.scene.panes.forEach((pane, i) => {
    drawPane(context, pane, map.boxes[i], painted[i], { opacity: opacity(), path: map.path });
  });
}

/** During a gesture, a large slide's last image is moved, and it is painted afresh at the first pause. */
export function drawSoon() {
  cancelAnimationFrame(pending);
  clearTimeout(settling);
  pending = requestAnimationFrame(n > QUICK ? compose : () => draw());
  if (n > QUICK) settling = setTimeout(draw, PAUSE);
}

export const boxAt = ([x, y]) => map.boxes.findLast((box) => x >= box.left && y >= box.top) ?? map.boxes[0];

export function placeAt(point) {
  const box = boxAt(point);
  return nearest(onTissue(box, point), Math.max(0.75 * spacing, 3 / projection(box).scale));
}

export function hideTooltip() {
  asked++;
  tooltip.hidden = true;
}

export async function showTooltip(point) {
  const place = placeAt(point);
  if (place < 0) return hideTooltip();
  const turn = ++asked;
  const name = await nameOf(place);
  if (turn !== asked) return;
  const said = [...new Set([map.scene.regions, ...map.scene.panes])].map((pane) => pane.describe?.(place));
  const applies = confidence && (map.scene.cut.id === "regions" || map.scene.layer === "confidence");
  const sure = applies && `Confidence: ${(confidence[place] / 100).toFixed(2)}`;
  Object.assign(tooltip, { hidden: false, textContent: [name, ...said, sure].filter(Boolean).join("\n") });
  const beside = (at, size, room) => `${Math.max(at + 14 + size > room ? at - 14 - size : at + 14, 0)}px`;
  tooltip.style.left = beside(point[0], tooltip.offsetWidth, canvas.clientWidth);
  tooltip.style.top = beside(point[1], tooltip.offsetHeight, canvas.clientHeight);
}

new ResizeObserver(() => draw()).observe(canvas);
byId("opacity").addEventListener("input", compose);
