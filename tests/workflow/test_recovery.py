import subprocess
import sys
import time

import psutil
import pytest
from helpers import small_table, snakemake, write_sheet

TARGET = "results/samples/a/regions.tsv"


@pytest.mark.parametrize("victims", ["job", "everything"])
@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_result(tmp_path, victims):
    small_table().to_csv(tmp_path / "a.csv")
    sheet = write_sheet(tmp_path / "sheet.tsv", {"sample": "a", "path": "a.csv"})
    broken, log = tmp_path / "broken", tmp_path / "broken/results/logs/samples/a/detect_regions.log"
    command = [sys.executable, "-m", "regionwise", "run", TARGET, "--directory", broken, "--config", f"samples={sheet}"]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while not (log.parent.exists() and any((broken / ".snakemake/scripts").glob("*detect_regions.py"))):
            assert run.poll() is None
            time.sleep(0.02)
        time.sleep(0.3)
        jobs = run.children(recursive=True)
        (broken / TARGET).write_text("spot\tx\ty\tregion\n0x0\t0")  # as if it had died while writing
        for process in [run, *jobs] if victims == "everything" else jobs:
            process.kill()
    assert run.returncode != 0

    snakemake(broken, "--unlock", samples=sheet)
    assert snakemake(broken, TARGET, samples=sheet).jobs == {"detect_regions": 1}
    snakemake(tmp_path / "whole", TARGET, samples=sheet)
    assert (broken / TARGET).read_text() == (tmp_path / "whole" / TARGET).read_text()
