// The legend beside the map. For regions it is also the tree, and each entry chooses one.

import { go } from "address";
import { payload } from "blobs";
import { depthOf, levelId, nodes, titleOfNode } from "cuts";
import { byId, count, element, link, swatch } from "dom";

export const scaleEnds = ({ limits }) => limits.map((end) => `${Number(end.toPrecision(3))}`);

export function showLegend(scene) {
  const legend = byId("legend");
  const focused = legend.contains(document.activeElement) && document.activeElement.dataset.key;
  const others = scene.panes.filter((pane) => pane.entries && pane !== scene.regions);
  legend.replaceChildren(
    ...(scene.scale ? colourBar(scene.scale) : []),
    ...others.flatMap((pane) => [element("h3", {}, pane.title), ...pane.entries.map(plainEntry)]),
    element("h3", {}, scene.regions.title),
    ...regionEntries(scene),
  );
  [...legend.children].find((entry) => entry.dataset.key === focused)?.focus();
  const current = legend.querySelector('[aria-current="true"]');
  if (current && !focused) legend.scrollTop = current.offsetTop - legend.firstChild.offsetTop - 70;
}

function colourBar(scale) {
  const ramp = element("div", { className: "ramp", style: `background: linear-gradient(to right, ${payload.ramp})` });
  const ends = scaleEnds(scale).map((end) => element("span", {}, end));
  return [element("div", { className: "scale" }, scale.unit, ramp, element("div", { className: "ends" }, ...ends))];
}

const plainEntry = ([name, colour]) => element("div", { className: "entry" }, swatch(colour), name);

function regionEntries({ cut, chosen }) {
  const own = (region, depth = 0) =>
    entry(region, depth, region === chosen, { region: region === chosen ? "" : region.key });
  if (!cut.id.startsWith("level")) return cut.regions.map((region) => own(region));
  const shown = nodes.filter((node) => depthOf(node) <= Number(cut.id.slice("level".length)));
  return shown.map((node) => {
    const [region, depth] = [cut.regions.find(({ key }) => key === node.region), depthOf(node)];
    if (region) return own(region, depth);
    return entry({ key: node.region, title: titleOfNode(node.region, node), spots: node.spots }, depth, false, {
      cut: levelId(depth),
      region: node.region,
    });
  });
}

function entry(region, depth, isChosen, target) {
  const made = link(region.title, () => go(target));
  made.prepend(swatch(region.colour ?? "none; border: 1px solid #777"));
  made.append(element("span", { className: "note" }, count(region.spots)));
  made.classList.add("entry");
  made.style.paddingLeft = `${4 + 14 * depth}px`;
  made.dataset.key = region.key;
  made.setAttribute("aria-current", isChosen);
  return made;
}
