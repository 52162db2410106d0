import re
import subprocess
import sys

import pytest
import yaml
from helpers import ROOT, small_table

from regionwise.runner.cli import main, snakemake_command
from regionwise.runner.resources import growing
from regionwise.runner.settings import load_settings
from regionwise.runner.sheet import read_sheet


@pytest.mark.parametrize("arguments", [["--version"], ["--help"], ["run", "--help"]])
def test_help_and_version_load_nothing_heavy(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "regionwise", *arguments], capture_output=True, text=True
    )
    assert "regionwise" in done.stdout
    assert not any(name in done.stderr for name in ("numpy", "snakemake", "yaml"))


def test_init_fills_in_the_sheet_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("a/tumour", "b/tumour"):
        (tmp_path / folder).mkdir(parents=True)
        small_table(side=3).to_csv(tmp_path / folder / "raw.csv")
    (tmp_path / "seed.csv").write_text("x,y,400.1,500.2,600.3\n1,1,2,3,4\n")
    main(["init", "a/tumour/raw.csv", "b/tumour/raw.csv", "seed.csv", "--directory", "project"])
    samples = read_sheet(tmp_path / "project/samples.tsv").samples
    assert {name: sample.modality for name, sample in samples.items()} == {
        "tumour": "st",
        "tumour_2": "st",
        "seed": "msi",
    }
    written = yaml.safe_load((tmp_path / "project/regionwise.yaml").read_text())
    assert written == {"samples": "samples.tsv"}
    uncommented = re.sub(r"(?m)^# (?= *\w+:)", "", (tmp_path / "project/regionwise.yaml").read_text())
    assert yaml.safe_load(uncommented)["qc"]["min_counts"] == "auto"
    assert load_settings(yaml.safe_load(uncommented)) == load_settings(written)
    with pytest.raises(SystemExit, match="exists already"):
        main(["init", "--directory", "project"])


def test_run_finds_the_projects_and_the_workflows_own_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "regionwise.yaml").touch()
    command = " ".join(snakemake_command(["joint", "--profile=slurm", "--configfile", "config/mist.yaml", "-n"]))
    assert f"--configfile {tmp_path}/regionwise.yaml {ROOT}/config/mist.yaml --profile={ROOT}/profiles/slurm" in command
    assert command.endswith("Snakefile joint -n")


def test_requests_follow_the_input_and_double_on_retry(tmp_path):
    (tmp_path / "a.h5ad").write_bytes(bytes(2_000_000))
    assert [growing(100, 5)(None, [tmp_path / "a.h5ad"], attempt) for attempt in (1, 2, 3)] == [110, 220, 440]
