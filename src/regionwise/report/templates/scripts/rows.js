import { payload, remembered, unpack } from "blobs";

/** A table's rows, as objects of text. A table that the page lacks has none. */
export const rowsOf = remembered(async (name) => {
  const about = payload.tables[name];
  if (!about?.shown) return [];
  const cells = await unpack(about.cells);
  return cells[0].map((_, row) =>
    Object.fromEntries(about.columns.map(({ key }, column) => [key, cells[column][row]])),
  );
});
