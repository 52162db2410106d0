// The searchable tables.

import { visit } from "address";
import { answerFor, asMarker, featureLink } from "answers";
import { payload } from "blobs";
import { depthOf, levelId, nodeNamed } from "cuts";
import { byId, count, element, link, listed } from "dom";
import { isOutdated } from "edits";
import { map } from "map";
import { matcherFor } from "matching";
import { allRowsOf, rowsOf } from "rows";
import { find } from "search";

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

/** Never that the file has no such row, unless the page holds all of the file. */
function whyNone(name, elsewhere) {
  const { held, total, in_file, others } = payload.tables[name];
  if (elsewhere) return `${count(elsewhere)} of the other regions' rows match, and none of this region's. `;
  if (held === in_file) return "No row matches. ";
  const which = held === total && others ? `, ${others}` : "";
  return `None of the ${count(held)} rows here matches. ${name}.tsv has ${count(in_file - held)} more${which}. `;
}

/** What the table says of a feature that was analysed. */
function roleIn(name, rows) {
  const { held, total, unlisted } = payload.tables[name];
  if (name.endsWith("markers")) return asMarker(map.scene.cut);
  return (feature) =>
    unlisted && held === total && !rows.some((row) => row.feature === feature) ? unlisted : "was measured.";
}

/** Returns the function that fills it. */
async function setUp(name) {
  const [search, region, back, on, status] = ["search", "region", "back", "on", "count"].map((end) =>
    byId(`${name}-${end}`),
  );
  const [leading, { columns }] = [await rowsOf(name), payload.tables[name]];
  const hasFeatures = columns.some(({ kind }) => kind === "feature");
  let [page, latest] = [0, 0];

  /** Names are explained, and so is one word that finds nothing. */
  async function explained(typed, rows, isFound) {
    const results = hasFeatures && typed.trim() && (!isFound || name.endsWith("markers")) ? await find(typed) : [];
    const isName = results.every(({ matches, isKnown }) => matches.length || (isKnown && !isFound));
    return isName || (!isFound && !/\s/.test(typed.trim())) ? answerFor(results, roleIn(name, rows)) : [];
  }

  async function fill() {
    const [turn, typed] = [++latest, search.value];
    status.setAttribute("aria-busy", true);
    const rows = typed || region.value ? await allRowsOf(name) : leading;
    const { among, words } = await matcherFor(typed, columns);
    const matching = among(rows);
    const found = matching.filter((row) => [row.region, ""].includes(region.value));
    const answer = await explained(typed, rows, matching.length > 0);
    if (turn !== latest) return;
    const shown = found.slice(page * PAGE, (page + 1) * PAGE);
    const cell = (row, { key, kind }) =>
      element("td", { className: row[key].length > 30 ? "prose" : "" }, CELLS[kind](row[key], words));
    byId(name).tBodies[0].replaceChildren(
      ...shown.map((row) => element("tr", {}, ...columns.map((column) => cell(row, column)))),
    );
    [back.disabled, on.disabled] = [page === 0, (page + 1) * PAGE >= found.length];
    const range = `${count(page * PAGE + 1)} to ${count(page * PAGE + shown.length)} of ${count(found.length)}. `;
    status.replaceChildren(found.length ? range : whyNone(name, matching.length), ...answer);
    status.setAttribute("aria-busy", false);
  }

  const turnTo = (next) => () => {
    page = next();
    fill();
  };
  search.oninput = region.onchange = turnTo(() => 0);
  [back.onclick, on.onclick] = [turnTo(() => page - 1), turnTo(() => page + 1)];
  const regions = [...new Set(leading.map((row) => row.region))].sort(
    new Intl.Collator("en", { numeric: true }).compare,
  );
  region.append(...regions.map((own) => new Option(`Region ${own}`, own)));
  region.hidden = regions.length < 2;
  return fill;
}

const tables = Promise.all([...document.querySelectorAll("[data-table]")].map((own) => setUp(own.dataset.table)));

export async function fillTables() {
  for (const own of document.querySelectorAll("[data-region]")) own.replaceChildren(regionCell(own.dataset.region));
  await Promise.all((await tables).map((fill) => fill()));
}
