"""Where a sample's files are, stage by stage."""

import re
from collections.abc import Iterable

from regionwise import analyses

MODALITIES = ("st", "msi")
_JOINT_TABLES = (
    *("regions", "region_search", "region_names", "region_tree", "markers", "subregion_markers"),
    *("composition", "composition_tests", "conditions", "enrichment"),
)
_JOINT_FIGURES = ("regions", "markers", "composition", "volcano", "enrichment")
JOINT_FILES = [
    *(f"results/joint/{name}.tsv" for name in _JOINT_TABLES),
    *(f"results/joint/{name}.{kind}" for name in _JOINT_FIGURES for kind in ("png", "pdf")),
    *(f"results/joint/{name}" for name in ("region_sums.h5ad", "result.h5ad", "report.html")),
]


def tables(*names: str, sample: str = "{sample}") -> list[str]:
    return [f"results/samples/{sample}/{name}.tsv" for name in names]


def figures(modality: str, kind: str, sample: str = "{sample}") -> dict[str, str]:
    return {name: f"results/samples/{sample}/figures/{name}.{kind}" for name in analyses.figures_drawn(modality)}


def exports(sample: str = "{sample}") -> dict[str, str]:
    names = {"result": "result.h5ad", "workbook": "tables.xlsx", "loupe": "loupe.csv", "outlines": "regions.geojson"}
    names["cell_groups"] = "xenium_explorer.csv"
    return {key: f"results/samples/{sample}/{name}" for key, name in names.items()}


def summary(sample: str = "{sample}") -> str:
    return f"results/work/{sample}/summary.json"


def finished(sample: str, modalities: Iterable[str]) -> list[str]:
    """What the last stage writes."""
    drawn = [
        file for modality in modalities for kind in ("png", "pdf") for file in figures(modality, kind, sample).values()
    ]
    return [*dict.fromkeys(drawn), *exports(sample).values(), f"results/samples/{sample}/report.html", summary(sample)]


def stages(sample: str, modalities: Iterable[str], denoised: Iterable[str] = ()) -> list[list[str]]:
    """Each stage's files are made from those of the stages before it."""
    analysed = dict.fromkeys(name for modality in modalities for name in analyses.tables_made(modality))
    return [
        [f"results/work/{sample}/raw.h5ad"],
        [f"results/work/{sample}/prepared.h5ad", *tables("qc", sample=sample)],
        tables("regions", "region_search", "region_alternatives", sample=sample),
        [*tables(*analysed, sample=sample), *denoised],
        finished(sample, modalities),
    ]


def one_of(names: Iterable[str]) -> str:
    """A wildcard's constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"
