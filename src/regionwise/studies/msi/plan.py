"""The jobs of the simulation study, and the runs behind the figures of real images. It needs no numpy."""

from typing import Any

from regionwise.io.readers import holds_spectra
from regionwise.runner.project import Project
from regionwise.studies.benchmarks.plan import chosen
from regionwise.studies.msi import STUDY_PARTS
from regionwise.studies.msi.scenarios import MEAN_SCENARIOS, scenarios

CLUSTERERS, _REDUCED_CLUSTERERS = STUDY_PARTS["linear"]["none"], STUDY_PARTS["linear"]["mnf"]
EVERY_SPACE = ["none", "mnf", "pca", "spca", "tsne"]
# The paper's other ways to preprocess its image.
VARIANTS: dict[str, dict[str, dict[str, Any]]] = {
    "fine_bins": {"binning": {"bin_width": 0.01}, "filter": {}},
    "all_peaks": {"binning": {"align_ppm": 50, "window": 5, "min_snr": 6}, "filter": {"min_pixel_fraction": 0.01}},
}


def has_curves(variant: str, space: str) -> bool:
    return variant == "standard" and space in EVERY_SPACE


def example_tables(*names: str) -> dict[str, str]:
    return {name: f"results/simulation/examples/{name}.tsv" for name in names}


def variant_input(wildcards: Any) -> str:
    folder = "" if wildcards.variant == "standard" else f"{wildcards.variant}/"
    return f"results/work/{wildcards.sample}/{folder}prepared.h5ad"


def space_options(wildcards: Any) -> dict[str, Any]:
    """`tsne-3-10` stands for t-SNE in 3 dimensions at perplexity 10."""
    reduction, *numbers = wildcards.space.split("-")
    return {"reduction": reduction} | dict(zip(("n_components", "perplexity"), map(int, numbers), strict=False))


def space_methods(wildcards: Any) -> list[str]:
    return list(CLUSTERERS if wildcards.space == "none" else ["gmm"] if "-" in wildcards.space else _REDUCED_CLUSTERERS)


def study_methods(wildcards: Any) -> list[str]:
    return [method for methods in STUDY_PARTS[wildcards.part].values() for method in methods]


class MsiStudy:
    def __init__(self, project: Project) -> None:
        self._project, self.settings = project, project.settings["simulation"]

    def batches(self, part: str, clusters: int) -> list[list[list[Any]]]:
        """Batches of scenarios. A job runs one replicate of one batch, so more replicates only add jobs."""
        means = chosen(self.settings["scenarios"], MEAN_SCENARIOS)
        for applies, subset in ((part == "tsne", "tsne_scenarios"), (clusters == 4, "four_cluster_scenarios")):
            means = [name for name in means if not applies or name in chosen(self.settings[subset], MEAN_SCENARIOS)]
        planned, size = list(map(list, scenarios(clusters, means))), self.settings["batch_size"]
        return [planned[start : start + size] for start in range(0, len(planned), size)]

    def batch(self, wildcards: Any) -> list[list[Any]]:
        return self.batches(wildcards.part, int(wildcards.clusters))[int(wildcards.batch)]

    def outputs(self, wildcards: Any) -> list[str]:
        replicates, limit = self.settings["replicates"], self.settings["tsne_replicates"]
        return [
            f"results/simulation/batches/{part}/{clusters}/{replicate}_{batch}.tsv"
            for part in STUDY_PARTS
            for clusters in (2, 4)
            for replicate in range(min(limit, replicates) if part == "tsne" and limit is not None else replicates)
            for batch in range(len(self.batches(part, clusters)))
        ]

    def settings_of(self, methods: list[str]) -> dict[str, Any]:
        return {name: own for name, own in self._project.settings["regions"].items() if name in methods}

    def variant_options(self, wildcards: Any) -> dict[str, Any]:
        sample = self._project.sample(wildcards.sample)
        if not holds_spectra(sample.path):
            self._project.stop(f"sample {sample.name!r}: other bins need its spectra, and a table of peaks has none")
        return self._project.read_options(sample) | VARIANTS[wildcards.variant]["binning"]

    def variant_filters(self, wildcards: Any) -> dict[str, Any]:
        return self._project.qc_settings(self._project.sample(wildcards.sample)) | VARIANTS[wildcards.variant]["filter"]
