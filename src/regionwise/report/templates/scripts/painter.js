// Draws panes on a canvas, for the screen and for a saved picture.

import { hasGenes, payload } from "blobs";
import { projection } from "camera";
import { n, spacing, xs, ys } from "places";

const { image: tissue, microns, captions, square } = payload.places;
const image = new Image();
if (tissue) await Object.assign(image, { src: tissue.source }).decode();

/** An image of a pane's places. They go straight into a pixel buffer, which stays quick for a million. */
function paintPane(pane, box, density, isMark) {
  const seen = projection(box);
  const [width, height] = [box.width, box.height].map((side) => Math.max(Math.round(side * density), 1));
  const [scale, left, top] = [seen.scale, seen.left, seen.top].map((value) => value * density);
  const frame = new ImageData(width, height);
  const pixels = new Uint32Array(frame.data.buffer);
  const inks = Uint32Array.from(
    pane.colours,
    (hex) => hex && Number.parseInt(`${hex}ff`.match(/\w\w/g).slice(0, 4).reverse().join(""), 16),
  );
  const isSolid = square || spacing * scale < 5;
  const radius = Math.max(
    spacing * scale * (isSolid ? 0.51 : 0.47) * (isMark && !square ? (pane.isHollow ? 1.45 : 1.2) : 1),
    0.5,
  );
  const { codes } = pane;
  for (let i = 0; i < n; i++) {
    if (!inks[codes[i]]) continue;
    const x = xs[i] * scale + left;
    if (x < -radius || x > width + radius) continue;
    const y = ys[i] * scale + top;
    const end = Math.min(Math.floor(y + radius + 0.5), height);
    for (let row = Math.max(Math.floor(y - radius + 0.5), 0); row < end; row++) {
      const half = isSolid ? radius : Math.sqrt(Math.max(radius * radius - (row + 0.5 - y) ** 2, 0));
      const last = row * width + Math.min(Math.floor(x + half + 0.5), width);
      for (let at = row * width + Math.max(Math.floor(x - half + 0.5), 0); at < last; at++) pixels[at] = inks[codes[i]];
    }
  }
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").putImageData(frame, 0, 0);
  return canvas;
}

export function paintPlaces(pane, box, density, marks = []) {
  const lines = marks.map((mark) => withLine(paintPane(mark, box, density, true), density, mark.isHollow));
  return { canvas: paintPane(pane, box, density), lines, box, ...projection(box) };
}

/** A black line in a white one shows on any colour. */
function withLine(shape, density, isHollow) {
  const canvas = Object.assign(document.createElement("canvas"), { width: shape.width, height: shape.height });
  const context = canvas.getContext("2d");
  for (const [fillStyle, width] of [
    ["#000", 1.5],
    ["#fff", 1],
  ]) {
    context.globalCompositeOperation = "destination-over";
    const source = fillStyle === "#000" ? shape : canvas;
    const grown = Object.assign(document.createElement("canvas"), { width: shape.width, height: shape.height });
    const ink = grown.getContext("2d");
    for (const [x, y] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ])
      ink.drawImage(source, x * width * density, y * width * density);
    Object.assign(ink, { globalCompositeOperation: "source-in", fillStyle }).fillRect(0, 0, grown.width, grown.height);
    context.drawImage(grown, 0, 0);
  }
  context.globalCompositeOperation = isHollow ? "destination-out" : "source-over";
  context.drawImage(shape, 0, 0);
  return canvas;
}

/** `painted` may be from an earlier view; it is then moved and stretched. */
export function drawPane(context, pane, box, painted, { opacity, path = [] }) {
  const { scale, left, top } = projection(box);
  context.save();
  context.translate(box.left, box.top);
  write(context, pane.title, box.width / 2, pane.subtitle ? -23 : -7, "center", "600 14px");
  if (pane.subtitle) write(context, pane.subtitle, box.width / 2, -7, "center", "13px", box.width - 8);
  context.beginPath();
  context.rect(1, 0, box.width - 2, box.height);
  context.clip();
  if (tissue) context.drawImage(image, left, top, tissue.size[0] * scale, tissue.size[1] * scale);
  const stretch = scale / painted.scale;
  const [width, height] = [painted.box.width * stretch, painted.box.height * stretch];
  const place = [left - painted.left * stretch, top - painted.top * stretch, width, height];
  context.globalAlpha = opacity;
  context.drawImage(painted.canvas, ...place);
  context.globalAlpha = 1;
  for (const canvas of painted.lines) context.drawImage(canvas, ...place);
  for (const { name, x, y } of captions) write(context, name, x * scale + left, (y - spacing) * scale + top - 2);
  if (!captions.length) drawScale(context, scale, box);
  drawPath(
    context,
    path.map(([x, y]) => [x * scale + left, y * scale + top]),
    (path.radius ?? 0) * scale,
  );
  context.restore();
}

export function write(context, text, x, y, textAlign = "left", font = "13px", mostWidth = undefined) {
  Object.assign(context, { textAlign, font: `${font} system-ui, sans-serif`, fillStyle: "#1c1c1c" });
  context.fillText(text, x, y, mostWidth);
}

function drawScale(context, scale, box) {
  const perPixel = (microns ?? 1) / scale;
  const most = Math.min(120, box.width / 4) * perPixel;
  const decade = 10 ** Math.floor(Math.log10(most));
  const length = Number((decade * ([5, 2].find((times) => times * decade <= most) ?? 1)).toPrecision(1));
  const metric = length >= 1000 ? `${length / 1000} mm` : `${length} µm`;
  const text = microns
    ? metric
    : `${length} ${!hasGenes && spacing === 1 ? "pixel" : "unit"}${length === 1 ? "" : "s"}`;
  context.fillStyle = "#ffffffcc";
  context.fillRect(4, box.height - 30, Math.max(length / perPixel, 8 * text.length) + 8, 26);
  write(context, text, 8, box.height - 15);
  context.fillRect(8, box.height - 11, length / perPixel, 3);
  context.canvas.dataset.scale = text;
}

/** With a radius it is a stroke, and otherwise an outline. */
function drawPath(context, points, radius) {
  context.beginPath();
  for (const [x, y] of [...points.slice(0, 1), ...points]) context.lineTo(x, y);
  if (!radius) context.closePath();
  const lines = radius ? { "#fffa": 2 * radius + 2, "#0008": 2 * radius } : { "#fff": 4, "#000": 2 };
  for (const [strokeStyle, lineWidth] of Object.entries(lines)) {
    Object.assign(context, { strokeStyle, lineWidth, lineCap: "round", lineJoin: "round" }).stroke();
  }
}
