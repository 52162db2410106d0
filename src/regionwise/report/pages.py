"""The templates, and the index across samples. It needs only Jinja2, which Snakemake brings."""

import base64
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from regionwise.version import __version__


def write_page(template: str, path: Path, **context: Any) -> None:
    environment = Environment(loader=PackageLoader("regionwise.report"), autoescape=True, undefined=StrictUndefined)
    environment.get_template(template).stream(version=__version__, modules=_modules, **context).dump(str(path), "utf-8")


def _modules() -> dict[str, str]:
    """The page's scripts by name, as an import map takes them. So they stay modules, and need no bundler."""
    files = sorted(Path(__file__).parent.glob("templates/scripts/*.js"))
    return {file.stem: "data:text/javascript;base64," + base64.b64encode(file.read_bytes()).decode() for file in files}


def write_index(path: Path, summaries: Iterable[Path], failures: Iterable[str] = ()) -> None:
    samples = [json.loads(summary.read_text(encoding="utf-8")) for summary in summaries if summary.exists()]
    has_joint = (path.parent / "joint/report.html").exists()
    write_page("index.html", path, samples=samples, failures=list(failures), has_joint=has_joint)
