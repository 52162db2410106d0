// The searchable tables.

import { visit } from "address";
import { answerFor, featureLink } from "answers";
import { payload } from "blobs";
import { find, isMass, withoutUnit } from "catalogue";
import { depthOf, levelId, nodeNamed } from "cuts";
import { byId, count, element, link, listed } from "dom";
import { isOutdated } from "edits";
import { rowsOf } from "rows";

const [PAGE, GENES] = [20, 10];

function regionCell(name) {
  const node = nodeNamed.get(name);
  const text = isOutdated(name) ? `${name} (before edits)` : name;
  return node ? link(text, () => visit({ cut: levelId(depthOf(node)), region: name, show: "", layer: "" })) : text;
}

/** Those that were searched for come first. */
function genesCell(text, words) {
  const isSought = (gene) => Number(words.some((word) => gene.toLowerCase().includes(word)));
  const genes = text.split(";").sort((a, b) => isSought(b) - isSought(a));
  const cell = element("span", {}, ...listed(genes.slice(0, GENES).map(featureLink)));
  const showAll = () => cell.replaceChildren(...listed(genes.map(featureLink)));
  if (genes.length > GENES) cell.append(" ", link(`and ${genes.length - GENES} more`, showAll));
  return cell;
}

const CELLS = { text: (text) => text, region: regionCell, feature: featureLink, features: genesCell };

/** Returns the function that fills it. */
async function setUp(name) {
  const [search, region, back, on, status] = ["search", "region", "back", "on", "count"].map((end) =>
    byId(`${name}-${end}`),
  );
  const [rows, { columns }] = [await rowsOf(name), payload.tables[name]];
  const searched = columns.filter(
    ({ kind, key }) => kind !== "region" && !(kind === "text" && rows.every((row) => isFigure(row[key]))),
  );
  const texts = rows.map((row) =>
    searched
      .map(({ key }) => row[key])
      .join(" ")
      .toLowerCase(),
  );
  const ions = columns.filter(({ kind }) => kind === "feature");
  let page = 0;

  async function fill() {
    const typed = search.value;
    const words = withoutUnit(typed).toLowerCase().split(/\s+/).filter(Boolean);
    const has = (row, i, word) => texts[i].includes(word) || ions.some(({ key }) => isMass(row[key], word));
    const found = rows.filter(
      (row, i) => [row.region, ""].includes(region.value) && words.every((word) => has(row, i, word)),
    );
    const shown = found.slice(page * PAGE, (page + 1) * PAGE);
    const cell = (row, { key, kind }) =>
      element("td", { className: row[key].length > 30 ? "prose" : "" }, CELLS[kind](row[key], words));
    byId(name).tBodies[0].replaceChildren(
      ...shown.map((row) => element("tr", {}, ...columns.map((column) => cell(row, column)))),
    );
    [back.disabled, on.disabled] = [page === 0, (page + 1) * PAGE >= found.length];
    const isName = ions.length && words.length === 1 && (!found.length || find(typed).feature !== undefined);
    const answer = isName ? await answerFor(typed) : [];
    const range = found.length
      ? `${count(page * PAGE + 1)} to ${count(page * PAGE + shown.length)} of ${count(found.length)}. `
      : "No row matches. ";
    if (typed === search.value) status.replaceChildren(range, ...answer);
  }

  const turnTo = (next) => () => {
    page = next();
    fill();
  };
  search.oninput = region.onchange = turnTo(() => 0);
  [back.onclick, on.onclick] = [turnTo(() => page - 1), turnTo(() => page + 1)];
  const regions = [...new Set(rows.map((row) => row.region))].sort(new Intl.Collator("en", { numeric: true }).compare);
  region.append(...regions.map((own) => new Option(`Region ${own}`, own)));
  region.hidden = regions.length < 2;
  return fill;
}

const isFigure = (text) => !Number.isNaN(Number(text.replace("< ", "")));

const tables = Promise.all([...document.querySelectorAll("[data-table]")].map((own) => setUp(own.dataset.table)));

export async function fillTables() {
  for (const own of document.querySelectorAll("[data-region]")) own.replaceChildren(regionCell(own.dataset.region));
  await Promise.all((await tables).map((fill) => fill()));
}
