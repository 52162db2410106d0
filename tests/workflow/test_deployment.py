"""The same regions, however the workflow is installed and wherever its jobs run."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path

import anndata
import pandas as pd
import pytest
import yaml
from helpers import ROOT, copy_project, nested_slide, write_sheet
from sklearn.metrics import adjusted_rand_score

import regionwise as rw
from regionwise.io.tsv import read_tsv
from regionwise.runner.settings import load_settings

pytestmark = pytest.mark.slow

# The tests of what most depends on anndata and pandas, and what those tests need.
VERSION_BOUND = "tests/io", "tests/api", "tests/regions/test_mist.py", "tests/plot", "tests/test_genes.py"
TEST_TOOLS = "hypothesis", "openpyxl", "playwright", "pyimzml", "pytest", "pytest-xdist", "scanpy>=1.11"

needs_uv = pytest.mark.skipif(not shutil.which("uv"), reason="needs uv on the PATH")


def call(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout + done.stderr


def install(folder, *requirements):
    """A fresh environment's `bin`. uv takes the pinned versions from the project's own settings."""
    call("uv", "venv", "--python", sys.executable, folder, cwd=ROOT)
    call("uv", "pip", "install", "--python", folder, *requirements, cwd=ROOT)
    return folder / "bin"


def assert_same_regions(folder, checkout):
    for sample in ("demo", "demo_msi"):
        here, local = (read_tsv(root / f"results/samples/{sample}/regions.tsv") for root in (folder, checkout))
        assert here["region"].tolist() == local["region"].tolist()


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "empty").mkdir()
    return tmp_path / "empty"


@needs_uv
def test_a_wheel_runs_the_demo_and_a_reinstall_from_git_reruns_nothing(checkout, tmp_path, empty):
    call("uv", "build", "--wheel", "--out-dir", tmp_path, cwd=checkout)
    [wheel] = tmp_path.glob("*.whl")
    regionwise = install(tmp_path / "env", wheel) / "regionwise"
    shown = call(regionwise, "run", "--cores", "2", cwd=empty).splitlines()
    assert len(shown) < 20
    assert any(line.endswith("] demo: regions found") for line in shown)
    assert shown[-1] == f"Open {empty}/results/index.html"
    assert "rule detect_regions" in (empty / "results/logs/snakemake.log").read_text()
    assert_same_regions(empty, checkout)
    assert (empty / "results/index.html").exists()

    git = [
        "git",
        "--git-dir",
        tmp_path / "repo.git",
        "--work-tree",
        checkout,
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
    ]
    for step in (["init"], ["add", "--all"], ["commit", "--message", "Copy"]):
        call(*git, *step, cwd=checkout)
    address = f"regionwise @ git+{(tmp_path / 'repo.git').as_uri()}"
    call("uv", "pip", "install", "--python", tmp_path / "env", "--reinstall-package", "regionwise", address, cwd=ROOT)
    assert "Nothing to be done" in call(regionwise, "run", cwd=empty)
    call(regionwise, "run", "results/samples/demo/regions.tsv", "--configfile", "mist.yaml", cwd=empty)
    assert "isolated" in set(read_tsv(empty / "results/samples/demo/regions.tsv")["region"])


@needs_uv
@pytest.mark.parametrize(("python", "resolution"), [("python3.11", "lowest-direct"), ("python3.14", "highest")])
def test_a_wheel_works_with_the_oldest_and_the_newest_libraries(data, tmp_path, empty, python, resolution):
    if not shutil.which(python):
        pytest.skip(f"needs {python} on the PATH")
    call("uv", "build", "--wheel", "--out-dir", tmp_path, cwd=ROOT)
    [wheel], environment = tmp_path.glob("*.whl"), tmp_path / "env"
    call("uv", "venv", "--python", shutil.which(python), environment, cwd=empty)
    # Outside the checkout, its pins do not apply. The wheel's own requirements are named, so that they count as direct.
    unpinned = "uv", "pip", "install", "--compile-bytecode", "--python", environment
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    call(*unpinned, "--resolution", resolution, wheel, *requirements, cwd=empty)

    demo = pd.read_csv(ROOT / "config/demo.tsv", sep="\t").to_dict("records")
    sheet = write_sheet(empty / "samples.tsv", *demo, {"sample": "melanoma", "path": data / "melanoma/raw.csv"})
    call(environment / "bin/regionwise", "run", "--cores", "2", "--config", f"samples={sheet}", cwd=empty)
    for sample in ("demo", "demo_msi"):
        regions = read_tsv(empty / f"results/samples/{sample}/regions.tsv").query("region != 'filtered'")
        assert adjusted_rand_score(regions["label"], regions["region"]) > 0.8
    assert "Melanocytic cells" in (empty / "results/samples/melanoma/report.html").read_text()

    (empty / "installed.txt").write_text(call("uv", "pip", "freeze", "--quiet", "--python", environment, cwd=empty))
    call(*unpinned, "--constraint", "installed.txt", *TEST_TOOLS, cwd=empty)
    call(environment / "bin/pytest", "--numprocesses=0", "--basetemp", tmp_path / "inner", *VERSION_BOUND, cwd=ROOT)


@needs_uv
@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda on the PATH")
def test_conda_environments_suffice_on_a_host_with_only_snakemake(checkout, tmp_path, empty, conda_prefix):
    snakemake = install(tmp_path / "host", "snakemake") / "snakemake"
    call(
        snakemake,
        "--snakefile",
        checkout / "Snakefile",
        "--cores",
        "2",
        "--conda-prefix",
        conda_prefix,
        "--sdm",
        "conda",
        cwd=empty,
    )
    assert_same_regions(empty, checkout)


@pytest.mark.skipif(not shutil.which("slurmctld") or os.geteuid() != 0, reason="needs SLURM's daemons, and root")
def test_the_demo_on_slurm(checkout, tmp_path_factory, empty):
    cluster = [
        "unshare",
        "--net",
        "--mount",
        "bash",
        ROOT / "tests/workflow/one_node_slurm.sh",
        tmp_path_factory.mktemp("slurm"),
    ]
    workflow = [
        sys.executable,
        "-m",
        "snakemake",
        "--snakefile",
        checkout / "Snakefile",
        "--profile",
        checkout / "profiles/slurm",
    ]
    # Without an accounting database there is no sacct, and no account.
    site = ["--slurm-status-command", "squeue", "--slurm-no-account", "--slurm-init-seconds-before-status-checks", "1"]
    output = call(*cluster, *workflow, *site, "--seconds-between-status-checks", "1", "--cores", "2", cwd=empty)
    assert output.count("has been submitted with SLURM jobid") > 10
    assert_same_regions(empty, checkout)


def test_the_demo_runs_as_a_module_and_keeps_an_edit(checkout, tmp_path, empty):
    source = copy_project(tmp_path / "regionwise")
    call(Path(sys.executable).with_name("snakedeploy"), "deploy-workflow", source, empty, "--branch", "main", cwd=empty)
    written = (snakefile := empty / "workflow/Snakefile").read_text()
    assert "use rule * from regionwise" in written
    # For a local source, snakedeploy leaves out where it is.
    snakefile.write_text(written.replace('"workflow/Snakefile"', f'"{source}/workflow/Snakefile"'))
    run = sys.executable, "-m", "snakemake", "--cores", "2"
    call(*run, cwd=empty)
    assert_same_regions(empty, checkout)
    assert "samples/demo_msi/report.html" in (empty / "results/index.html").read_text()
    (table := empty / "results/samples/demo/qc.tsv").write_text("mine")
    call(*run, table.relative_to(empty), "--force", cwd=empty)
    assert [path.read_text() for path in empty.glob("results/edited/demo/*")] == ["mine"]


@pytest.mark.parametrize("commit", ["8e808df", "46d5877"], ids=["0.1.0", "0.2.0"])
def test_the_results_and_settings_of_a_release_open_and_rerun(tmp_path, empty, commit):
    archive = subprocess.run(["git", "-C", ROOT, "archive", commit], capture_output=True)
    if archive.returncode:
        pytest.skip("needs the git history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(release := tmp_path / "old", filter="data")
    for path in release.glob("config/*.yaml"):
        given = yaml.safe_load(path.read_text())
        assert load_settings(given).keys() >= given.keys()

    nested_slide()[0].write_h5ad(tmp_path / "a.h5ad")
    old = ["env", f"PYTHONPATH={release}/src", sys.executable, "-m", "regionwise"]
    call(*old, "init", tmp_path / "a.h5ad", cwd=empty)
    call(*old, "run", "--cores", "2", "--config", "joint=true", "regions={n_regions: 2}", cwd=empty)
    folder = empty / "results/samples/a"
    stored, before = anndata.read_h5ad(folder / "result.h5ad"), read_tsv(folder / "regions.tsv")
    parts = {side: set(getattr(stored, side)) for side in ("obs", "obsm", "varm", "layers", "uns")}
    assert stored.uns["regionwise"]["format_version"] == 1
    assert rw.denoised(stored, "g9")["g9"].tolist() == stored[:, "g9"].layers["imputed"].ravel().tolist()
    leading = read_tsv(folder / "markers.tsv").query("marker").groupby("region").head(5)
    assert len(leading.merge(rw.find_markers(stored).query("marker"), on=["region", "feature"])) == 10
    assert rw.plot.regions(stored).axes[0].get_title() == "Regions"
    assert rw.detect_joint_regions({"a": stored}).n_obs == stored.n_obs
    assert all(set(getattr(stored, side)) >= keys for side, keys in parts.items())
    if (tree := folder / "region_tree.tsv").exists():
        stored.obs["region"] = stored.obs["region"].cat.rename_categories({"2": "Right"})
        assert rw.name_regions(stored)["spots"].tolist() == read_tsv(tree)["spots"].tolist()
        assert "1a" in set(rw.find_subregion_markers(stored)["region"])
        shares = rw.composition(anndata.read_h5ad(empty / "results/joint/result.h5ad"))
        assert shares["spots"].tolist() == read_tsv(empty / "results/joint/composition.tsv")["spots"].tolist()
    files = {*folder.rglob("*"), *empty.glob("results/joint/*")}

    call(
        sys.executable,
        "-m",
        "regionwise",
        "run",
        "--cores",
        "2",
        "--config",
        "joint=true",
        "regions={n_regions: 2}",
        cwd=empty,
    )
    assert all(file.exists() for file in files)
    assert anndata.read_h5ad(folder / "result.h5ad").uns["regionwise"]["format_version"] == 2
    assert adjusted_rand_score(before["region"], read_tsv(folder / "regions.tsv")["region"]) > 0.9
