"""A run's settings and samples, and what each job gets from them. It needs only what Snakemake brings."""

import functools
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from regionwise import analyses, denoise, reduce, regions
from regionwise.errors import InputError
from regionwise.home import CELL_TYPES, ROOT
from regionwise.io.readers import READERS, reader_for
from regionwise.io.text import column_key
from regionwise.methods import modules
from regionwise.runner.code_hash import code_hash
from regionwise.runner.fingerprint import fingerprint
from regionwise.runner.paths import resolve
from regionwise.runner.settings import load_settings
from regionwise.runner.sheet import Sample, read_sheet, tracked_files

Value = TypeVar("Value")


class Project:
    def __init__(self, config: Mapping[str, Any], started_in: Path) -> None:
        self.started, self._started_in = time.time() - 1, started_in
        try:
            self.settings = load_settings(config)
            self.sheet = read_sheet(self.locate(self.settings["samples"]))
            self.shared_files = {kind: self._files(self.settings[kind]) for kind in analyses.FILES}
        except InputError as error:
            sys.exit(f"regionwise: {error}")
        self.samples, self.seed = self.sheet.samples, self.settings["seed"]

    def locate(self, name: str) -> Path:
        """A path from the settings: in the working folder, where Snakemake was started, or in the workflow."""
        return resolve(name, [Path.cwd(), self._started_in, ROOT])

    def _files(self, names: str | list[str] | None) -> list[Path]:
        listed = [names] if isinstance(names, str) else names or []
        return [file for name in listed for file in tracked_files(self.locate(name))]

    def stop(self, cause: str) -> NoReturn:
        """End the run before any job. A refused row of the sheet is the likelier cause, so it goes first."""
        sys.exit("\n".join(f"regionwise: {line}" for line in self.sheet.problems or [cause]))

    def sample(self, name: str) -> Sample:
        return self.samples.get(name) or self.stop(f"the sheet has no sample {name!r}")

    def each(self, lookup: Callable[[Sample], Value]) -> Callable[[Any], Value]:
        """A rule's input or parameter, from its sample."""
        return lambda wildcards: lookup(self.sample(wildcards.sample))

    def names(self, modality: str) -> list[str]:
        return [name for name, sample in self.samples.items() if sample.modality == modality]

    def data_note(self, names: Iterable[str]) -> str:
        """What a figure says about the data that it was drawn from."""
        return "; ".join(f"{name} ({self.samples[name].source})" for name in names if name in self.samples)

    def read_options(self, sample: Sample) -> dict[str, Any]:
        names = ("path", "modality", "coordinates", "labels", "gene_map", "section")
        options = {name: str(value) for name in names if (value := getattr(sample, name))}
        return options | {"microns_per_unit": sample.microns_per_unit} | self._binning(sample)

    def _binning(self, sample: Sample) -> dict[str, Any]:
        place = reader_for(sample.path).settings
        return functools.reduce(dict.__getitem__, place, self.settings) if place else {}

    def read_code(self, sample: Sample, script: str = "samples/read.py") -> str:
        return code_hash(script, *modules(READERS, *READERS)) + fingerprint(sample.files)

    def qc_settings(self, sample: Sample) -> dict[str, Any]:
        return self.settings["msi"]["filter"] if sample.modality == "msi" else self.settings["qc"]

    def _region_section(self, modality: str) -> dict[str, Any]:
        return self.settings["regions"] | (self.settings["msi"]["regions"] if modality == "msi" else {})

    def region_settings(self, sample: Sample) -> dict[str, Any]:
        settings = _for_chosen_method(self._region_section(sample.modality))
        return settings | {"n_regions": sample.n_regions or settings["n_regions"], "seed": self.seed}

    def region_code(self, sample: Sample) -> str:
        settings = self.region_settings(sample)
        reduction, _ = regions.default_space(settings["method"], settings["reduction"], sample.modality == "st")
        used = modules(regions.METHODS, settings["method"]) + modules(reduce.METHODS, reduction)
        return code_hash("samples/detect_regions.py", *used) + fingerprint(sample.region_files)

    def impute_settings(self, sample: Sample) -> dict[str, Any]:
        return {"method": "none"} if sample.modality == "msi" else _for_chosen_method(self.settings["impute"])

    def impute_code(self, sample: Sample) -> str:
        return code_hash("samples/impute.py", *modules(denoise.METHODS, self.settings["impute"]["method"]))

    @property
    def impute_threads(self) -> int:
        method = denoise.METHODS.get(self.settings["impute"]["method"])
        return method.threads if method else 1

    def denoised_files(self, sample: Sample) -> list[str]:
        return [] if self.impute_settings(sample)["method"] == "none" else [f"results/work/{sample.name}/denoised.h5"]

    def additions(self, sample: Sample) -> list[str]:
        return [f"results/work/{sample.name}/{stage}.h5" for stage in ("regions", "analyses")] + self.denoised_files(
            sample
        )

    def analysis_files(self, sample: Sample) -> dict[str, list[Path]]:
        own = {"gene_sets": [sample.gene_sets] if sample.gene_sets else []}
        kinds = (kind for row in analyses.to_show(sample.modality).values() for kind in row.files)
        return {kind: list(dict.fromkeys(self.shared_files[kind] + own.get(kind, []))) for kind in kinds}

    def analysis_settings(self, sample: Sample) -> dict[str, Any]:
        sections = (name for row in analyses.to_run(sample.modality).values() for name in row.settings)
        own = {"identities": self.settings["identities"] | {"polarity": sample.polarity}} if sample.polarity else {}
        return {name: (self.settings | own)[name] for name in sections}

    def analysis_code(self, sample: Sample) -> str:
        used = [row.run.module for row in analyses.to_run(sample.modality).values() if row.run]
        files = [file for listed in self.analysis_files(sample).values() for file in listed]
        return code_hash("samples/annotate.py", *used, files=(CELL_TYPES,)) + fingerprint(files)

    def all_settings(self, sample: Sample) -> dict[str, Any]:
        """Everything behind a sample's results."""
        binning = {"binning": self._binning(sample)} if self._binning(sample) else {}
        stages = {"qc": self.qc_settings, "regions": self.region_settings, "impute": self.impute_settings}
        shared = {"seed": self.seed, "figures": self.settings["figures"]}
        return binning | {name: of(sample) for name, of in stages.items()} | self.analysis_settings(sample) | shared

    def report_code(self, sample: Sample) -> str:
        figures = analyses.figures_drawn(sample.modality)
        return code_hash("samples/write_report.py", *modules(figures, *figures))

    @property
    def joint_samples(self) -> Sequence[str]:
        """Genes and ions cannot be joined, so a sheet with both gives a joint run of its slides."""
        return self.names("st") or self.names("msi")

    @property
    def joint_plan(self) -> dict[str, Any]:
        samples = [self.samples[name] for name in self.joint_samples]
        settings = self._region_section("st" if self.names("st") else "msi")
        compared = [sample for sample in samples if sample.condition]

        def column(name: str) -> dict[str, str]:
            return {sample.name: cell for sample in compared if (cell := sample.cells.get(column_key(name)))}

        return {
            "samples": [sample.name for sample in samples],
            "conditions": column("condition"),
            "pairs": {name: pair.casefold() for name, pair in column("pair").items()},
            "covariates": {name: column(name) for name in self.settings["covariates"]},
            "regions": {"n_regions": settings["n_regions"], "seed": self.seed} | settings["domains"],
            "markers": self.settings["markers"],
            "figures": self.settings["figures"],
            "seed": self.seed,
        }

    @property
    def joint_files(self) -> dict[str, list[Path]]:
        own = [self.analysis_files(self.samples[name]) for name in self.joint_samples]
        return {
            kind: sorted({file for files in own for file in files.get(kind, [])})
            for kind in ("gene_sets", "cell_types")
        }

    @property
    def joint_code(self) -> str:
        files = [file for listed in self.joint_files.values() for file in listed]
        return code_hash("samples/joint_regions.py", files=(CELL_TYPES,)) + fingerprint(files)


def _for_chosen_method(section: Mapping[str, Any]) -> dict[str, Any]:
    """A stage's settings. Other methods' settings are left out, so that they rerun nothing."""
    shared = {key: value for key, value in section.items() if not isinstance(value, dict)}
    return shared | section.get(section["method"], {})
