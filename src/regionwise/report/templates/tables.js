"use strict";
for (const [id, rows] of Object.entries(payload.tables)) {
  const [table, search, region, count] = ["", "-search", "-region", "-count"].map((end) => document.getElementById(id + end));
  if (!table) continue;
  const texts = rows.map((row) => row.slice(1).join(" ").toLowerCase());
  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = rows.filter((row, i) => [row[0], ""].includes(region.value) && words.every((word) => texts[i].includes(word)));
    const shown = found.slice(0, 300);
    table.tBodies[0].replaceChildren();
    for (const row of shown) {
      const line = table.tBodies[0].insertRow();
      for (const cell of row) line.insertCell().textContent = cell;
    }
    count.textContent = `${found.length} of ${rows.length} rows` + (found.length > shown.length ? `; the first ${shown.length} are shown` : "");
  };
  search.addEventListener("input", filter);
  region.addEventListener("change", filter);
  filter();
}
