// A cut as the file that the sheet's column `regions` or `examples` takes.

import { payload } from "blobs";
import { download, fileName } from "dom";
import { ids, n, spacing, tiles, xs, ySign, ys } from "places";

export const exportName = `${fileName(`${payload.sample}_regions`)}.${tiles ? "geojson" : "tsv"}`;

export async function exportCut(cut) {
  download(new Blob([tiles ? outlines(cut) : table(cut, await ids())]), exportName);
}

// In quotes, a name such as NA stays a name.
const inQuotes = (text) => `"${text.replaceAll('"', '""')}"`;

/** With strokes, it also has those and the map that they corrected, from which a rerun makes the same map. */
function table({ codes, byCode, examples, start }, spots) {
  const names = byCode.map(({ title }) => inQuotes(title));
  const all = Object.entries({ region: codes, example: examples, start_region: examples && start });
  const columns = all.filter(([, own]) => own);
  const row = (spot, i) => `${inQuotes(spot)}\t${columns.map(([, own]) => names[own[i]] ?? "").join("\t")}\n`;
  return `spot\t${columns.map(([name]) => name).join("\t")}\n${spots.map(row).join("")}`;
}

/** A rectangle for each run of tiles in a row. Tiles are in the order of their rows. */
function outlines({ codes, regions }) {
  const [left, top] = tiles.corner;
  const column = (i) => Math.floor((xs[i] - left) / spacing);
  const row = (i) => Math.floor((ys[i] - top) / spacing);
  const polygons = new Map(regions.map(({ code }) => [code, []]));
  const inset = 1e-7; // the parts of a MultiPolygon may not share an edge
  for (let first = 0, last = 0; first < n; first = ++last) {
    while (codes[last + 1] === codes[first] && row(last + 1) === row(first) && column(last + 1) === column(last) + 1)
      last++;
    const [x0, x1] = [column(first) + inset, column(last) + 1 - inset].map((x) => left + x * spacing);
    const [y0, y1] = [row(first) + inset, row(first) + 1 - inset].map((y) => ySign * (top + y * spacing));
    const ring = [x0, x1, x1, x0, x0].map((x, corner) => [x, corner === 2 || corner === 3 ? y1 : y0]);
    polygons.get(codes[first]).push([ring]);
  }
  const features = regions.map(({ code, title }) => ({
    type: "Feature",
    geometry: { type: "MultiPolygon", coordinates: polygons.get(code) },
    properties: { objectType: "annotation", name: title },
  }));
  return JSON.stringify({ type: "FeatureCollection", features });
}
