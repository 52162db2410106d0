# The settings, the samples, and what every rule file shares.

import re
import sys
import time
from functools import partial
from pathlib import Path

# Snakemake hands its import path to every script, which is how rule environments get the library.
if (CHECKOUT := Path(str(workflow.current_basedir)).parents[2] / "src").is_dir():
    sys.path.insert(0, str(CHECKOUT))

from regionwise import denoise, evaluate, reduce, regions
from regionwise.errors import InputError
from regionwise.io.gmt import library_name
from regionwise.io.locate import holds_spectra
from regionwise.project import outdated
from regionwise.project.fingerprint import fingerprint
from regionwise.project.bundle import ROOT, resolve
from regionwise.project.code_hash import code_hash
from regionwise.project.job import report_failures
from regionwise.project.registry import read_registry
from regionwise.project.resources import growing
from regionwise.project.settings import load_settings
from regionwise.project.sheet import read_sheet, tracked_files
from regionwise.report.pages import write_index
from regionwise.simulate.scenarios import MEAN_SCENARIOS, scenarios

STARTED = time.time() - 1
CORE_ENV = "../../envs/core.yaml"


def located(name):
    """A path from the settings: in the working folder, where Snakemake was started, or in the workflow."""
    return resolve(name, [Path.cwd(), Path(workflow.workdir_init), ROOT])


try:
    SETTINGS = load_settings(config)
    SHEET = read_sheet(located(SETTINGS["samples"]))
    GENE_SETS = [file for name in SETTINGS["gene_sets"] for file in tracked_files(located(name))]
except InputError as error:
    sys.exit(f"regionwise: {error}")

SAMPLES = SHEET.samples
REGISTRY = read_registry()
SEED = SETTINGS["seed"]
REFUSED = ["results/work/refused_rows"] if SHEET.problems else []

# Snakemake takes <word> in any path for a variable, with no way to escape it. We use none, and a name may hold one.
workflow.pathvars.apply = lambda path: path

# Scripts read this one setting from `config`: as a parameter, a new mirror would fetch every file again.
config["data_mirror"] = SETTINGS["data_mirror"] and str(located(SETTINGS["data_mirror"]))


wildcard_constraints:
    sample="[^/]+",
    method="[A-Za-z0-9_]+",
    test="|".join(evaluate.TESTS),
    figure="[a-z0-9_]+",
