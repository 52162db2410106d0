// The controls that correct regions.

import { go, note } from "address";
import { payload } from "blobs";
import { computedCut, showsTree } from "cuts";
import { byId, element, link, quoted } from "dom";
import { areOutOfReach, earlierEdits } from "earlier";
import { cancel, cancelledBy, edit, edits, followOtherTabs } from "edits";
import { exportCut, exportName } from "export";
import { map } from "map";
import { EDITED } from "steps";

export const RESERVED = ["filtered", "isolated"];
const unsubmitted = new Map(); // names that are being typed, by region
let downloaded = null;

const button = (text, onclick) => element("button", { type: "button", onclick }, text);
const row = (...controls) => element("div", { className: "controls" }, ...controls);
const idOf = (region) => region.id ?? region.origin;

/** Shows the page anew once a change is made, and says what it did. */
export async function showChange(change, view = {}) {
  byId("explorer").setAttribute("aria-busy", true);
  const { draft, said } = await change;
  await go({ cut: edits.cut && EDITED, region: draft?.key, ...view });
  byId("answer").prepend(`${said} `);
}

export function editControls(cut, chosen) {
  const apply = (step) => showChange(edit(cut, { region: idOf(chosen), ...step }));
  if (edits.cut && cut !== edits.cut) {
    return [row(button("Add to my edits", () => apply({ kind: "take", cut: cut.id, region: chosen.key })))];
  }
  return [
    ...renaming(cut, chosen, apply),
    ...(cut.regions.length > 1 ? [merging(cut, chosen, apply)] : []),
    ...(chosen.isDivisible ? [row(button("Split along the tree", () => apply({ kind: "split" })))] : []),
  ];
}

/** By its key, its suggested name or both, in any letter case. */
const goesBy = ({ key, title }, name) =>
  [key, title, title.slice(`${key}: `.length)].some((own) => own.toLowerCase() === name.toLowerCase());

function renaming(cut, chosen, apply) {
  const value = unsubmitted.get(idOf(chosen)) ?? "";
  const input = element("input", { type: "text", id: "new-name", placeholder: "New name", required: true, value });
  const objection = element("p", { id: "name-refused", className: "warning", hidden: true });
  input.setAttribute("aria-label", "New name");
  input.oninput = () => {
    unsubmitted.set(idOf(chosen), input.value);
    objection.hidden = true;
  };
  const refuse = (...reason) => {
    Object.assign(objection, { hidden: false }).replaceChildren(...reason);
    objection.scrollIntoView({ block: "nearest" });
  };
  const submit = (step) => {
    unsubmitted.delete(idOf(chosen));
    apply(step);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    const name = input.value.replace(/\s+/g, " ").trim();
    if (!name) return refuse("Type a name.");
    if (RESERVED.includes(name)) return refuse(`${quoted(name)} stands for no region. Choose another name.`);
    const other = cut.regions.find((region) => region !== chosen && goesBy(region, name));
    if (!other) return submit({ kind: "rename", name });
    const merge = () => submit({ kind: "merge", region: idOf(other), other: idOf(chosen), keepsName: true });
    refuse(
      `There is a region ${quoted(other.title)} already. Choose another name, or `,
      link("merge the two", merge),
      ".",
    );
  };
  return [element("form", { className: "controls", onsubmit }, input, element("button", {}, "Rename")), objection];
}

function merging(cut, chosen, apply) {
  const others = cut.regions.filter((region) => region !== chosen);
  const select = element("select", { id: "merge-with" }, ...others.map((other) => new Option(other.title, other.key)));
  select.setAttribute("aria-label", "Region to merge with");
  return row(
    select,
    button("Merge", () => apply({ kind: "merge", other: idOf(others[select.selectedIndex]) })),
  );
}

export function showEditState({ cut }) {
  byId("stale").hidden = !edits.cut;
  byId("other-map").hidden = cut === edits.cut || showsTree(cut);
  if (!payload.is_editable) return;
  for (const [kind, entries] of Object.entries(cancelledBy)) byId(kind).disabled = !entries().length;
  byId("download").textContent = edits.cut && cut !== edits.cut ? "Download my edits" : "Download regions";
  byId("rerun").hidden = !edits.cut && cut.regions.every((region) => region.node);
  byId("column").textContent = (edits.cut ?? cut).examples ? "examples" : "regions";
  byId("file-name").textContent = exportName;
  byId("kept").textContent = edits.cut && edits.isKept ? "Your edits are kept in this browser only." : "";
  byId("not-kept").hidden = !edits.cut || edits.isKept;
  byId("not-applied").hidden = !edits.failed.length;
  byId("earlier").hidden = Boolean(edits.cut) || cut.id.startsWith("earlier") || !byId("earlier").textContent;
}

/** Says nothing if the report was made from those very edits. */
async function pointToEarlierEdits() {
  const [said, latest] = ["You edited an earlier version of this report.", earlierEdits[0]];
  if (areOutOfReach) {
    const advice = "Write the report with its earlier input and settings to get those edits back.";
    return byId("earlier").append(`${said} It had other ${payload.unit}, too many to match by name. ${advice}`);
  }
  if (!latest) return;
  const [then, now] = [await computedCut(latest.id), await computedCut("regions")];
  if (now.codes.every((code, i) => now.byCode[code].key === then.byCode[then.codes[i]].key)) return;
  const show = link("Show those edits", () => go({ cut: latest.id, region: "", show: "", layer: "" }));
  byId("earlier").append(`${said} `, show, ", to go on with them or download them.");
}

async function follow() {
  const isFirst = !edits.cut;
  const said = await followOtherTabs();
  if (!said) return;
  if (isFirst && edits.base === map.scene?.cut.id) note({ cut: EDITED });
  await go({});
  byId("answer").prepend(`${said} `);
}

if (payload.is_editable) {
  for (const kind of Object.keys(cancelledBy)) byId(kind).addEventListener("click", () => showChange(cancel(kind)));
  byId("download").addEventListener("click", async () => {
    await follow();
    byId("rerun").hidden = false;
    downloaded = edits.cut;
    exportCut(edits.cut ?? map.scene.cut);
  });
  for (const event of ["storage", "pageshow", "focus"]) addEventListener(event, follow);
  addEventListener("beforeunload", (event) => {
    if (edits.cut && !edits.isKept && edits.cut !== downloaded) event.preventDefault();
  });
  await pointToEarlierEdits();
}
