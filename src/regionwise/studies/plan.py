"""The tables and samples behind each of the papers' figures. It needs only what Snakemake brings."""

from collections.abc import Callable
from typing import Any

from regionwise import denoise, reduce, regions
from regionwise.core.home import ROOT
from regionwise.runner.project import Project
from regionwise.runner.sheet import read_sheet
from regionwise.studies.benchmarks.plan import PEERS, named_samples
from regionwise.studies.msi import PAPER_DESIGN
from regionwise.studies.msi.plan import EVERY_SPACE, example_tables, has_curves

LABELS = {
    **{name: method.label for name, method in {**denoise.METHODS, **regions.METHODS, **reduce.METHODS}.items()},
    **{name: peer.label for name, peer in PEERS.items()},
}
# For each figure: the section of the settings that names its image, its preprocessing, and its spaces.
_OF_IMAGES = {
    "msi_fig6": ("msi_image", "standard", EVERY_SPACE),
    "msi_figs5": ("msi_image", "fine_bins", EVERY_SPACE),
    "msi_figs6": ("msi_image", "standard", [f"tsne-{d}-{p}" for d in (2, 3) for p in (5, 10, 30, 50)]),
    "msi_figs7": ("msi_tumour", "standard", EVERY_SPACE),
    "msi_figs8": ("msi_image", "all_peaks", ["mnf", "pca"]),
}
_OF_THE_STUDY = {"msi_fig4": (2, False), "msi_fig5": (2, True), "msi_figs3": (4, False), "msi_figs4": (4, True)}
DRAWN_BY = {
    **{f"mist_fig{number}": f"mist.figures.fig{number}" for number in (2, 3, 4, 5)},
    "msi_fig1": "msi.figures.variogram",
    "msi_fig3": "msi.figures.properties",
    "msi_figs2": "msi.figures.densities",
    **dict.fromkeys(_OF_THE_STUDY, "msi.figures.study"),
    **dict.fromkeys(_OF_IMAGES, "msi.figures.maps"),
}


def figure_module(wildcards: Any) -> str:
    return f"regionwise.studies.{DRAWN_BY[wildcards.figure]}"


def figure_options(wildcards: Any) -> dict[str, Any]:
    if wildcards.figure in _OF_THE_STUDY:
        return dict(zip(("clusters", "reduced"), _OF_THE_STUDY[wildcards.figure], strict=True), labels=LABELS)
    return {"labels": LABELS} if wildcards.figure in ("mist_fig2", "mist_fig3", *_OF_IMAGES) else {}


