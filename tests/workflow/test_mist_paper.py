import shutil
from functools import partial

import pandas as pd
import pytest
from helpers import ROOT, copy_project, snakemake

from regionwise.io.tsv import read_tsv

pytestmark = pytest.mark.slow

FIGURES = ["mist_fig2", "mist_fig3"]
TOLERANCES = {"mist": (0.04, 0.02), "mcimpute": (0.04, 0.02), "magic": (0.04, 0.02), "spknn": (0.15, 0.05)}


def assert_as_published(scores, method):
    published = pd.read_csv(ROOT / "resources/published_holdout.tsv", sep="\t").query("sample == 'Melanoma'")
    published, ours = published[published["method"].str.lower() == method], scores[scores["method"] == method]
    assert len(ours) == 5
    for metric, tolerance in zip(("rmse", "pcc"), TOLERANCES[method], strict=True):
        assert ours[metric].mean() == pytest.approx(published[metric].mean(), abs=tolerance)


@pytest.fixture(scope="module")
def small(data, tmp_path_factory):
    """The small configuration, cut down to melanoma, through the download rule and a mirror."""
    folder = tmp_path_factory.mktemp("paper")
    only = {"samples": ["Melanoma"]}
    pairs = {"sample": "Melanoma", "pairs": [["CD74", "MS4A1"]]}
    config = {
        "data_mirror": data,
        "papers": {"targets": FIGURES, "mist_fig2": only, "mist_fig3": only, "mist_fig5": pairs},
        "benchmarks": {"denoisers": ["mist", "mcimpute", "spknn"], "region_methods": ["mist", "kmeans"], "seeds": 2},
    }

    def run(*arguments):
        return snakemake(folder, *arguments, configfile="paper-small.yaml", **config)

    run(*FIGURES, "mist_fig5", "reproduction")
    return folder / "results", run


@pytest.mark.parametrize("method", ["mist", "mcimpute", "spknn"])
def test_the_holdout_agrees_with_the_paper(small, method):
    assert_as_published(read_tsv(small[0] / "benchmarks/Melanoma/holdout.tsv"), method)


def test_mists_silhouettes_owe_much_to_leaving_spots_out(small):
    scores = read_tsv(small[0] / "benchmarks/Melanoma/regions.tsv").set_index(["method", "spots"])
    assert scores.at[("mist", "all"), "coverage"] == pytest.approx(141 / 269, abs=1e-4)
    assert scores.at[("mist", "mist"), "csc"] > scores.at[("mist", "all"), "csc"] + 0.2


def test_claims_get_their_verdicts(small):
    verdicts = read_tsv(small[0] / "reproduction.tsv").set_index("claim")["verdict"]
    assert verdicts["Melanoma: number of regions"] == "reproduced"
    assert verdicts["Melanoma: markers of the tumour region"] == "differs"
    assert set(verdicts[verdicts.index.str.startswith("Alzheimer")]) == {"not run"}


def test_denoising_raises_a_true_correlation(small):
    r = read_tsv(small[0] / "paper/pair_correlations.tsv").set_index("source")["spearman"]
    assert r["denoised"] > r["measured"] > 0.2


def test_a_deleted_figure_costs_one_job(small):
    results, run = small
    (results / "figures/mist_fig3.pdf").unlink()
    assert run("mist_fig3").jobs == {"draw_paper_figure": 1, "mist_fig3": 1}


def test_the_whole_paper_plans_offline(tmp_path):
    jobs = snakemake(tmp_path, "-n", configfile="paper.yaml").jobs
    assert jobs["impute"] >= 25
    assert (jobs["export_problems"], jobs["plan_region_runs"], jobs["list_peer_packages"]) == (13 * 3, 25, 9)


def test_a_broken_download_does_not_stop_the_rest(data, tmp_path):
    shutil.copytree(data / "starmap", tmp_path / "mirror/starmap")
    (tmp_path / "mirror/olfactory_bulb").mkdir()
    (tmp_path / "mirror/olfactory_bulb/olfactory_bulb.h5ad").write_text("cut short")
    targets = [f"results/samples/{sample}/qc.tsv" for sample in ("STARmap", "Bulb")]
    run = snakemake(tmp_path, *targets, check=False, configfile="benchmarks.yaml", data_mirror=tmp_path / "mirror")
    [message] = run.messages
    assert f"{tmp_path}/mirror/olfactory_bulb/olfactory_bulb.h5ad fails its checksum" in message
    assert len(read_tsv(tmp_path / targets[0])) == 1049


@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda on the PATH")
def test_magic_under_conda_agrees_with_the_paper(data, tmp_path, conda_prefix):
    target = "results/work/Melanoma/holdout/magic.tsv"
    root = copy_project(tmp_path)
    options = target, "--conda-prefix", conda_prefix, "--sdm", "conda"
    run = partial(snakemake, root, *options, root=root, configfile="paper-small.yaml", data_mirror=data)
    assert run().jobs["run_denoising_peer"] == 5
    assert_as_published(read_tsv(root / target), "magic")

    with (root / "src/regionwise/core/arrays.py").open("a") as ours:
        ours.write("changed = 1\n")
    jobs = run().jobs
    assert (jobs["export_problems"], jobs["score_denoising_peer"], jobs["run_denoising_peer"]) == (1, 1, 0)
    with (root / "scripts/peers/run_magic.py").open("a") as theirs:
        theirs.write("changed = 1\n")
    assert run("--dry-run").jobs["run_denoising_peer"] == 5
