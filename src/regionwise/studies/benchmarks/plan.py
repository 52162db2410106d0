"""The inputs and parameters of the benchmarks' jobs. It needs only what Snakemake brings."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from regionwise import denoise, regions
from regionwise.home import ROOT
from regionwise.methods import modules
from regionwise.runner.code_hash import code_hash
from regionwise.runner.project import Project
from regionwise.studies.benchmarks import DENOISING_PEERS, FOLDS, REGION_PEERS, TESTS

PEERS = DENOISING_PEERS | REGION_PEERS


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


def denoising_code(script: str, test: str, method: str = "") -> str:
    detectors = modules(regions.METHODS, denoise.METHODS[method].own_regions if method else None)
    return code_hash(f"studies/{script}", TESTS[test].module, *modules(denoise.METHODS, method), *detectors)


def _peer_script(wildcards: Any) -> str:
    peer = PEERS[wildcards.method]
    return f"peers/run_{peer.package}.{peer.language}"


def peer_command(wildcards: Any) -> list[str]:
    program = "Rscript" if PEERS[wildcards.method].language == "R" else "python"
    return [program, str(ROOT / "scripts" / _peer_script(wildcards))]


def peer_code(wildcards: Any) -> str:
    return code_hash(_peer_script(wildcards)) + code_hash("peers/exchange.py")


def peer_environment(wildcards: Any) -> str:
    return str(ROOT / f"envs/{PEERS[wildcards.method].package}.yaml")


def peer_solutions(wildcards: Any) -> list[str]:
    problems = range(FOLDS if wildcards.test == "holdout" else 1)
    return [f"results/work/{wildcards.sample}/{wildcards.test}/{wildcards.method}.{i}.f32" for i in problems]


class Benchmarks:
    def __init__(self, project: Project) -> None:
        self._project, self.settings = project, project.settings["benchmarks"]
        self.denoisers = chosen(self.settings["denoisers"], denoise.METHODS) + self.settings["denoising_peers"]
        self.region_methods = chosen(self.settings["region_methods"], regions.METHODS) + self.settings["region_peers"]

    def outputs(self, wildcards: Any) -> list[str]:
        return [
            f"results/benchmarks/{sample}/{test}.tsv"
            for test in (*TESTS, "regions")
            for sample in named_samples(self._project, self.settings[test], f"benchmarks.{test}")
        ]

    def pairs(self, wildcards: Any) -> list[list[str]]:
        return self._project.settings["papers"]["mist_fig5"]["pairs"] if wildcards.test == "false_correlation" else []

    def label_files(self, wildcards: Any) -> dict[str, Path]:
        """Other tools' labels for this sample. A tool may cover only some samples."""
        found = {}
        for tool, name in self.settings["label_files"].items():
            paths = {sample: self._project.locate(name.replace("{sample}", sample)) for sample in self._project.samples}
            if tool in self.region_methods or not any(path.exists() for path in paths.values()):
                sys.exit(f"regionwise: setting benchmarks.label_files.{tool} needs a name of its own and a file")
            found[tool] = paths[wildcards.sample]
        return {tool: path for tool, path in found.items() if path.exists()}
