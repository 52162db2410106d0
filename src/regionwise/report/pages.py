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
    samples = [json.loads(summary.read_text(encoding="utf-8")) for summary in summaries]
    path.parent.mkdir(exist_ok=True)
    write_page("index.html", path, samples=samples, failures=list(failures))
    link_joint_report(path)


def link_joint_report(index: Path) -> None:
    """Show the index's link if there is such a report. Either may be made without the other."""
    shown, hidden, page = '<p id="joint">', '<p id="joint" hidden>', index.read_text("utf-8")
    old, new = (hidden, shown) if (index.parent / "joint/report.html").exists() else (shown, hidden)
    if old in page:
        index.write_text(page.replace(old, new), "utf-8")
