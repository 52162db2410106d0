"""The inputs and parameters of the benchmarks' jobs. It needs only what Snakemake brings."""

import hashlib
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from regionwise import denoise, regions
from regionwise.core.home import ROOT
from regionwise.runner.fingerprint import digest
from regionwise.runner.project import Project
from regionwise.studies.benchmarks import DENOISING_PEERS, FOLDS, REGION_PEERS, TESTS

PEERS = DENOISING_PEERS | REGION_PEERS
# Built-in methods share jobs, since many take less time than starting one does.
BUILT_IN, DENOISING_BATCHES = "built_in", ("one_thread", "threaded")


def chosen(names: list[str], available: Iterable[str]) -> list[str]:
    """The names, where "*" stands for all that are available."""
    return list(available) if "*" in names else list(dict.fromkeys(names))


def named_samples(project: Project, names: list[str], setting: str, modality: str = "st") -> list[str]:
    """The samples that a setting names. It is checked only when a target needs it."""
    names = chosen(names, project.names(modality))
    unknown = [name for name in names if name not in project.samples]
    if unknown and not project.sheet.problems:
        project.stop(f"setting {setting} names the sample {unknown[0]!r}, which is not in the sheet")
    return [name for name in names if name in project.samples]


def _peer_script(wildcards: Any) -> str:
    peer = PEERS[wildcards.method]
    return f"peers/run_{peer.package}.{peer.language}"


def peer_command(wildcards: Any) -> list[str]:
    program = "Rscript" if PEERS[wildcards.method].language == "R" else "python"
    return [program, str(ROOT / "scripts" / _peer_script(wildcards))]


def peer_code(wildcards: Any) -> str:
    return "".join(
        digest(ROOT / "scripts" / name) for name in (_peer_script(wildcards), "peers/exchange.py", "peers/mclust.py")
    )


def peer_environment(wildcards: Any) -> str:
    return str(ROOT / f"envs/{PEERS[wildcards.method].package}.yaml")


def content(folder: str) -> str:
    """A peer's answer is filed under this, so that it stands for as long as the problem does."""
    digests = (digest(file) for file in sorted(Path(folder).rglob("*.*")) if not file.name.startswith("."))
    return hashlib.sha256("".join(digests).encode()).hexdigest()[:16]


def peer_solutions(wildcards: Any, problems: str) -> list[str]:
    numbers, folder = range(FOLDS if wildcards.test == "holdout" else 1), Path(problems).parent
    return [f"{folder}/{wildcards.method}.{i}.{content(f'{problems}/{i}')}.f32" for i in numbers]


class Benchmarks:
    def __init__(self, project: Project) -> None:
        self._project, self.settings = project, project.settings["benchmarks"]
        self.seeds = list(range(project.seed, project.seed + self.settings["seeds"]))
        self._denoisers = chosen(self.settings["denoisers"], denoise.METHODS)
        self._region_methods = chosen(self.settings["region_methods"], regions.METHODS)

    def _taking_part(self, methods: list[str], sample: str, test: str) -> list[str]:
        only = self.settings["only"]
        for name in set(methods) & set(only):
            named_samples(self._project, [entry.partition("/")[0] for entry in only[name]], f"benchmarks.only.{name}")
        return [name for name in methods if name not in only or {sample, f"{sample}/{test}"} & set(only[name])]

    def _batches(self, wildcards: Any) -> dict[str, list[str]]:
        batches: dict[str, list[str]] = {}
        for name in self._taking_part(self._denoisers, wildcards.sample, wildcards.test):
            batches.setdefault(DENOISING_BATCHES[denoise.METHODS[name].threads > 1], []).append(name)
        return batches

    def denoisers(self, wildcards: Any) -> dict[str, dict[str, Any]]:
        """A job's methods, with their settings."""
        names = self._batches(wildcards)[wildcards.method]
        return {name: self._project.settings["impute"].get(name, {}) for name in names}

    def denoising_tables(self, wildcards: Any) -> dict[str, list[str]]:
        peers = self._taking_part(self.settings["denoising_peers"], wildcards.sample, wildcards.test)
        stems = [
            f"results/work/{wildcards.sample}/{wildcards.test}/{job}" for job in (*self._batches(wildcards), *peers)
        ]
        return {"summary": [f"{stem}.tsv" for stem in stems], "details": [f"{stem}.details.tsv" for stem in stems]}

    def region_methods(self, wildcards: Any) -> dict[str, dict[str, Any]]:
        """The built-in ones, with their settings."""
        names = self._taking_part(self._region_methods, wildcards.sample, "regions")
        return {name: self._project.settings["regions"].get(name, {}) for name in names}

    def region_runs(self, wildcards: Any, problem: str) -> list[str]:
        peers = self._taking_part(self.settings["region_peers"], wildcards.sample, "regions")
        return [
            f"{Path(problem).parent}/{job}.tsv" for job in (BUILT_IN, *(f"{peer}.{content(problem)}" for peer in peers))
        ]

    def outputs(self, wildcards: Any) -> list[str]:
        return [
            f"results/benchmarks/{sample}/{test}.tsv"
            for test in (*TESTS, "regions")
            for sample in named_samples(self._project, self.settings[test], f"benchmarks.{test}")
        ]

    def joint_inputs(self, wildcards: Any) -> list[str]:
        names = named_samples(
            self._project, [name for group in self.settings["joint"] for name in group], "benchmarks.joint"
        )
        return [f"results/work/{name}/prepared.h5ad" for name in names] or self._project.stop("set benchmarks.joint")

    def pairs(self, wildcards: Any) -> list[list[str]]:
        return self._project.settings["papers"]["mist_fig5"]["pairs"] if wildcards.test == "false_correlation" else []

    def label_files(self, wildcards: Any) -> dict[str, Path]:
        """Other tools' labels for this sample. A tool may cover only some samples."""
        found = {}
        for tool, name in self.settings["label_files"].items():
            paths = {sample: self._project.locate(name.replace("{sample}", sample)) for sample in self._project.samples}
            if tool in (*regions.METHODS, *REGION_PEERS) or not any(path.exists() for path in paths.values()):
                sys.exit(f"regionwise: setting benchmarks.label_files.{tool} needs a name of its own and a file")
            found[tool] = paths[wildcards.sample]
        return {tool: path for tool, path in found.items() if path.exists()}
