"""Our value for each claim of Wang 2022. The keys are those of resources/claims.tsv.

`originals` maps a sample's name to the paper's name for it, for those samples that are the paper's own.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import pandas as pd

from regionwise.core.home import ROOT
from regionwise.io.tsv import read_by_sample, read_tsv
from regionwise.studies.mist.comparisons import paired_tests
from regionwise.studies.reproduction import Finding

Originals = Mapping[str, str]
_TUMOUR_GENES = {"SFRP1", "ATP1A1", "GNAS", "NDRG1", "SPP1"}
_TERMS = {"mhc_fdr": "peptide antigen assembly with MHC", "humoral_fdr": "humoral immune response mediated by circ"}


def findings(figure: str, files: Mapping[str, Any], samples: list[str], originals: Originals) -> Iterator[Finding]:
    """What the tables behind one figure say."""
    if figure == "mist_fig2":
        yield from melanoma(samples[0], read_tsv(files["markers"]), read_tsv(files["enrichment"]), originals)
        yield from silhouettes(read_by_sample(files["scores"]), originals)
    elif figure == "mist_fig3":
        scores, genes = read_by_sample(files["holdout"]), read_by_sample(files["details"])
        yield from holdout(scores, genes, read_tsv(files["sparsity"]), originals)
        yield from example_gene(samples[0], read_tsv(files["example"]), originals)
    elif figure == "mist_fig4":
        yield from disease(samples, read_tsv(files["tests"]), originals)
    else:
        yield from coexpression(samples[0], read_tsv(files["correlations"]), originals)


@cache
def _paper_samples() -> list[str]:
    return sorted(set(read_tsv(ROOT / "resources/published_holdout.tsv")["sample"]))


def _across(samples: Iterable[str], originals: Originals) -> tuple[str, bool]:
    names = list(dict.fromkeys(samples))
    is_complete = sorted(originals.get(name, "") for name in names) == _paper_samples()
    return ("the paper's 13 samples" if is_complete else ", ".join(names)), not is_complete


def melanoma(sample: str, markers: pd.DataFrame, enrichment: pd.DataFrame, originals: Originals) -> Iterator[Finding]:
    if originals.get(sample) != "Melanoma":
        return
    largest = set(markers.loc[markers["marker"] & (markers["region"] == "1"), "feature"])
    yield Finding("regions", markers["region"].nunique(), sample, False)
    yield Finding("tumour_markers", len(largest), sample, False)
    yield Finding("tumour_genes", len(largest & _TUMOUR_GENES), sample, False)
    for key, term in _TERMS.items():
        yield Finding(
            key, enrichment.loc[enrichment["term"].str.contains(term, case=False), "p_adjusted"].min(), sample, False
        )
    lines = enrichment[enrichment["library"].str.contains("Cell_Line")].groupby("region")["term"].first()
    if len(lines):
        yield Finding(
            "cell_lines", int("SKIN" in lines.get("1", "")) + lines.str.contains("LYMPHOID").any(), sample, False
        )


def silhouettes(scores: pd.DataFrame, originals: Originals) -> Iterator[Finding]:
    data, is_stand_in = _across(scores["sample"], originals)
    scores = scores[scores["method"] != "domains"]  # the paper's claims are not about our own method
    published = scores[(scores["spots"] == "mist") == (scores["method"] == "mist")]
    medians = published.groupby("method")[["tsc", "ssc", "csc"]].median()
    if "mist" not in medians.index or len(medians) < 2:
        return
    for score in medians:
        yield Finding(f"median_{score}", medians.at["mist", score], data, is_stand_in)
        yield Finding(
            f"gain_{score}", medians.at["mist", score] / medians[score].drop("mist").max() - 1, data, is_stand_in
        )
    yield Finding("csc_p", paired_tests(published, ["csc"])["p_value"].max(), data, is_stand_in)
    yield Finding("csc_rank", medians["csc"].rank(ascending=False)["mist"], data, is_stand_in)
    same_spots = scores[scores["spots"] == "mist"].groupby("method")["csc"].median()
    yield Finding("csc_lead_same_spots", same_spots["mist"] - same_spots.drop("mist").max(), data, is_stand_in)
    for row in published[published["method"] == "mist"].itertuples():
        if row.sample in originals:
            yield Finding(f"csc:{originals[row.sample]}", row.csc, row.sample, False)


def holdout(
    scores: pd.DataFrame, genes: pd.DataFrame, sparsity: pd.DataFrame, originals: Originals
) -> Iterator[Finding]:
    data, is_stand_in = _across(scores["sample"], originals)
    means = scores.groupby(["sample", "method"])[["rmse", "pcc"]].mean()
    for (sample, method), row in means.iterrows():
        if sample in originals:
            yield from (
                Finding(f"{metric}:{method}:{originals[sample]}", row[metric], sample, False) for metric in row.index
            )
    for test in paired_tests(scores, ["rmse", "pcc"]).query("mean > 0").itertuples():
        gain = (test.mist_mean / test.mean - 1) * (-1 if test.metric == "rmse" else 1)
        yield Finding(f"gain_{test.metric}:{test.method}", gain, data, is_stand_in)
        yield Finding(f"p_{test.metric}:{test.method}", test.p_value, data, is_stand_in)
    errors = means["rmse"].unstack()
    if "mist" not in errors:
        return
    for method in errors.columns.drop("mist"):
        both = errors[["mist", method]].dropna()
        yield Finding(f"wins:{method}", (both["mist"] < both[method]).mean(), *_across(both.index, originals))
    levels = sparsity.pivot_table("median", "sparsity", "method")
    if "mcimpute" in levels:
        yield Finding("sparsity_wins", (levels["mist"] < levels["mcimpute"]).mean(), data, is_stand_in)
    for column in ("spearman_masked", "spearman_denoised"):
        yield Finding(column, genes.loc[genes["method"] == "mist", column].median(), data, is_stand_in)


def example_gene(sample: str, example: pd.DataFrame, originals: Originals) -> Iterator[Finding]:
    if originals.get(sample) == "Melanoma" and example["feature"][0] == "GAPDH":
        seen = example[example["observed"] > 0]
        for column in ("masked", "denoised"):
            yield Finding(f"gapdh_{column}", seen["observed"].corr(seen[column], method="spearman"), sample, False)


def disease(samples: list[str], tests: pd.DataFrame, originals: Originals) -> Iterator[Finding]:
    if [originals.get(sample) for sample in samples] != ["MouseWT", "MouseAD"]:
        return
    first, second = (set(tests.loc[tests["marker"] & (tests["region"] == c), "feature"]) for c in "12")
    counts = {
        "raised_1": first,
        "raised_2": second,
        "shared": first & second,
        "only_1": first - second,
        "only_2": second - first,
    }
    yield from (Finding(key, len(genes), ", ".join(samples), False) for key, genes in counts.items())
    named = ("Clu" in counts["shared"]) + ("Hap1" in counts["only_1"]) + ("Sez6" in counts["only_2"])
    yield Finding("named_genes", named, ", ".join(samples), False)


def coexpression(sample: str, correlations: pd.DataFrame, originals: Originals) -> Iterator[Finding]:
    is_stand_in = originals.get(sample) != "MouseWT"
    for pair, table in correlations.groupby("genes"):
        r = table.set_index("source")["spearman"]
        yield Finding(f"atlas:{pair}", r.get("atlas"), "Allen Brain Atlas", False)
        yield Finding(f"raised:{pair}", r["denoised"] - r["measured"], sample, is_stand_in)
        for source in ("measured", "denoised"):
            yield Finding(f"{source}:{pair}", r[source], sample, is_stand_in)
