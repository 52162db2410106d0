"""Everything that is found about a joint run's regions."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from anndata import AnnData

from regionwise.analyses import markers, names
from regionwise.api import cohort
from regionwise.api.findings import Findings
from regionwise.api.region_table import region_table


def analyse(
    pooled: AnnData, qc: Mapping[str, pd.DataFrame], plan: Mapping[str, Any], files: Mapping[str, list[Path]]
) -> Findings:
    """`qc` has each sample's table, and `plan` is the project's for the joint run."""
    spots = pooled.obs
    by_sample = {name: region_table(spots[spots["sample"] == name].set_index("spot"), own) for name, own in qc.items()}
    tables = {
        "regions": pd.concat(by_sample, names=["sample"]).reset_index("sample").reset_index(drop=True),
        "region_search": pooled.uns["regionwise"]["regions"]["search"],
    }
    findings = Findings(pooled, tables, plan, files)
    for analysis in (markers, names):
        tables |= analysis.run(findings)
    design = plan["conditions"], plan["pairs"], plan["covariates"]
    tables["composition"] = cohort.composition(pooled)
    tables["composition"].insert(1, "condition", tables["composition"]["sample"].map(plan["conditions"]))
    tables["composition_tests"] = cohort.compare_composition(pooled, *design)
    tables["conditions"] = cohort.compare_conditions(pooled, *design)
    tables["enrichment"] = cohort.enrich_changes(pooled, tables["conditions"], files["gene_sets"])
    for column, values in {"condition": design[0], "pair": design[1], **design[2]}.items():
        if values and column not in spots:
            spots[column] = spots["sample"].map(values).astype("category")
    return findings
