"""The manual's tables. Each is `write(sheet, *results) -> str`, from the results that its row names."""

from dataclasses import dataclass

from regionwise.core.methods import Method

_HERE = "regionwise.studies.manual"
_EACH = "results/benchmarks/{{sample}}/{}.tsv".format


@dataclass(frozen=True, kw_only=True)
class Table(Method):
    inputs: tuple[str, ...]
    samples: str = ""  # the setting under `benchmarks` that names them; by default, all of the sheet
    page: str = "benchmarks.md"


def _table(function: str, *inputs: str, samples: str = "", page: str = "benchmarks.md") -> Table:
    return Table(f"{_HERE}.{function}", "", inputs=inputs, samples=samples, page=page)


TABLES = {
    "regions": _table("regions:agreement", _EACH("regions"), samples="regions"),
    "stability": _table("regions:stability", _EACH("stability"), samples="regions"),
    "tuning": _table("regions:tuning", _EACH("tuning"), samples="regions"),
    "simulated_regions": _table("regions:simulated", "results/benchmarks/simulated_regions.tsv"),
    "joint": _table("cohorts:joint", "results/benchmarks/joint.tsv"),
    "cohorts": _table("cohorts:errors", "results/benchmarks/cohorts.tsv"),
    "thinning": _table("denoising:thinning", _EACH("thinning"), samples="thinning"),
    "false_correlation": _table(
        "denoising:false_correlation",
        _EACH("false_correlation"),
        _EACH("false_correlation_details"),
        samples="false_correlation",
    ),
    "holdout": _table("denoising:holdout", _EACH("holdout"), samples="holdout"),
    "msi_study": _table("papers:msi_study", "results/simulation/medians.tsv", page="papers.md"),
    "claims": _table("papers:claims", "results/reproduction.tsv", page="reproduction.md"),
    "patterns": _table("speed:patterns", "results/benchmarks/patterns.tsv"),
    "speed": _table("speed:ratios", _EACH("solver"), "results/simulation/speed.tsv", samples="solver"),
    "libraries": _table("speed:libraries", "results/benchmarks/libraries.tsv"),
    "beside_banksy": _table("scale:beside_banksy", _EACH("regions"), samples="regions"),
    "scale": _table("scale:usage", "results/benchmarks/scale.tsv"),
    "threads": _table("scale:threads", _EACH("threads"), samples="threads"),
    "pages": _table("scale:pages", _EACH("page"), samples="pages"),
}
