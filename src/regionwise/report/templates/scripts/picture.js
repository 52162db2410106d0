// The view as a picture for a slide, with its title, legend and scale.

import { payload } from "blobs";
import { download, fileName } from "dom";
import { scaleEnds } from "legend";
import { map, opacity } from "map";
import { drawPane, paintPlaces, write } from "painter";

const [WIDTH, TOP, FOOT, LINE] = [2400, 44, 28, 19]; // the first in the picture's pixels

export function savePicture({ scene, boxes } = map) {
  const [width, height] = [boxes.at(-1).left + boxes[0].width, boxes.at(-1).top + boxes[0].height];
  const lines = scene.panes.flatMap((pane) => (pane.entries ? [[pane.title], ...pane.entries] : []));
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), {
    font: "600 13px system-ui, sans-serif",
  });
  const column = Math.max(280, ...lines.map(([text]) => ruler.measureText(text).width + 30));
  const perColumn = Math.floor(height / LINE);
  const whole = [width + 16 + column * Math.max(Math.ceil(lines.length / perColumn), 1), TOP + height + FOOT];
  const density = Math.max(WIDTH / whole[0], 2);
  const canvas = Object.assign(document.createElement("canvas"), {
    width: whole[0] * density,
    height: whole[1] * density,
  });
  const context = canvas.getContext("2d");
  context.scale(density, density);
  Object.assign(context, { fillStyle: "#fff" }).fillRect(0, 0, ...whole);
  write(context, `${payload.sample}: ${scene.title}`, 10, 28, "left", "600 20px");
  write(context, `Data: ${payload.data}`, 10, whole[1] - 9, "left", "11px");
  context.translate(0, TOP);
  scene.panes.forEach((pane, i) => {
    drawPane(context, pane, boxes[i], paintPlaces(pane, boxes[i], density, scene.marks), { opacity: opacity() });
  });
  context.translate(width + 12, 0);
  if (scene.scale) drawColourBar(context, scene.scale);
  lines.forEach((line, i) => {
    drawEntry(context, line, column * Math.floor(i / perColumn), LINE * (1 + (i % perColumn)));
  });
  canvas.toBlob((blob) => download(blob, `${fileName(`${payload.sample} ${scene.title}`)}.png`));
}

function drawEntry(context, [text, colour], x, y) {
  if (!colour) return write(context, text, x, y, "left", "600 13px");
  Object.assign(context, { fillStyle: colour }).fillRect(x, y - 11, 12, 12);
  write(context, text, x + 18, y);
}

function drawColourBar(context, scale) {
  write(context, scale.unit, 0, 40);
  payload.ramp.forEach((fillStyle, i) => {
    Object.assign(context, { fillStyle }).fillRect(i, 48, 1.5, 16);
  });
  const [low, high] = scaleEnds(scale);
  write(context, low, 0, 80);
  write(context, high, payload.ramp.length, 80, "right");
}
