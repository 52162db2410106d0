# The settings, the samples, and what every rule file shares.

import os
import sys
from pathlib import Path

# A checkout's own library goes before any installed one, here and in every job. Rule environments get it from
# the import path, which Snakemake hands to each script.
if (CHECKOUT := Path(str(workflow.current_basedir)).parents[1] / "src").is_dir():
    sys.path.insert(0, str(CHECKOUT))
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [str(CHECKOUT), os.getenv("PYTHONPATH")])))

from regionwise import denoise, regions
from regionwise.core.home import ROOT
from regionwise.runner import outdated
from regionwise.runner.fingerprint import code, fingerprint
from regionwise.runner.layout import Layout, one_of
from regionwise.runner.project import Project
from regionwise.runner.resources import by_size, growing
from regionwise.studies.targets import are_asked_for

PROJECT = Project(config, Path(workflow.workdir_init))
SETTINGS, SAMPLES, SEED, each = PROJECT.settings, PROJECT.samples, PROJECT.seed, PROJECT.each

# Any sample's files, and the joint run's. Each modality has its own tables and figures, and so its own rules.
SAMPLE, JOINT = Layout("st"), PROJECT.layout(None)
LAYOUTS = {"st": SAMPLE, "msi": Layout("msi"), "joint": JOINT}


def environment(name):
    return str(ROOT / f"envs/{name}.yaml")


wildcard_constraints:
    sample="[^/]+",
