"""Everything that a sample's report is made of. Standard library only, since the Snakefile reads the table.

An analysis is `run(findings) -> {name: table}`, and may use the tables of the rows above it. Each table becomes
`<name>.tsv` and a sheet of the workbook. A figure is `draw(findings) -> Figure`. A row with a title is a section of the
report: `report/templates/sections/<row>.html` if there is one, and otherwise its figures and tables in turn.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from regionwise.methods import Method


@dataclass(frozen=True)
class Analysis:
    run: Method | None  # None for a stage that has a rule of its own
    title: str = ""
    tables: tuple[str, ...] = ()
    figures: Mapping[str, Method] = field(default_factory=dict)  # a figure's label is its caption
    settings: tuple[str, ...] = ()  # the sections of the configuration that it reads
    files: tuple[str, ...] = ()  # the settings, and columns of the sheet, that name files for it
    modalities: tuple[str, ...] = ("st", "msi")
    always_written: bool = False  # its tables exist, though empty, for the other modality too


def _run(name: str) -> Method:
    return Method(f"regionwise.analyses.{name}:run", name)


def _figure(function: str, caption: str) -> Method:
    return Method(f"regionwise.plot.{function}", caption)


ANALYSES = {
    "qc": Analysis(
        None,
        "Quality control",
        ("qc",),
        {"qc": _figure("qc:draw", "Depth of each location, and those that quality control dropped.")},
    ),
    "regions": Analysis(
        None,
        "Regions",
        ("regions", "region_search"),
        {
            "regions": _figure("region_maps:draw", "The regions and their outlines."),
            "tree": _figure("tree_figure:draw", "The tree of nested regions, beside their maps."),
            "search": _figure("search:draw", "The scores from which the method chose its solution."),
        },
    ),
    "markers": Analysis(
        _run("markers"),
        "Markers",
        ("markers", "subregion_markers"),
        {
            "markers": _figure("marker_dots:draw", "Each region's leading markers, in every region."),
            "volcano": _figure("volcano_plots:draw", "Each region against the other regions. Markers are red."),
            "features": _figure("feature_maps:draw", "Chosen features or leading markers, measured and denoised."),
        },
        settings=("markers",),
    ),
    "enrichment": Analysis(
        _run("enrichment"),
        "Enrichment",
        ("enrichment",),
        {"enrichment": _figure("enrichment:draw", "The most significant gene sets among each region's markers.")},
        settings=("enrichment",),
        files=("gene_sets",),
        modalities=("st",),
        always_written=True,
    ),
    "spatial_features": Analysis(
        _run("spatial_features"),
        "Spatial patterns",
        ("spatial_features", "spatial_features_by_region"),
        {"patterns": _figure("pattern_maps:draw", "The patterns that spatially variable features share.")},
    ),
    "borders": Analysis(
        _run("borders"),
        "Borders",
        ("border_features", "region_contacts", "edge_distances"),
        {"borders": _figure("border_profiles:draw", "Which regions touch, and the leading features across borders.")},
    ),
    "ions": Analysis(
        _run("ions"),
        "Spectra and isotopes",
        ("mean_spectra", "ions"),
        {"spectra": _figure("region_spectra:draw", "The mean spectrum of each region.")},
        modalities=("msi",),
    ),
    "identities": Analysis(
        _run("identities"),
        "Putative identities",
        ("identities",),
        {"identities": _figure("identity_errors:draw", "The best identity of each ion: its adduct and its error.")},
        settings=("identities",),
        files=("compounds",),
        modalities=("msi",),
    ),
    "variograms": Analysis(
        _run("variograms"),
        "Variograms",
        ("variograms",),
        {"variograms": _figure("variograms:draw", "Semivariance against distance, with fitted spherical models.")},
        settings=("figures",),
        modalities=("msi",),
    ),
    "names": Analysis(_run("names"), tables=("region_names", "region_tree"), files=("cell_types",)),
}
FILES = [kind for row in ANALYSES.values() for kind in row.files]


def to_run(modality: str) -> dict[str, Analysis]:
    rows = ANALYSES.items()
    return {name: row for name, row in rows if row.run and (modality in row.modalities or row.always_written)}


def to_show(modality: str) -> dict[str, Analysis]:
    return {name: row for name, row in ANALYSES.items() if modality in row.modalities}


def tables_made(modality: str) -> list[str]:
    return [table for row in to_run(modality).values() for table in row.tables]


def figures_drawn(modality: str) -> dict[str, Method]:
    return {name: figure for row in to_show(modality).values() for name, figure in row.figures.items()}
