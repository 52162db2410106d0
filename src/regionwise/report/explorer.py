"""A page with the interactive map: a sample's report, or a joint run's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from PIL import Image

from regionwise.analyses.findings import Findings
from regionwise.core.metadata import metadata
from regionwise.core.palette import colours
from regionwise.denoise.counts.model import CountModel
from regionwise.report.brush import brush
from regionwise.report.feature_names import feature_names
from regionwise.report.feature_values import feature_values
from regionwise.report.methods import sentences
from regionwise.report.packing import DIGITS, Pack, image_address
from regionwise.report.pages import write_page
from regionwise.report.places import Places
from regionwise.report.region_layers import region_layers
from regionwise.report.tables import packed_table
from regionwise.report.untested import untested
from regionwise.stored.sample import look_up, unit_of

_MOST_BYTES, _LEAST_ROOM = 52e6, 10e6  # of a page, but for tables and figures; and of its features


def _overview(findings: Findings, title: str, data: str) -> dict[str, Any]:
    adata, names = findings.adata, findings.tables["region_names"]
    return {
        "sample": title,
        "data": data,
        "unit": unit_of(adata),
        "kept": adata.n_obs,
        "total": len(findings.tables["regions"]),
        "features": adata.n_vars,
        "regions": names.assign(colour=list(colours(names["region"]).values())).to_dict("records"),
    }


def write_explorer(
    findings: Findings, title: str, data: str, figures: Mapping[str, Path], model: CountModel | None, page: Path
) -> dict[str, Any]:
    """`data` names the input, and `figures` are PNG files. Returns what the page says of the whole."""
    adata, modality, overview = findings.adata, findings.modality, _overview(findings, title, data)
    pack, places = Pack(), Places.of(adata)
    payload: dict[str, Any] = {key: overview[key] for key in ("sample", "data", "unit")} | {
        "modality": {"feature": modality.feature, "prefix": modality.prefix, "denoised": modality.denoised},
        "is_editable": not findings.is_joint,
        "digits": DIGITS,
        "ramp": [mpl.colors.to_hex(colour) for colour in mpl.colormaps["viridis"](np.arange(256))],
        "places": places.packed(adata, pack),
        "regions": region_layers(findings, places, pack),
        "untested": untested(findings),
        "tables": {},
    }
    payload["key"] = _key_of_edits(payload, pack)
    payload["brush"] = None if findings.is_joint or places.tile is not None else brush(findings, pack)
    room = _MOST_BYTES - pack.size
    payload["features"] = feature_values(findings, places, model, pack, max(room, _LEAST_ROOM))
    payload["names"] = feature_names(findings, pack)

    def packed(name: str) -> dict[str, Any]:
        payload["tables"][name] = packed_table(name, findings.tables, modality.heading, pack)
        return payload["tables"][name]

    chosen = findings.settings.get("figures", {}).get("features", [])
    write_page(
        "report.html",
        page,
        **overview,
        modality=modality,
        is_joint=findings.is_joint,
        sections=findings.pipeline.shown,
        methods=lambda *stages: sentences(adata, stages or ["read", *findings.pipeline.shown, "impute"]),
        record=metadata(adata),
        tables=findings.tables,
        settings=findings.settings,
        absent=[name for name, match in zip(chosen, look_up(adata, chosen), strict=True) if match is None],
        figures={name: (path, findings.pipeline.figures[name].label) for name, path in figures.items()},
        embedded=lambda path: image_address(Image.open(path)),
        packed=packed,
        payload=payload,
        blobs=pack.blobs,
    )
    return overview


def _key_of_edits(payload: Mapping[str, Any], pack: Pack) -> str:
    """A browser keeps the steps of edits under it. It changes with the spots and the regions, and with nothing else."""
    regions = payload["regions"]
    cuts = [*regions["levels"], *(codes for _, codes in regions["alternatives"])]
    return pack.digest(cuts, payload["sample"], payload["places"]["key"], [node["region"] for node in regions["nodes"]])
