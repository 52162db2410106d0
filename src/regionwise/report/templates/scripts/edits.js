// The user's corrections: the regions that the journal's entries give.

import { nodeNamed } from "cuts";
import { keepForLater } from "earlier";
import { append, catchUp, isOwn, isSaved, stamped, standing } from "journal";
import { replay } from "steps";

/** `cut` is null with no edits. `isKept` is false where the browser refuses to store them. */
export const edits = { ...(await replay(standing())), isKept: isSaved() };

const BUILT_ON = "Nothing was changed: an edit in another tab builds on this. Undo that one first.";
const GONE = "Nothing was changed: another tab has changed this region.";
let queue = Promise.resolve();

/** Replaying takes a while, and two must not overlap. */
function inTurn(task) {
  queue = queue.then(task, task);
  return queue;
}

/** Returns what to say if another tab has edited. */
async function update() {
  if (!catchUp()) return;
  const entries = standing();
  Object.assign(edits, await replay(entries));
  return `In another tab: ${edits.outcomes.get(entries.at(-1).id)?.said ?? entries.at(-1).said ?? "An edit failed."}`;
}

export const followOtherTabs = () => inTurn(update);

/** Adds the entry that `make` gives, unless that would undo the effect of another. Returns its outcome. */
const attempt = (make) =>
  inTurn(async () => {
    await update();
    const entry = stamped(make());
    if (entry.cancels?.length === 0) return { said: "Nothing was changed." };
    const next = await replay(standing(entry));
    const broken = next.failed.filter((id) => !edits.failed.includes(id));
    if (broken.length)
      return { said: broken.every((id) => id === entry.id) || entry.kind === "redo" ? GONE : BUILT_ON };
    append(entry);
    Object.assign(edits, next, { isKept: (await keepForLater(next.cut)) && isSaved() });
    return next.outcomes.get(entry.id) ?? entry;
  });

/** The first edit starts from the cut that is `shown`. */
export const edit = (shown, step) => attempt(() => ({ ...step, base: edits.base ?? shown.id }));

const own = () => standing().filter(isOwn);
const idsOf = (entries) => entries.map(({ id }) => id);

/** The entries that each command would cancel. */
export const cancelledBy = {
  undo: () =>
    own()
      .filter(({ kind }) => kind !== "undo" && kind !== "redo")
      .slice(-1),
  redo: () =>
    own()
      .filter(({ kind }) => kind !== "redo")
      .slice(-1)
      .filter(({ kind }) => kind === "undo"),
  discard: () => own().filter(({ cancels }) => !cancels),
};

const SAID = {
  undo: ([entry]) => `Undone: ${edits.outcomes.get(entry?.id)?.said ?? "The last change."}`,
  redo: () => "Redone.",
  discard: (entries) =>
    entries.length < edits.outcomes.size
      ? "This tab's edits were discarded, and those of another tab kept. After a reload, you can discard those too."
      : "The edits were discarded. Undo brings them back.",
};

/** `kind` is "undo", "redo" or "discard". */
export const cancel = (kind) =>
  attempt(() => {
    const entries = cancelledBy[kind]();
    return { kind, cancels: idsOf(entries), said: SAID[kind](entries) };
  });

/** Whether the edits have left no region with just this node's places. */
export function isOutdated(name) {
  const node = nodeNamed.get(name);
  if (!edits.cut || !node || edits.cut.regions.some((region) => region.node === node)) return false;
  return !node.parent || edits.cut.byCode.some(({ origin, spots }) => origin === name && spots);
}
