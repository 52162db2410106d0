"""Nothing out of date passes for current, and nothing of the user's is deleted."""

import os
import shutil

import pytest
from helpers import small_table, snakemake, write_sheet

from regionwise.io.tsv import read_tsv


@pytest.fixture
def project(tmp_path):
    for seed, name in enumerate("ab"):
        small_table(seed=seed).to_csv(tmp_path / f"{name}.csv")

    def run(names, *targets, **config):
        sheet = write_sheet(tmp_path / "sheet.tsv", *({"sample": name, "path": f"{name}.csv"} for name in names))
        return snakemake(tmp_path, *targets, check=False, samples=sheet, **config)

    return run


def test_a_replacement_with_an_older_date_is_read(tmp_path, project):
    target = "results/samples/a/qc.tsv"
    project("a", target)
    small_table(seed=5).to_csv(tmp_path / "a.csv")
    os.utime(tmp_path / "a.csv", (1e9, 1e9))
    project("a", target)
    assert read_tsv(tmp_path / target)["total"].tolist() == small_table(seed=5).sum(axis=1).tolist()


def test_a_sample_that_fails_on_a_rerun_loses_its_place_but_not_its_files(tmp_path, project):
    assert project("a", joint=True).code == 0
    report = (tmp_path / "results/samples/a/report.html").read_text()
    (tmp_path / "results/samples/a/notes.txt").write_text("mine")
    shutil.copytree(results := tmp_path / "results", tmp_path / "kept")
    for fail in (lambda: (-small_table()).to_csv(tmp_path / "a.csv"), (tmp_path / "a.csv").unlink):
        shutil.rmtree(results)
        shutil.copytree(tmp_path / "kept", results)
        fail()
        assert project("a", joint=True).code == 1
        index = (results / "index.html").read_text()
        assert "Failed: sample" in index
        assert "samples/a" not in index
        assert '<p id="joint" hidden>' in index
        assert [path.name for path in results.glob("samples/**/*.*")] == ["notes.txt"]
        assert not list(results.glob("joint/*"))
        assert [path.read_text() for path in results.glob("outdated/*/samples/a/report.html")] == [report]


def test_a_removed_sample_leaves_the_joint_tables(tmp_path, project):
    joint = tmp_path / "results/joint/regions.tsv"
    project("ab", "joint")
    project("a", "joint")
    assert set(read_tsv(joint)["sample"]) == {"a"}
    project("a", "results/samples/a/regions.tsv")
    assert joint.exists()
    project("b", "results/samples/b/regions.tsv")
    assert not joint.exists()
