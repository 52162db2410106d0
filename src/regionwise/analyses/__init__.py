"""All that is made of a sample or a joint run. Standard library only, since the Snakefile reads the table.

An analysis is `run(findings) -> {name: table}`, and may use the tables of the rows above it. Each table becomes
`<name>.tsv` and a sheet of the workbook. A figure is `draw(findings) -> Figure`, and an export `write(findings, path)`.
A row with a title is a section of the report: `report/templates/sections/<row>.html` if there is one, and otherwise its
figures and tables in turn. `report/templates/methods/<row>.txt` words what it recorded.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from regionwise.core.methods import Method
from regionwise.core.modality import MODALITIES


@dataclass(frozen=True)
class Analysis:
    run: Method | None  # None for a stage that has a rule of its own
    title: str = ""
    tables: tuple[str, ...] = ()
    figures: Mapping[str, Method] = field(default_factory=dict)  # a figure's label is its caption
    exports: Mapping[str, Method] = field(default_factory=dict)  # by the file's name
    settings: tuple[str, ...] = ()  # the sections of the configuration that it reads
    files: tuple[str, ...] = ()  # the settings, and columns of the sheet, that name files for it
    modalities: tuple[str, ...] = MODALITIES
    scopes: tuple[str, ...] = ("sample", "joint")
    always_written: bool = False  # its tables exist, though empty, for the other modality too


def _run(name: str) -> Method:
    return Method(f"regionwise.analyses.{name}:run", name)


def _figure(function: str, caption: str) -> Method:
    return Method(f"regionwise.plot.{function}", caption)


def _export(function: str) -> Method:
    return Method(f"regionwise.report.exports:{function}", function)


_OfSamples = partial(Analysis, scopes=("sample",))
_OfImages = partial(_OfSamples, modalities=("msi",))
_OfJointRuns = partial(Analysis, scopes=("joint",))

ANALYSES = {
    "qc": _OfSamples(
        None,
        "Quality control",
        ("qc",),
        {"qc": _figure("qc:draw", "Depth of each location, and those that quality control dropped.")},
    ),
    "regions": Analysis(
        None,
        "Regions",
        ("regions", "region_search", "region_alternatives"),
        {
            "regions": _figure("region_maps:draw", "The regions and their outlines."),
            "tree": _figure("tree_figure:draw", "The tree of nested regions, beside their maps."),
            "search": _figure("search:draw", "The scores from which the method chose its solution."),
        },
        {"result.h5ad": _export("result"), "tables.xlsx": _export("workbook")},
    ),
    "viewers": _OfSamples(
        None,
        exports={
            "loupe.csv": _export("loupe"),
            "xenium_explorer.csv": _export("cell_groups"),
            "regions.geojson": _export("outlines"),
        },
    ),
    "composition": _OfJointRuns(
        _run("composition"),
        "Composition",
        ("composition", "composition_tests"),
        {"composition": _figure("cohort:draw_composition", "Each region's share of each sample.")},
        settings=("design",),
    ),
    "conditions": _OfJointRuns(
        _run("conditions"),
        "Conditions",
        ("conditions", "enrichment"),
        {
            "volcano": _figure("cohort:draw_changes", "What changes within each region. Red goes up, and blue down."),
            "enrichment": _figure("cohort:draw_terms", "The most significant gene sets among the genes that change."),
        },
        {"region_sums.h5ad": _export("sums")},
        settings=("design", "enrichment"),
        files=("gene_sets",),
    ),
    "markers": Analysis(
        _run("markers"),
        "Markers",
        ("markers", "subregion_markers"),
        {"markers": _figure("marker_dots:draw", "Each region's leading markers, in every region.")},
        settings=("markers",),
    ),
    "features": _OfSamples(
        None,
        figures={
            "volcano": _figure("volcano_plots:draw", "Each region against the other regions. Markers are red."),
            "features": _figure("feature_maps:draw", "Chosen features or leading markers, measured and denoised."),
        },
    ),
    "enrichment": _OfSamples(
        _run("enrichment"),
        "Enrichment",
        ("enrichment",),
        {"enrichment": _figure("enrichment:draw", "The most significant gene sets among each region's markers.")},
        settings=("enrichment",),
        files=("gene_sets",),
        modalities=("st",),
        always_written=True,
    ),
    "spatial_features": _OfSamples(
        _run("spatial_features"),
        "Spatial patterns",
        ("spatial_features", "spatial_features_by_region"),
        {"patterns": _figure("pattern_maps:draw", "The patterns that spatially variable features share.")},
    ),
    "borders": _OfSamples(
        _run("borders"),
        "Borders",
        ("border_features", "region_contacts", "edge_distances"),
        {"borders": _figure("border_profiles:draw", "Which regions touch, and the leading features across borders.")},
    ),
    "ions": _OfImages(
        _run("ions"),
        "Spectra and isotopes",
        ("mean_spectra", "ions"),
        {"spectra": _figure("region_spectra:draw", "The mean spectrum of each region.")},
    ),
    "identities": _OfImages(
        _run("identities"),
        "Putative identities",
        ("identities",),
        {"identities": _figure("identity_errors:draw", "The best identity of each ion: its adduct and its error.")},
        settings=("identities",),
        files=("compounds",),
    ),
    "variograms": _OfImages(
        _run("variograms"),
        "Variograms",
        ("variograms",),
        {"variograms": _figure("variograms:draw", "Semivariance against distance, with fitted spherical models.")},
        settings=("figures",),
    ),
    "names": Analysis(_run("names"), tables=("region_names", "region_tree"), files=("cell_types",)),
}
FILES = {kind for row in ANALYSES.values() for kind in row.files}


class Pipeline:
    """The rows that apply to a sample of this modality, or to a joint run of such samples."""

    def __init__(self, modality: str, scope: str = "sample") -> None:
        rows = {name: row for name, row in ANALYSES.items() if scope in row.scopes}
        self.shown = {name: row for name, row in rows.items() if modality in row.modalities}
        self.run = {name: row for name, row in rows.items() if row.run and (name in self.shown or row.always_written)}
        self.tables = [table for row in self.run.values() for table in row.tables]
        self.figures = {name: figure for row in self.shown.values() for name, figure in row.figures.items()}
        self.exports = {name: export for row in self.shown.values() for name, export in row.exports.items()}
