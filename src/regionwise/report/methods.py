"""The Methods paragraph, worded by `templates/methods/<stage>.txt` from what each stage recorded."""

from collections.abc import Iterable

from anndata import AnnData
from jinja2 import Environment, PackageLoader

from regionwise import denoise, reduce, regions
from regionwise.core.metadata import metadata
from regionwise.prepare.filters import percent
from regionwise.stored.sample import modality_of, unit_of

_WORDS = Environment(loader=PackageLoader("regionwise.report", "templates/methods"))
_WORDS.filters |= {"percent": percent, "g": "{:g}".format, "thousands": "{:,}".format}
_WORDS.globals |= {"region_methods": regions.METHODS, "reductions": reduce.METHODS, "denoisers": denoise.METHODS}


def sentences(adata: AnnData, stages: Iterable[str]) -> str:
    """Plain text, for those of the stages that ran."""
    records, worded = metadata(adata), _WORDS.list_templates()
    shared = {"modality": modality_of(adata), "unit": unit_of(adata), "is_joint": records.get("is_joint")}
    ran = [stage for stage in stages if stage in records and f"{stage}.txt" in worded]
    return " ".join(
        word for stage in ran for word in _WORDS.get_template(f"{stage}.txt").render(records[stage] | shared).split()
    )
