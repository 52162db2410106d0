import subprocess
import sys

from helpers import small_table, write_sheet


def regionwise(folder, *arguments):
    done = subprocess.run(
        [sys.executable, "-m", "regionwise", "run", *arguments], cwd=folder, capture_output=True, text=True
    )
    return done.returncode, (done.stdout + done.stderr).splitlines()


def test_a_run_shows_its_steps_its_failures_and_where_to_look(tmp_path):
    small_table().to_csv(tmp_path / "good one.csv")
    (-small_table()).to_csv(tmp_path / "bad.csv")
    write_sheet(tmp_path / "s.tsv", *({"sample": name, "path": f"{name}.csv"} for name in ("good one", "bad")))
    targets = [f"results/samples/{name}/qc.tsv" for name in ("good one", "bad")]
    code, lines = regionwise(tmp_path, *targets, "--config", "samples=s.tsv")
    assert code == 1
    assert lines[:2] == ["[1/4] good one: read", "[2/4] good one: quality control done"]
    assert lines[2].startswith("regionwise: sample 'bad': ")
    assert lines[3:] == ["The full log is results/logs/snakemake.log", f"Open {tmp_path}/results/index.html"]
    assert "Error in rule read" in (tmp_path / "results/logs/snakemake.log").read_text()


def test_snakemakes_own_errors_are_shown(tmp_path):
    code, lines = regionwise(tmp_path, "no_such_target")
    assert code == 1
    assert any("No rule to produce no_such_target" in line for line in lines)
