import re
import subprocess
import sys

import pytest
import yaml
from helpers import ROOT

from regionwise.core.errors import InputError
from regionwise.runner.settings import load_settings
from regionwise.runner.sheet import read_sheet


def test_command_line_text_becomes_numbers_and_defaults_stay():
    settings = load_settings({"qc": {"min_counts": "250"}, "markers": {"correct_ties": "false"}, "gene_sets": "a.gmt"})
    assert settings["qc"] == {"min_counts": 250, "max_mito_fraction": "auto", "min_spots": "auto"}
    assert settings["markers"]["correct_ties"] is False
    assert settings["gene_sets"] == ["a.gmt"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"qc": {"min_count": 1}}, "unknown setting 'qc.min_count'; did you mean 'min_counts'"),
        ({"regions": {"method": "magic"}}, "setting regions.method: 'magic' is not one of"),
        ({"qc": {"max_mito_fraction": 30}}, "greater than the maximum of 1"),
        ({"seed": "one"}, "setting seed"),
    ],
)
def test_bad_settings(given, cause):
    with pytest.raises(InputError, match=cause):
        load_settings(given)


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/*.yaml")), ids=lambda path: path.name)
def test_shipped_configurations_are_valid(path):
    given = yaml.safe_load(path.read_text())
    assert load_settings(given).keys() >= given.keys()


def test_every_setting_is_documented():
    def names(section):
        return {
            n for key, value in section.items() for n in (names(value) if value and isinstance(value, dict) else [key])
        }

    documented = set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", (ROOT / "config/README.md").read_text()))))
    assert names(load_settings({})) - documented == set()


def sheet(tmp_path, text):
    (tmp_path / "a.csv").touch()
    (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
    return read_sheet(tmp_path / "sheet.csv")


@pytest.mark.parametrize(
    "text",
    [
        "sample,path,n_regions\n010,a.csv,3\nNA,a.csv,\n",
        "\ufeffMy slides, 2026\r\n\r\n Sample ; PATH ;N Regions;notes\r\n010; a.csv ;3,0;x\r\n;;;\r\nNA;a.csv;;\r\n",
        '"","sample","path","n_regions"\n"1","010","a.csv",3\n"2","NA","a.csv",NA\n',
        "sample\tpath\tn_regions\n010\ta.csv\t3\nNA\ta.csv\n",
        'sample,path,n_regions,note\n010,a.csv,3,"FFPE; batch 2"\nNA,a.csv,,FFPE; batch 3\n',
        "sample,path,n_regions,sample_id,region,sections,note,note\n010,a.csv,3,17,cortex,2,,\nNA,a.csv,,18,,,,\n",
    ],
)
def test_sheets_as_people_save_them(tmp_path, text):
    samples = sheet(tmp_path, text).samples
    expected = [("010", tmp_path / "a.csv", 3), ("NA", tmp_path / "a.csv", 0)]
    assert [(s.name, s.path, s.number("n_regions")) for s in samples.values()] == expected


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("b,gone.csv,", "sample 'b': .*gone.csv does not exist"),
        ("b,a.csv,\nb,a.csv,", "sample 'b': the name is repeated"),
        ("../b,a.csv,", "sample '../b': a name becomes a folder"),
        ("..,a.csv,", "a name becomes a folder"),
        ("$(touch x),a.csv,", "a name becomes a folder"),
        ("b,a{1}.csv,", "has braces"),
        ("b,a<b>.csv,", "angle brackets"),
        ("<b>,a.csv,", "angle bracket"),
        ("b,,", "sample 'b': 'path' is empty"),
        ("b,a.csv,two", "n_regions is 'two', but must be a whole number"),
    ],
)
def test_a_bad_row_is_set_aside(tmp_path, rows, cause):
    read = sheet(tmp_path, f"sample,path,n_regions\ngood,a.csv,\n{rows}\n")
    [problem] = read.problems
    assert list(read.samples) == ["good"]
    assert re.search(cause, problem)


def test_a_misspelt_column_is_refused(tmp_path):
    with pytest.raises(InputError, match="did you mean 'labels'"):
        sheet(tmp_path, "sample,path,lables\ngood,a.csv,x\n")


def test_what_the_snakefile_imports_needs_no_numpy():
    imports = [
        line
        for rules in ROOT.glob("workflow/rules/**/*.smk")
        for line in rules.read_text().splitlines()
        if line.startswith("from regionwise")
    ]
    without = "import sys; sys.modules.update(numpy=None, pandas=None)"
    loading = "import regionwise.runner.settings as s; print(s.load_settings({'manual': ['speed']})['manual'])"
    assert subprocess.check_output([sys.executable, "-c", "\n".join([without, *imports, loading])]) == b"['speed']\n"


def test_conditions_ignore_letter_case(tmp_path):
    samples = sheet(tmp_path, "sample,path,condition\na,a.csv,Treated\nb,a.csv,treated\n").samples
    assert [sample.cells["condition"] for sample in samples.values()] == ["Treated", "Treated"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["Gewebe_ü", "é", "10 µm à côté"])
def test_sheets_in_excels_encodings(tmp_path, encoding, name):
    (tmp_path / "a.csv").touch()
    (tmp_path / "sheet.txt").write_text(f"sample\tpath\r\n{name}\ta.csv\r\n", encoding=encoding)
    assert list(read_sheet(tmp_path / "sheet.txt").samples) == [name]


def test_rules_and_scripts_name_each_other():
    rules = " ".join(path.read_text() for path in ROOT.glob("workflow/rules/**/*.smk"))
    scripts = {str(path.relative_to(ROOT / "scripts")) for path in ROOT.glob("scripts/s*/*.py")}
    assert set(re.findall(r"scripts/((?:samples|studies)/\w+\.py)", rules)) == scripts
