"""The public functions are documented, their examples run, and their defaults are the workflow's."""

import doctest
import inspect
import re
import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT, as_image

import regionwise as rw
from regionwise import denoise, regions
from regionwise.io import binning
from regionwise.modalities import SPECTRA
from regionwise.prepare import filters, spectra
from regionwise.runner.settings import load_settings
from regionwise.simulate.visium import write_demo

PUBLIC = [
    own for module in (rw, rw.plot) for name in module.__all__ if inspect.isfunction(own := getattr(module, name))
]


@pytest.mark.parametrize("function", PUBLIC, ids=lambda function: function.__name__)
def test_every_argument_and_result_is_documented(function):
    _, *parts = re.split(r"(?m)^(\w+)\n-+\n", inspect.getdoc(function))
    sections, signature = dict(zip(parts[::2], parts[1::2], strict=True)), inspect.signature(function)
    documented = {name for line in re.findall(r"(?m)^\w.*", sections["Parameters"]) for name in line.split(", ")}
    assert documented >= set(signature.parameters)
    assert ("Writes" if signature.return_annotation is None else "Returns") in sections
    assert f"{function.__name__}(" in sections["Examples"]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("examples"), np.random.default_rng(0)
    write_demo(folder / "slide", folder / "labels.tsv", folder / "programmes.gmt", seed=2)
    (folder / "compounds.tsv").write_text("name\tformula\nLPC 16:0\tC24H50NO7P\n")
    adata = rw.preprocess(rw.read(folder / "slide", labels=folder / "labels.tsv"))[:, ::4].copy()
    image = as_image(rng.lognormal(3, 0.3, (400, 8)) * (1 + 3 * np.outer(np.arange(400) < 200, np.arange(8) < 3)), 20)
    image.var_names = [f"{496.339 + 7 * ion:.3f}" for ion in range(8)]
    rw.detect_regions(image := rw.preprocess(image))
    rw.detect_regions(adata, max_subregions=0)
    pooled = rw.detect_joint_regions(dict.fromkeys("abcd", adata), n_regions=2, max_subregions=0)
    return folder, {"adata": adata, "image": image, "pooled": pooled}


@pytest.mark.parametrize("function", PUBLIC, ids=lambda function: function.__name__)
def test_the_examples_run(function, examples, monkeypatch):
    monkeypatch.chdir(examples[0])
    names = {name: adata.copy() for name, adata in examples[1].items()} | {"rw": rw}
    example = doctest.DocTestParser().get_doctest(function.__doc__, names, function.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted > failed == 0


def defaults(*functions):
    return {name: own.default for f in functions for name, own in inspect.signature(f).parameters.items()}


def test_the_functions_defaults_are_the_settings():
    settings = load_settings({})
    sections = [
        (settings["qc"], filters.filter_counts),
        (settings["msi"]["binning"], binning.binned),
        (settings["msi"]["filter"], spectra.filter_spectra, SPECTRA.prepare),
        (settings["regions"] | {"seed": settings["seed"]}, rw.detect_regions),
        (settings["regions"]["domains"], rw.detect_joint_regions),
        (settings["markers"], rw.find_markers),
        (settings["markers"], rw.find_subregion_markers),
        (settings["enrichment"], rw.enrich),
        (settings["enrichment"], rw.enrich_changes),
        (settings["identities"] | {"adducts": settings["identities"]["adducts"] or None}, rw.identify_ions),
        (settings["impute"] | {"seed": settings["seed"]}, rw.impute),
    ]
    for stage, table in (("regions", regions.METHODS), ("impute", denoise.METHODS)):
        sections += [
            (settings[stage][name], method.load()) for name, method in table.items() if name in settings[stage]
        ]
    for section, *functions in sections:
        plain = {name: value for name, value in section.items() if not isinstance(value, dict)}
        assert plain == {name: defaults(*functions)[name] for name in plain}


@pytest.mark.slow
def test_a_type_checker_sees_the_public_names(tmp_path):
    (tmp_path / "script.py").write_text("import regionwise as rw\nrw.read(3)\nrw.plot.volcano()\nrw.detect_region\n")
    found = subprocess.run(
        [sys.executable, "-m", "mypy", tmp_path / "script.py"], cwd=ROOT, capture_output=True, text=True
    )
    assert re.findall(r"script.py:\d: error: .*\[(.*)\]", found.stdout) == ["arg-type", "call-arg", "attr-defined"]
