"""A run's settings and samples, and what each job gets from them. It needs only what Snakemake brings."""

import functools
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from regionwise import analyses
from regionwise.core.errors import InputError
from regionwise.core.home import ROOT
from regionwise.io.readers import reader_for
from regionwise.io.text import column_key
from regionwise.runner.layout import Layout
from regionwise.runner.paths import resolve
from regionwise.runner.settings import load_settings
from regionwise.runner.sheet import Sample, read_sheet, tracked_files

Value = TypeVar("Value")


class Project:
    """Where a method takes a sample, None stands for the joint run."""

    def __init__(self, config: Mapping[str, Any], started_in: Path) -> None:
        self._folders = [Path.cwd(), started_in, ROOT]
        try:
            self.settings = load_settings(config)
            self.sheet = read_sheet(self.locate(self.settings["samples"]))
            self._files = {kind: self._named_files(self.settings[kind]) for kind in analyses.FILES}
        except InputError as error:
            sys.exit(f"regionwise: {error}")
        self.samples, self.seed = self.sheet.samples, self.settings["seed"]
        self._joint_modality = "st" if self.names("st") else "msi"  # genes and ions cannot be joined

    def locate(self, name: str) -> Path:
        """A path from the settings: in the working folder, where Snakemake was started, or in the workflow."""
        return resolve(name, self._folders)

    def _named_files(self, names: str | list[str] | None) -> list[Path]:
        listed = [names] if isinstance(names, str) else names or []
        return [file for name in listed for file in tracked_files(self.locate(name))]

    def stop(self, cause: str) -> NoReturn:
        """End the run before any job. A refused row of the sheet is the likelier cause, so it goes first."""
        sys.exit("\n".join(f"regionwise: {line}" for line in self.sheet.problems or [cause]))

    def sample(self, name: str) -> Sample:
        return self.samples.get(name) or self.stop(f"the sheet has no sample {name!r}")

    def each(self, lookup: Callable[[Any], Value]) -> Callable[[Any], Value]:
        """A rule's input or parameter, from its sample."""
        return lambda wildcards: lookup(wildcards.get("sample") and self.sample(wildcards.sample))

    def names(self, modality: str) -> list[str]:
        return [name for name, sample in self.samples.items() if sample.modality == modality]

    def members(self, sample: Sample | None) -> list[Sample]:
        return [sample] if sample else [self.samples[name] for name in self.names(self._joint_modality)]

    def layout(self, sample: Sample | None) -> Layout:
        return Layout(sample.modality, sample.name) if sample else Layout(self._joint_modality, None)

    def qc_tables(self, sample: Sample | None) -> list[str]:
        return [table for member in self.members(sample) for table in self.layout(member).tables("qc")]

    def source(self, sample: Sample | None) -> str:
        return sample.source if sample else "; ".join(f"{own.name}, {own.source}" for own in self.members(None))

    def read_options(self, sample: Sample) -> dict[str, Any]:
        sources = {
            name: str(own) for name, own in sample.sources.items() if name in ("coordinates", "labels", "gene_map")
        }
        cells = {"microns_per_unit": sample.number("microns_per_unit") or None, "section": sample.cells.get("section")}
        return {"path": str(sample.path), "modality": sample.modality} | sources | cells | self._binning(sample)

    def _binning(self, sample: Sample) -> dict[str, Any]:
        place = reader_for(sample.path).settings
        return functools.reduce(dict.__getitem__, place, self.settings) if place else {}

    def qc_settings(self, sample: Sample) -> dict[str, Any]:
        return self.settings["msi"]["filter"] if sample.modality == "msi" else self.settings["qc"]

    def region_settings(self, sample: Sample | None) -> dict[str, Any]:
        is_msi = (sample.modality if sample else self._joint_modality) == "msi"
        section = self.settings["regions"] | (self.settings["msi"]["regions"] if is_msi else {})
        own = (
            {"n_regions": int(sample.number("n_regions")) or section["n_regions"]} if sample else {"method": "domains"}
        )
        return _for_chosen_method(section | own) | {"seed": self.seed}

    def impute_settings(self, sample: Sample | None) -> dict[str, Any]:
        return _for_chosen_method(self.settings["impute"]) if sample and sample.modality == "st" else {"method": "none"}

    def sidecars(self, sample: Sample | None) -> list[str]:
        stages = ["regions", "analyses"] + ["denoised"] * (self.impute_settings(sample)["method"] != "none")
        return [f"{self.layout(sample).work}{stage}.h5" for stage in stages]

    def analysis_files(self, sample: Sample | None) -> dict[str, list[Path]]:
        own = {"gene_sets": [file for member in self.members(sample) for file in member.files_in("gene_sets")]}
        kinds = (kind for row in self.layout(sample).pipeline.shown.values() for kind in row.files)
        return {kind: list(dict.fromkeys(self._files[kind] + own.get(kind, []))) for kind in kinds}

    def analysis_settings(self, sample: Sample | None) -> dict[str, Any]:
        own: dict[str, Any] = {} if sample else {"design": self._design()}
        if sample and "polarity" in sample.cells:
            own["identities"] = self.settings["identities"] | {"polarity": sample.cells["polarity"]}
        rows = self.layout(sample).pipeline.run.values()
        return {name: (self.settings | own)[name] for row in rows for name in row.settings}

    def _design(self) -> dict[str, Any]:
        def column(name: str) -> dict[str, str]:
            compared = (sample for sample in self.members(None) if "condition" in sample.cells)
            return {sample.name: cell for sample in compared if (cell := sample.cells.get(column_key(name)))}

        pairs = {name: pair.casefold() for name, pair in column("pair").items()}
        covariates = {name: column(name) for name in self.settings["covariates"]}
        return {"condition_of": column("condition"), "pair_of": pairs, "covariates": covariates}

    def all_settings(self, sample: Sample | None) -> dict[str, Any]:
        """Everything behind the results."""
        stages = {"regions": self.region_settings(sample), "impute": self.impute_settings(sample)}
        stages |= {"binning": self._binning(sample), "qc": self.qc_settings(sample)} if sample else {}
        return stages | self.analysis_settings(sample) | {"seed": self.seed, "figures": self.settings["figures"]}


def _for_chosen_method(section: Mapping[str, Any]) -> dict[str, Any]:
    """A stage's settings. Other methods' settings are left out, so that they rerun nothing."""
    shared = {key: value for key, value in section.items() if not isinstance(value, dict)}
    return shared | section.get(section["method"], {})
