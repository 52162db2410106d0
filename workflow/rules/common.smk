# The settings, the samples, and what every rule file shares.

import os
import sys
from pathlib import Path

# A checkout's own library goes before any installed one, here and in every job. Rule environments get it from
# the import path, which Snakemake hands to each script.
if (CHECKOUT := Path(str(workflow.current_basedir)).parents[1] / "src").is_dir():
    sys.path.insert(0, str(CHECKOUT))
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [str(CHECKOUT), os.getenv("PYTHONPATH")])))

from regionwise import analyses
from regionwise.runner import layout, outdated
from regionwise.home import ROOT
from regionwise.runner.code_hash import code
from regionwise.runner.layout import one_of
from regionwise.runner.project import Project
from regionwise.runner.resources import by_size, growing

PROJECT = Project(config, Path(workflow.workdir_init))
SETTINGS, SAMPLES, SEED, each = PROJECT.settings, PROJECT.samples, PROJECT.seed, PROJECT.each
CORE_ENV = "../../../envs/core.yaml"


wildcard_constraints:
    sample="[^/]+",
