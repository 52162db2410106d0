// Every edit that was made to this report, in any tab.
//
// An entry is written once, under a key of its own, so no tab can write over another's. Undo, Redo and Discard are
// entries too, which name those that they cancel.

import { onAddress } from "address";
import { payload } from "blobs";

const PREFIX = `regionwise edit ${payload.key} `;
const entries = new Map(history.state?.[PREFIX]);
const fromOtherTabs = new Set();
let unsaved = [];

export const isSaved = () => !unsaved.length;

/** What storage refuses stays with the tab's history, which outlasts a reload. */
function holdUnsaved() {
  if (unsaved.length) history.replaceState({ ...history.state, [PREFIX]: unsaved }, "");
}

function read() {
  const found = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && !entries.has(key));
  for (const key of found) entries.set(key, JSON.parse(localStorage.getItem(key)));
  return found;
}

/** Exchange entries with the browser's storage. Returns the ids of those that are new here. */
function exchange() {
  let found = [];
  unsaved = [...entries];
  try {
    found = read();
    unsaved = unsaved.filter(([id]) => localStorage.getItem(id) === null);
    for (; unsaved.length; unsaved.shift()) localStorage.setItem(unsaved[0][0], JSON.stringify(unsaved[0][1]));
  } catch {
    // Storage is full or forbidden, which `isSaved` tells.
  }
  holdUnsaved();
  return found;
}

/** Returns whether another tab has added anything. */
export function catchUp() {
  const found = exchange();
  for (const id of found) fromOtherTabs.add(id);
  return found.length > 0;
}

/** With an id, and a time after all the others'. */
export function stamped(entry) {
  const time = Math.max(Date.now(), ...[...entries.values()].map((own) => own.time + 1));
  return { ...entry, time, id: `${PREFIX}${time} ${Math.random().toString(36).slice(2)}` };
}

export function append(entry) {
  entries.set(entry.id, entry);
  catchUp();
}

/** The entries that nothing cancels, oldest first. `proposed` ones count as if they had been appended. */
export function standing(...proposed) {
  const cancelled = new Set();
  const newestFirst = [...entries.values(), ...proposed].sort((a, b) => b.time - a.time || (a.id < b.id ? 1 : -1));
  const kept = [];
  for (const entry of newestFirst) {
    if (cancelled.has(entry.id)) continue;
    for (const id of entry.cancels ?? []) cancelled.add(id);
    kept.unshift(entry);
  }
  return kept;
}

/** Whether this tab made the entry, or was opened with it. It cancels no others. */
export const isOwn = (entry) => !fromOtherTabs.has(entry.id);

exchange();
onAddress(holdUnsaved);
