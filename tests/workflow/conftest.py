import shutil

import pytest
from helpers import ROOT, snakemake

PROJECT = ("src", "workflow", "scripts", "envs", "config", "resources", "profiles")
FILES = ("Snakefile", "pyproject.toml", "README.md", "LICENSE", ".gitignore")


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """A copy of the project, so that tests can edit it, with a finished demo."""
    root = tmp_path_factory.mktemp("checkout")
    for folder in PROJECT:
        shutil.copytree(ROOT / folder, root / folder)
    for file in FILES:
        shutil.copy(ROOT / file, root)
    snakemake(root, root=root)
    return root
