import resource
import subprocess
import sys
from functools import partial

import pytest
from helpers import small_table, write_sheet

from regionwise import __version__


def regionwise(folder, *arguments, **options):
    done = subprocess.run(
        [sys.executable, "-m", "regionwise", "run", *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=300,
        **options,
    )
    return done.returncode, [
        line for line in (done.stdout + done.stderr).splitlines() if "specific profile" not in line
    ]


def test_a_run_shows_its_steps_its_failures_and_where_to_look(tmp_path):
    small_table().to_csv(tmp_path / "good one.csv")
    (-small_table()).to_csv(tmp_path / "bad.csv")
    write_sheet(tmp_path / "s.tsv", *({"sample": name, "path": f"{name}.csv"} for name in ("good one", "bad")))
    targets = [f"results/samples/{name}/qc.tsv" for name in ("good one", "bad")]
    code, lines = regionwise(tmp_path, *targets, "--config", "samples=s.tsv")
    assert code == 1
    first, second, failure = sorted(lines[:3])
    assert [first, second] == ["[1/4] good one: read", "[2/4] good one: quality control done"]
    assert failure.startswith("regionwise: sample 'bad': ")
    assert lines[3:] == [
        f"The full log is {tmp_path}/results/logs/snakemake.log",
        f"Open {tmp_path}/results/index.html",
    ]
    assert "Error in rule read" in (tmp_path / "results/logs/snakemake.log").read_text()


def test_snakemakes_own_errors_are_shown(tmp_path):
    code, lines = regionwise(tmp_path, "no_such_target")
    assert code == 1
    assert any("No rule to produce no_such_target" in line for line in lines)


@pytest.mark.parametrize("limit", [0, 300, 3_000, 20_000])
def test_a_failed_write_ends_the_run_with_its_cause(tmp_path, limit):
    small_table().to_csv(tmp_path / "a.csv")
    write_sheet(tmp_path / "s.tsv", {"sample": "a", "path": "a.csv"})
    small_files = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))
    code, lines = regionwise(tmp_path, "--config", "samples=s.tsv", preexec_fn=small_files)
    assert code != 0
    [line] = [line for line in lines if line.startswith("regionwise: ")]
    assert line.endswith("the results could not be written: file too large" if limit else "the disk may be full")
    assert len(lines) <= 3


def test_the_command_starts_without_the_modules_of_unix():
    start = (
        "import sys; sys.modules.update(resource=None, fcntl=None, pwd=None); from regionwise.runner.cli import main; "
    )
    shown = subprocess.run([sys.executable, "-c", f"{start}main(['--version'])"], capture_output=True, text=True)
    assert shown.stdout == f"regionwise {__version__}\n"
    command = [sys.executable, "-c", f"{start}sys.platform = 'win32'; main(['run'])"]
    [line] = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert "WSL" in line
