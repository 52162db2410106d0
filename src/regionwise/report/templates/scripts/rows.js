// A table's rows, as objects of text. A table that the page lacks has none.

import { payload, remembered, unpack } from "blobs";

async function rowsIn(name, part) {
  const about = payload.tables[name];
  if (!about?.[part]) return [];
  const cells = await unpack(about[part]);
  return cells[0].map((_, row) => {
    const own = {};
    about.columns.forEach(({ key }, column) => {
      own[key] = cells[column][row];
    });
    return own;
  });
}

/** Of a long table, the leading ones. */
export const rowsOf = remembered((name) => rowsIn(name, "cells"));

/** With the further rows, which only a search needs. */
export const allRowsOf = remembered(async (name) => (await rowsOf(name)).concat(await rowsIn(name, "further")));
