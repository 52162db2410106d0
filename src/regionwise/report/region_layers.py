"""The tree of regions, the other cuts and the supplied labels, for the page's map."""

from typing import Any

import numpy as np

from regionwise.analyses.findings import Findings
from regionwise.core.names import ISOLATED, NO_LABEL, NO_MARKERS, UNASSIGNED, UNNAMED, category_order
from regionwise.core.palette import PALETTE, colours, tree_colours
from regionwise.report.packing import Pack
from regionwise.report.places import Places
from regionwise.stored.regions import codes_of


def region_layers(findings: Findings, places: Places, pack: Pack) -> dict[str, Any]:
    adata, regions, tree = findings.adata, findings.regions, findings.tables["region_tree"]
    spots = adata.obs.iloc[places.chosen]
    others = adata.obsm.get(regions.keys.alternatives, {}) if regions.keys else {}
    sizes = adata.obs["region"].value_counts()
    outside = [
        {"region": name, "parent": "", "spots": int(sizes[name])} for name in (ISOLATED, UNASSIGNED) if sizes.get(name)
    ]
    # That a region has no markers is no name to keep through edits, after which it may have some.
    tree = tree.assign(name=tree["name"].mask(tree["name"].astype(str).str.startswith((NO_MARKERS, UNNAMED)), ""))
    nodes = tree[["region", "parent", "spots", "name", "evidence", "cell_type"]].to_dict("records")
    nodes += [node | {"name": node["region"], "is_rest": True} for node in outside]
    names, palette = [node["region"] for node in nodes], tree_colours([(n["region"], n["parent"]) for n in nodes])
    layers: dict[str, Any] = {
        "nodes": [node | {"colour": palette[node["region"]]} for node in nodes],
        "levels": [pack.whole(codes_of(level.labels, names)[places.chosen]) for level in regions.levels],
        "alternatives": [
            [int(name.removeprefix("regions_")), pack.whole(labels.to_numpy()[places.chosen] - 1)]
            for name, labels in others.items()
        ],
        "palette": PALETTE,
    }
    if "confidence" in spots:
        confidence = places.means(adata.obs[["confidence"]].to_numpy(np.float64))
        layers["confidence"] = pack.whole(np.round(100 * confidence))
    if "boundary" in spots:
        layers["boundary"] = pack.whole(spots["boundary"].to_numpy(np.uint8))
    if regions.keys and regions.keys.examples in adata.obsm:
        given = adata.obsm[regions.keys.examples].items()
        layers["strokes"] = {name: pack.whole(codes_of(own, names)[places.chosen] + 1) for name, own in given}
    if "label" in spots:
        labels = spots["label"].astype(object).fillna(NO_LABEL).astype(str).replace("", NO_LABEL)
        order = category_order(adata.obs["label"])
        codes = pack.whole(codes_of(labels, order))
        layers["labels"] = {"names": order, "colours": list(colours(order).values()), "codes": codes, "none": NO_LABEL}
    return layers
