// Users' text only ever becomes text nodes.

export const byId = (id) => document.getElementById(id);

export const count = (n) => Math.round(n).toLocaleString("en");

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const link = (text, onclick) => element("button", { className: "link", type: "button", onclick }, text);

export const swatch = (colour) => element("span", { className: "swatch", style: `background: ${colour}` });

export const quoted = (text) => `“${text}”`;

export const listed = (items) => items.flatMap((item, i) => (i ? [", ", item] : [item]));

/** A name that any file system takes. */
export const fileName = (text) => text.replace(/[^\p{L}\p{N}._-]+/gu, "_").replace(/^[._-]+/, "");

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
