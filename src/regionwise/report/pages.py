"""The templates, and the index across samples. It needs only Jinja2, which Snakemake brings."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from regionwise.version import __version__


def write_page(template: str, path: Path, **context: Any) -> None:
    environment = Environment(loader=PackageLoader("regionwise.report"), autoescape=True, undefined=StrictUndefined)
    path.write_text(environment.get_template(template).render(version=__version__, **context), encoding="utf-8")


def write_index(path: Path, summaries: Iterable[Path], failures: Iterable[str] = ()) -> None:
    samples = [json.loads(summary.read_text(encoding="utf-8")) for summary in summaries]
    path.parent.mkdir(exist_ok=True)
    write_page("index.html", path, samples=samples, failures=list(failures))