class Papers:
    def __init__(self, project: Project) -> None:
        self._project, self.settings = project, project.settings["papers"]
        self._claimed = [figure for figure in self.settings["targets"] if figure in DRAWN_BY]

    def outputs(self, wildcards: Any) -> list[str]:
        return [
            "results/reproduction.tsv" if target == "reproduction" else f"results/figures/{target}.pdf"
            for target in self.settings["targets"]
        ]

    def sample(self, section: str, role: str = "sample") -> str:
        """The sample that a setting names, or else the sheet's first."""
        setting, modality = f"papers.{section}.{role}", "msi" if section.startswith("msi") else "st"
        if (role != "sample" or section == "msi_tumour") and not self.settings[section][role]:
            self._project.stop(f"this figure needs the setting {setting}, the name of a sample in the sheet")
        names = named_samples(self._project, [self.settings[section][role] or "*"], setting, modality)
        return names[0] if names else self._project.stop(f"{section} needs a sample of the modality {modality}")

    def result(self, section: str, role: str = "sample") -> Callable[[Any], str]:
        return lambda wildcards: f"results/samples/{self.sample(section, role)}/result.h5ad"

    def _pooled(self, figure: str) -> list[str]:
        return named_samples(self._project, self.settings[figure].get("samples", []), f"papers.{figure}.samples")

    def per_sample(self, figure: str, table: str) -> list[str]:
        return [f"results/benchmarks/{sample}/{table}.tsv" for sample in self._pooled(figure)]

    def samples(self, figure: str) -> list[str]:
        """The samples that a figure is drawn from, its example first."""
        if figure in _OF_IMAGES or figure == "msi_fig3":
            return [self.sample(_OF_IMAGES[figure][0] if figure in _OF_IMAGES else "msi_image")]
        if figure.startswith("msi"):
            return []
        if figure == "mist_fig4":
            return [self.sample(figure, role) for role in ("control", "disease")]
        return list(dict.fromkeys([self.sample(figure), *self._pooled(figure)]))

    def tables(self, figure: str) -> dict[str, Any]:
        sample = next(iter(self.samples(figure)), "")
        own, work = f"results/samples/{sample}", f"results/work/{sample}"
        if figure in _OF_THE_STUDY:
            return {"medians": "results/simulation/medians.tsv"}
        if figure in _OF_IMAGES:
            section, variant, spaces = _OF_IMAGES[figure]
            runs = [f"{work}/{variant}/{space}_{self.settings[section]['n_regions']}" for space in spaces]
            curves = {"curves": [f"{run}.curves.tsv" for run in runs], "shown": f"{work}/shown.h5ad"}
            return {"maps": [f"{run}.maps.tsv" for run in runs]} | (curves if has_curves(variant, spaces[0]) else {})
        if figure == "mist_fig2":
            tables = {name: f"{own}/{name}.tsv" for name in ("regions", "markers", "enrichment")}
            return {**tables, "shown": f"{work}/shown.h5ad", "scores": self.per_sample(figure, "regions")}
        if figure == "mist_fig3":
            return {
                "holdout": self.per_sample(figure, "holdout"),
                "details": self.per_sample(figure, "holdout_details"),
                "sparsity": "results/paper/holdout_by_sparsity.tsv",
                "example": f"{work}/holdout_example.tsv",
            }
        real = {"shown": f"{work}/shown.h5ad", "variograms": f"{own}/variograms.tsv"}
        return {
            "mist_fig4": {name: f"results/paper/cortex_{name}.tsv" for name in ("umap", "tests", "examples")},
            "mist_fig5": {name: f"results/paper/pair_{name}.tsv" for name in ("values", "correlations")},
            "msi_fig1": example_tables("variogram", "fields"),
            "msi_fig3": real | example_tables("strips", "strip_variograms"),
            "msi_figs2": example_tables("strips"),
        }[figure]

    def shown(self, wildcards: Any) -> list[str]:
        """The features that a figure shows of this sample; by default, its leading markers."""
        if self._project.sample(wildcards.sample).modality == "msi":
            return self._project.settings["figures"]["features"]
        return list(filter(None, [self.settings["mist_fig2"]["gene"]]))

    def data_note(self, wildcards: Any) -> str:
        if not (samples := self.samples(wildcards.figure)):
            return "simulated"
        addition = {
            "mist_fig2": f". Panels b-f show {samples[0]}.",
            "mist_fig3": f". Panels d-h show {samples[0]}.",
            "mist_fig5": "; Allen Brain Atlas",
            "msi_fig3": " in A; simulated in B",
        }
        return "; ".join(f"{name} ({self._project.samples[name].source})" for name in samples) + addition.get(
            wildcards.figure, ""
        )

    def claim_tables(self, wildcards: Any) -> dict[str, Any]:
        """Claims are checked for the figures that the configuration asks for."""
        return {f"{figure}_{name}": path for figure in self._claimed for name, path in self.tables(figure).items()}

    def claim_samples(self, wildcards: Any) -> dict[str, list[str]]:
        return {figure: self.samples(figure) for figure in self._claimed}

    def originals(self, wildcards: Any) -> dict[str, str]:
        """The paper's name for each sample that is one of its own downloads."""
        names = {sample.path: name for name, sample in read_sheet(ROOT / "config/paper.tsv").samples.items()}
        own = {name: names[sample.path] for name, sample in self._project.samples.items() if sample.path in names}
        if self.settings["msi_tumour"]["is_the_papers"]:
            own[self.settings["msi_tumour"]["sample"]] = "Tumour"
        return own

    def has_the_papers_design(self, wildcards: Any) -> bool:
        return bool(PAPER_DESIGN.items() <= self._project.settings["simulation"]["design"].items())
