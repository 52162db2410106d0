// Which part of the tissue is in view. It holds no pixels, so a change of size keeps it.

import { payload } from "blobs";
import { extent, origin, spacing } from "places";

const [HEADING, SUBHEADING] = [24, 16]; // pixels above each pane
const margin = 3 * spacing + (payload.places.captions.length ? 0.08 * extent[1] : 0);
const home = { x: origin[0] + extent[0] / 2, y: origin[1] + extent[1] / 2, zoom: 1 };
const mostZoom = Math.max(Math.max(...extent) / (6 * spacing), 2);

export const camera = { ...home };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export function aimAt({ x = camera.x, y = camera.y, zoom = camera.zoom }) {
  camera.x = clamp(x, origin[0], origin[0] + extent[0]);
  camera.y = clamp(y, origin[1], origin[1] + extent[1]);
  camera.zoom = clamp(zoom, 0.5, mostZoom);
}

export const goHome = () => aimAt(home);

/** For the address: the middle, as shares of the tissue's width and height, and the zoom. */
export function cameraText() {
  if (Object.keys(home).every((key) => camera[key] === home[key])) return "";
  const numbers = [(camera.x - origin[0]) / (extent[0] || 1), (camera.y - origin[1]) / (extent[1] || 1), camera.zoom];
  return numbers.map((number) => Number(number.toFixed(5))).join(",");
}

export function aimByText(text = "") {
  const numbers = text.split(",").map(Number.parseFloat);
  if (numbers.length !== 3 || !numbers.every(Number.isFinite)) return goHome();
  aimAt({ x: origin[0] + numbers[0] * extent[0], y: origin[1] + numbers[1] * extent[1], zoom: numbers[2] });
}

/** Boxes for the panes, beside or above each other, whichever shows the tissue larger. */
export function arrange(panes, width, height) {
  const [count, heading] = [panes.length, HEADING + (panes[0].subtitle ? SUBHEADING : 0)];
  const options = [
    [count, 1],
    [1, count],
  ].map(([columns, rows]) => {
    const size = { width: Math.floor(width / columns), height: Math.floor(height / rows) - heading };
    return { ...size, columns, fit: Math.min(size.width / (extent[0] + margin), size.height / (extent[1] + margin)) };
  });
  const best = options[0].fit >= options[1].fit ? options[0] : options[1];
  return Array.from({ length: count }, (_, i) => ({
    ...best,
    left: (i % best.columns) * best.width,
    top: heading + Math.floor(i / best.columns) * (best.height + heading),
  }));
}

/** Within a box, a place at x is drawn at `x * scale + left`. */
export function projection(box) {
  const scale = box.fit * camera.zoom;
  return { scale, left: box.width / 2 - camera.x * scale, top: box.height / 2 - camera.y * scale };
}

/** Where on the tissue a point of the canvas lies. */
export function onTissue(box, [x, y]) {
  const { scale, left, top } = projection(box);
  return [(x - box.left - left) / scale, (y - box.top - top) / scale];
}

export function move(box, across, down) {
  const { scale } = projection(box);
  aimAt({ x: camera.x - across / scale, y: camera.y - down / scale });
}

/** The tissue under `point` stays there. */
export function zoomAbout(box, point, factor) {
  const [x, y] = onTissue(box, point);
  aimAt({ zoom: camera.zoom * factor });
  const [nowX, nowY] = onTissue(box, point);
  aimAt({ x: camera.x + x - nowX, y: camera.y + y - nowY });
}
