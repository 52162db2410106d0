// The mouse, fingers and keys on the map. A plain scroll or one finger moves the page, never the map.

import { go, note } from "address";
import { cameraText, goHome, move, onTissue, zoomAbout } from "camera";
import { byId } from "dom";
import { boxAt, drawSoon, hideTooltip, map, placeAt, showTooltip } from "map";
import { extendPath, finishPath, isDrawing, stopDrawing } from "tools";

const [canvas, hint, aim] = [byId("map"), byId("hint"), byId("aim")];
const pointers = new Map();
const TAP = 6; // pixels that a click may travel
let [travelled, noting, hinting] = [0, 0, 0];

function pointOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

const middle = () => [map.boxes[0].left + map.boxes[0].width / 2, map.boxes[0].top + map.boxes[0].height / 2];

/** Browsers limit how often the address may change. */
function moved() {
  hideTooltip();
  drawSoon();
  clearTimeout(noting);
  noting = setTimeout(() => note({ at: cameraText() }), 150);
}

function zoom(factor, point = middle()) {
  zoomAbout(boxAt(point), point, factor);
  moved();
}

function reset() {
  goHome();
  moved();
}

function remind(textContent) {
  Object.assign(hint, { textContent, hidden: false });
  clearTimeout(hinting);
  hinting = setTimeout(() => Object.assign(hint, { hidden: true }), 1200);
}

async function choose(point) {
  const region = map.scene.cut.byCode[map.scene.cut.codes[placeAt(point)]];
  await go({ region: region === map.scene.chosen ? "" : region?.key });
  showTooltip(point);
}

const extendOutline = (box, point) => extendPath(onTissue(box, point));

canvas.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  canvas.setPointerCapture(event.pointerId);
  travelled = pointers.size ? Infinity : 0;
  pointers.set(event.pointerId, { point: pointOf(event), box: boxAt(pointOf(event)) });
  map.path = [];
  if (isDrawing() && !travelled) extendOutline(boxAt(pointOf(event)), pointOf(event));
});

canvas.addEventListener("pointermove", (event) => {
  const [point, own] = [pointOf(event), pointers.get(event.pointerId)];
  if (!own) return showTooltip(point);
  const [across, down] = point.map((value, axis) => value - own.point[axis]);
  const other = [...pointers.values()].find((pointer) => pointer !== own)?.point;
  travelled += Math.hypot(across, down);
  if (other) {
    const gap = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
    move(own.box, across / 2, down / 2);
    zoom(gap(point) / gap(own.point), [(point[0] + other[0]) / 2, (point[1] + other[1]) / 2]);
  } else if (isDrawing()) {
    if (travelled < Infinity) extendOutline(own.box, point);
  } else if (event.pointerType !== "touch" && travelled > TAP) {
    move(own.box, across, down);
    moved();
  }
  own.point = point;
});

canvas.addEventListener("pointerup", (event) => {
  if (!pointers.delete(event.pointerId)) return;
  if (isDrawing()) finishPath();
  else if (travelled <= TAP) choose(pointOf(event));
});

canvas.addEventListener("pointercancel", (event) => {
  pointers.delete(event.pointerId);
  remind("Use two fingers to move the map");
});

canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hideTooltip());
canvas.addEventListener(
  "touchmove",
  (event) => event.touches.length > 1 && event.cancelable && event.preventDefault(),
  { passive: false },
);

canvas.addEventListener(
  "wheel",
  (event) => {
    if (!event.ctrlKey && !event.metaKey) return remind("Hold Ctrl or ⌘ to zoom");
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    zoom(Math.exp(-Math.min(Math.max(pixels, -25), 25) / 100), pointOf(event));
  },
  { passive: false },
);

function step(across, down) {
  move(map.boxes[0], 20 * across, 20 * down);
  moved();
}

const KEYS = {
  ArrowLeft: () => step(1, 0),
  ArrowRight: () => step(-1, 0),
  ArrowUp: () => step(0, 1),
  ArrowDown: () => step(0, -1),
  "+": () => zoom(1.5),
  "=": () => zoom(1.5),
  "-": () => zoom(1 / 1.5),
  0: reset,
  " ": () => (isDrawing() ? extendOutline(map.boxes[0], middle()) : choose(middle())),
  Enter: () => (isDrawing() ? finishPath() : choose(middle())),
  Escape: () => (isDrawing() ? stopDrawing() : go({ region: "" })),
};

canvas.addEventListener("keydown", (event) => {
  if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
  const [x, y] = middle();
  Object.assign(Object.assign(aim, { hidden: false }).style, { left: `${x}px`, top: `${y}px` });
  showTooltip([x, y]);
});

canvas.addEventListener("blur", () => {
  aim.hidden = true;
  hideTooltip();
});

byId("zoom-in").addEventListener("click", () => zoom(1.5));
byId("zoom-out").addEventListener("click", () => zoom(1 / 1.5));
byId("reset").addEventListener("click", reset);
