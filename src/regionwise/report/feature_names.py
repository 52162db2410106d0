"""The names by which the page finds a gene or an ion. `catalogue.js` and `search.js` are the other half."""

from typing import Any

import pandas as pd
from anndata import AnnData

from regionwise.analyses.findings import Findings
from regionwise.core.keys import Key
from regionwise.core.metadata import recorded
from regionwise.modalities import SPECTRA
from regionwise.report.gene_names import searchable_names
from regionwise.report.packing import Pack
from regionwise.report.tables import texts


def all_features(adata: AnnData) -> pd.DataFrame:
    """Those that were analysed, and then those that quality control or a joint run left out."""
    unshared = pd.Index(recorded(adata, "matching").get("left_out", []), dtype=object)
    parts = [adata.var, adata.uns.get(Key.dropped, adata.var[:0]), pd.DataFrame(index=unshared)]
    named = [part.assign(symbol=part.get("symbol", part.index)) for part in parts if len(part)]
    return pd.concat([part.assign(gene_id=part.get("gene_id", part["symbol"])) for part in named])[
        ["gene_id", "symbol"]
    ]


def feature_names(findings: Findings, pack: Pack) -> dict[str, Any]:
    """Each list is packed on its own, since most visits need none of them."""
    features = all_features(findings.adata)
    if findings.modality is SPECTRA:
        return _identities(findings, pack)
    synonyms, unmeasured = searchable_names(features)
    return {"synonyms": pack.json(synonyms), "unmeasured": pack.json(unmeasured)}


def _identities(findings: Findings, pack: Pack) -> dict[str, Any]:
    """`identities` has the one that passes for each ion, and `compounds` every match, the surest first."""
    stage, tables = recorded(findings.adata, "identities"), findings.tables
    if not stage.get("polarity"):
        return {"compounds_given": bool(stage)}
    passing = tables["ions"].reindex(columns=["feature", "identity", "identity_fdr"]).dropna(subset="identity_fdr")
    matches = tables["identities"].reindex(columns=["feature", "putative_name", "adduct", "fdr"])
    return {
        "identities": _rows(passing),
        "compounds": pack.json(_rows(matches.sort_values("fdr", kind="stable"))),
    }


def _rows(table: pd.DataFrame) -> list[tuple[str, ...]]:
    return list(zip(*(texts(column) for _, column in table.items()), strict=True))
