import numpy as np
import pytest
from helpers import small_table, snakemake, write_sheet

from regionwise.io.tsv import read_tsv

CAUSES = {
    "missing": "does not exist",
    "twice": "the name is repeated",
    "negative": "negative values",
    "logged": "log-transformed",
    "placeless": "have no coordinates",
    "empty": "no spot is left after QC",
}


def test_bad_samples_get_one_line_each_and_the_good_one_finishes(tmp_path):
    table = small_table(side=4)  # too small for any region, which is a result
    tables = {
        "good": table,
        "twice": table,
        "negative": -table,
        "logged": np.log1p(table),
        "empty": 0 * table,
    }
    for name, values in (tables | {"placeless": table.rename(index="s{}".format)}).items():
        values.to_csv(tmp_path / f"{name}.csv")
    rows = [{"sample": name, "path": f"{name}.csv"} for name in ("good", "twice", *CAUSES)]
    sheet = write_sheet(tmp_path / "sheet.tsv", *rows)
    run = snakemake(tmp_path, check=False, configfile="mist.yaml", samples=sheet, qc={"min_counts": 1})

    assert run.code == 1
    assert len(run.messages) == len(CAUSES)
    for name, cause in CAUSES.items():
        assert any(line.startswith(f"sample '{name}': ") and cause in line for line in run.messages)
    assert "no spot is left after QC" in (tmp_path / "results/index.html").read_text()
    assert "Traceback" not in run.output
    assert [folder.name for folder in (tmp_path / "results/samples").iterdir()] == ["good"]
    assert set(read_tsv(tmp_path / "results/samples/good/regions.tsv")["region"]) == {"isolated"}
    assert len(list(tmp_path.glob("results/samples/good/figures/*.png"))) == 10


@pytest.mark.parametrize(
    ("config", "cause"), [({"sede": 1}, "unknown setting 'sede'"), ({"samples": "gone.tsv"}, "gone.tsv")]
)
def test_a_bad_setting_stops_the_run_with_one_line(tmp_path, config, cause):
    run = snakemake(tmp_path, check=False, **config)
    [message] = run.messages
    assert run.code == 1
    assert cause in message
    assert not (tmp_path / "results").exists()
