"""Whether a run needs the rules of the benchmarks and the papers."""

import re
from collections.abc import Iterable

from regionwise.core.home import ROOT
from regionwise.runner.project import Project
from regionwise.runner.settings import read_yaml

_SECTIONS = ("benchmarks", "simulation", "papers", "manual")
_INPUT = re.compile(r"download:|simulated:\d")
_TARGET = re.compile(
    r"(mist|msi)_fig\w+|simulation|reproduction|manual|benchmarks|\w+_benchmark|--lint|-l|--list|--list-(target-)?rules|"
    r".*results/(figures|benchmarks|simulation|paper|manual|downloads|reproduction|simulated/\d|work/).*"
)


def are_asked_for(project: Project, arguments: Iterable[str]) -> bool:
    """By the settings, the sheet or the command line. Snakemake knows its targets only once the rules are loaded."""
    defaults, rows = read_yaml(ROOT / "config/config.yaml"), [sample.cells for sample in project.samples.values()]
    is_set = any(project.settings[section] != defaults[section] for section in _SECTIONS)
    return is_set or bool(_INPUT.search(str([project.settings, rows]))) or any(map(_TARGET.fullmatch, arguments))
