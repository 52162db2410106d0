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
        assert "joint/report.html" not in index
        assert [path.name for path in results.glob("samples/**/*.*")] == ["notes.txt"]
        assert not list(results.glob("joint/*"))
        assert [path.read_text() for path in results.glob("outdated/*/samples/a/report.html")] == [report]


@pytest.mark.slow
def test_the_joint_run_follows_the_sheet_and_a_covariate_refits_nothing(tmp_path, project):
    project("ab", "joint")
    assert set(project("ab", "joint", "-n", covariates=["age"]).jobs) == {"annotate_joint", "report_joint", "joint"}
    project("a")
    assert set(read_tsv(tmp_path / "results/joint/regions.tsv")["sample"]) == {"a"}
    assert "joint/report.html" in (tmp_path / "results/index.html").read_text()


@pytest.mark.slow
def test_no_edit_is_lost_whatever_its_date_and_whatever_reruns(tmp_path, project):
    project("a")
    folder, kept = tmp_path / "results/samples/a", tmp_path / "results/edited/a"
    assert "Note:" not in project("a").output
    assert not kept.exists()

    regions = read_tsv(folder / "regions.tsv").replace({"region": {"2": "Lumen"}})
    regions.to_csv(folder / "regions.tsv", sep="\t", index=False)
    os.utime(folder / "regions.tsv", (1e9, 1e9))
    assert "detect_regions" not in project("a").jobs
    assert "Lumen" in set(read_tsv(folder / "markers.tsv")["region"])
    assert read_tsv(folder / "region_tree.tsv")["held_out_p"].notna().all()  # a new name leaves the evidence

    for name in ("region_names.tsv", "regions.geojson", "figures/qc.pdf"):
        with (folder / name).open("ab") as file:
            file.write(b"\n")
    edits = {
        (folder / name).read_bytes()
        for name in ("regions.tsv", "region_names.tsv", "regions.geojson", "figures/qc.pdf")
    }
    shutil.rmtree(tmp_path / "results/work")
    assert project("a", seed=1).output.count("was edited") == 4
    assert {path.read_bytes() for path in kept.rglob("*.*")} == edits
    assert "Note:" not in project("a", seed=1).output


def test_results_without_a_record_are_copied_before_they_are_replaced(tmp_path, project):
    (table := tmp_path / "results/samples/a/qc.tsv").parent.mkdir(parents=True)
    table.write_text("mine")
    project("a", "results/samples/a/qc.tsv", "--forceall")
    assert [path.read_text() for path in tmp_path.glob("results/edited/a/qc_*.tsv")] == ["mine"]


def test_a_renamed_samples_results_are_moved_aside(tmp_path, project):
    project("a", "results/samples/a/qc.tsv")
    (tmp_path / "results/samples/a/notes.txt").write_text("mine")
    project("b", "results/samples/b/qc.tsv")
    assert [path.name for path in tmp_path.glob("results/samples/a/*")] == ["notes.txt"]
    assert [path.name for path in tmp_path.glob("results/outdated/*/samples/a/*")] == ["qc.tsv"]
