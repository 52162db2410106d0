// Edits outlast the report that they were made in. Their steps fit only its regions, so their outcome is kept as well,
// and a report that was written again with other regions offers it as a level.

import { inflate, packedText, payload, unpackText } from "blobs";
import { ids, n } from "places";

const PREFIX = "regionwise outcome ";
const MOST_ID_TEXT = 300_000; // characters; a browser keeps about 5 million, for all reports together
const NONE = { key: "unassigned", colour: "#BBBBBB" };
const { sample, data, key, places } = payload;

/** Returns whether the browser took it. */
export async function keepForLater(cut) {
  const outcome = cut && (await outcomeOf(cut));
  try {
    if (outcome) localStorage.setItem(PREFIX + key, JSON.stringify(outcome));
    else localStorage.removeItem(PREFIX + key);
    return true;
  } catch {
    return false;
  }
}

async function outcomeOf({ codes, byCode }) {
  const stream = new Blob([codes]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const idText = places.ids && packedText(places.ids);
  return {
    sample,
    data,
    path: location.pathname,
    places: places.key,
    time: Date.now(),
    drafts: byCode.map(({ title, colour }) => ({ key: title, colour })),
    codes: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")),
    ids: idText?.length <= MOST_ID_TEXT ? [idText, ...places.ids.slice(1)] : null,
  };
}

/** Barcodes repeat between slides, so other spots count as this sample's only in the same file, from the same data. */
const isOfThisSample = (outcome) =>
  outcome.sample === sample &&
  (outcome.places === places.key || (outcome.path === location.pathname && outcome.data === data));

function stored() {
  try {
    return Object.entries(localStorage)
      .filter(([name]) => name.startsWith(PREFIX) && name !== PREFIX + key)
      .map(([name, text]) => ({ ...JSON.parse(text), id: `earlier-${name.slice(PREFIX.length)}` }));
  } catch {
    return [];
  }
}

const outcomes = stored()
  .filter(isOfThisSample)
  .sort((a, b) => b.time - a.time);
const fits = (outcome) => outcome.places === places.key || (outcome.ids && places.ids);
const when = ({ time }) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** Whether the latest are of other spots, with too many for their names to have been kept. */
export const areOutOfReach = outcomes.length > 0 && !fits(outcomes[0]);

/** The newest first. `load` gives each place's code, and the codes' drafts. */
export const earlierEdits = outcomes
  .filter(fits)
  .map((outcome) => ({ id: outcome.id, title: `Your edits of ${when(outcome)}`, load: () => load(outcome) }));

async function load(outcome) {
  const packed = Uint8Array.from(atob(outcome.codes), (letter) => letter.charCodeAt(0));
  const [codes, drafts] = [new Uint16Array(await inflate(packed).arrayBuffer()), outcome.drafts];
  if (outcome.places === places.key) return { codes, drafts };
  const [before, now] = [await unpackText(...outcome.ids), await ids()];
  const codeOf = new Map(before.map((id, i) => [id, codes[i]]));
  const known = drafts.findIndex((draft, code) => draft.key === NONE.key && codes.includes(code));
  const none = known < 0 ? drafts.length : known;
  return { codes: new Uint16Array(n).map((_, i) => codeOf.get(now[i]) ?? none), drafts: [...drafts, NONE] };
}
