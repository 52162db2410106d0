// What the address asks to be drawn: one map, or two side by side.
//
// A pane has a `title`, perhaps a `subtitle`, each place's `codes` into its `colours`, and `describe(place)`.

import { payload, remembered, unpack } from "blobs";
import { catalogue, identityOf, titleOf } from "catalogue";
import { computedCut, computedCuts } from "cuts";
import { edits } from "edits";
import { adjustedRandIndex, labels } from "labels";
import { n } from "places";
import { find, leadingFeature } from "search";
import { EDITED } from "steps";
import { isHeld, limitsOf, valuesOf } from "values";

const about = payload.regions;
export const confidence = about.confidence && (await unpack(about.confidence));
const boundary = remembered(() => unpack(about.boundary));

export const layersOf = (cut) => [
  ["", "Regions"],
  ...(labels ? [["labels", "Supplied labels"]] : []),
  ...(confidence || cut.confidence ? [["confidence", cut.examples ? "Where to paint next" : "Confidence"]] : []),
  ...(about.boundary ? [["boundary", "Likely mixtures"]] : []),
];

export const cutChoices = () => [...(edits.cut ? [[EDITED, "Your edits"]] : []), ...computedCuts];

export async function sceneFor(address, painting) {
  const cut = edits.cut && (address.cut ?? EDITED) === EDITED ? edits.cut : await computedCut(address.cut);
  const chosen = cut.regions.find(({ key }) => key === address.region);
  const found = address.show ? await find(address.show) : [];
  const feature = leadingFeature(found);
  const regions = regionPane(cut, chosen);
  const drawn = isHeld(feature)
    ? await featureScene(feature, address.as)
    : await layerScene(address.layer, cut, regions);
  const isHidden = !drawn.panes.includes(regions); // then the class that is being painted is outlined
  const outlined = chosen ?? (isHidden && cut.examples && cut.regions.find(({ title }) => title === painting));
  return { cut, chosen, regions, found, marks: marksOf(cut, outlined), ...drawn };
}

/** Panes that are drawn over any other, each with a line around it. */
function marksOf({ codes, byCode, examples }, outlined) {
  return [
    ...(outlined
      ? [{ codes, colours: byCode.map((own) => (own === outlined ? "#000000" : null)), isHollow: true }]
      : []),
    ...(examples ? [{ codes: examples, colours: byCode.map(({ colour }) => colour) }] : []),
  ];
}

function regionPane(cut, chosen) {
  const colours = cut.byCode.map((region) => (!chosen || region === chosen ? region.colour : `${region.colour}38`));
  return {
    title: new Map(cutChoices()).get(cut.id),
    codes: cut.codes,
    colours,
    entries: cut.regions.map((region) => [region.title, colours[region.code]]),
    describe: (place) => `Region ${cut.byCode[cut.codes[place]].title}`,
  };
}

function categoryPane(title, codes, names, colours) {
  const entries = names.map((name, i) => [name, colours[i]]);
  return { title, codes, colours, entries, describe: (place) => `${title}: ${names[codes[place]]}` };
}

function valuePane(title, values, [low, high], describe) {
  const codes = new Uint8ClampedArray(n);
  for (let i = 0; i < n; i++) codes[i] = (255 * (values[i] - low)) / (high - low);
  return { title, codes, colours: payload.ramp, describe };
}

async function layerScene(layer, cut, regions) {
  if (layer === "labels" && labels) {
    const supplied = categoryPane("Supplied labels", labels.codes, labels.names, labels.colours);
    const index = adjustedRandIndex(cut);
    const remark = Number.isNaN(index)
      ? `Too few of these ${payload.unit} have a label to measure agreement.`
      : `Agreement with the supplied labels: adjusted Rand index ${index.toFixed(2)}. Chance gives 0, and the same division 1.`;
    return { layer, title: "Regions and supplied labels", panes: [regions, supplied], remark };
  }
  const remark =
    cut.id === "regions" ? "" : "This describes the level “Regions” as it was computed, not the level that is chosen.";
  if (layer === "confidence" && (cut.confidence || confidence)) {
    const least = cut.examples ? 0.5 : 0;
    const panes = [valuePane("Confidence", cut.confidence ?? confidence, [100 * least, 100])];
    const said = cut.confidence ? "The model is least sure where the map is dark." : remark;
    return { layer, title: "Confidence", panes, remark: said, scale: { unit: "Confidence", limits: [least, 1] } };
  }
  if (layer === "boundary" && about.boundary) {
    const panes = [categoryPane("Likely mixtures", await boundary(), ["interior", "boundary"], about.palette)];
    return { layer, title: "Likely mixtures", panes, remark };
  }
  return { layer: "", title: regions.title, panes: [regions] };
}

async function featureScene(feature, version) {
  const { measured, counts, denoised } = await valuesOf(feature);
  const { unit, has_denoised, kept } = payload.features;
  const [title, limits] = [titleOf(feature), limitsOf(measured, ...(denoised ? [denoised] : []))];
  const pane = (how, values, more) => {
    const describe = (i) =>
      `${title}, ${how}: ${values[i] ? values[i].toPrecision(payload.digits) : 0} ${unit}${more(i)}`;
    return {
      ...valuePane(`${title}, ${how}`, values, limits, describe),
      subtitle: identityOf(catalogue.names[feature]),
    };
  };
  const molecules = (i) => (counts ? `, from ${counts[i]} count${counts[i] === 1 ? "" : "s"}` : "");
  const smooth = payload.modality.denoised;
  const panes = [
    ...(version === "denoised" && denoised ? [] : [pane("measured", measured, molecules)]),
    ...(version !== "measured" && denoised ? [pane(smooth, denoised, () => "")] : []),
  ];
  const isLeftOut = has_denoised && !denoised && feature < kept;
  const remark = isLeftOut ? `Its ${smooth} values were left out of this page: see below the map.` : "";
  return { feature, title, panes, remark, hasVersions: Boolean(denoised), scale: { unit, limits } };
}
