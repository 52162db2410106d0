"""Where the files of a sample, or of the joint run, are."""

import re
from collections.abc import Iterable

from regionwise.analyses import Pipeline


class Layout:
    def __init__(self, modality: str, sample: str | None = "{sample}") -> None:
        """Without a sample, it is the joint run's."""
        self.pipeline = Pipeline(modality, "sample" if sample else "joint")
        self.folder = f"results/samples/{sample}" if sample else "results/joint"
        self._figures = f"{self.folder}/figures" if sample else self.folder
        self.logs = self.folder.replace("results", "results/logs", 1)
        self.work = f"results/work/{sample}/" if sample else "results/work/joint."
        self.prepared, self.summary = f"{self.work}prepared.h5ad", f"{self.work}summary.json"
        self.page = f"{self.folder}/report.html"
        self.editable = self.tables("regions") if sample else []  # later stages follow the user's edits to it
        self.exports = [f"{self.folder}/{name}" for name in self.pipeline.exports]

    def tables(self, *names: str) -> list[str]:
        return [f"{self.folder}/{name}.tsv" for name in names]

    def figures(self, kind: str) -> dict[str, str]:
        return {name: f"{self._figures}/{name}.{kind}" for name in self.pipeline.figures}

    @property
    def results(self) -> list[str]:
        """All that people open."""
        own_rules = (name for row in self.pipeline.shown.values() if not row.run for name in row.tables)
        figures = (file for kind in ("png", "pdf") for file in self.figures(kind).values())
        return [*self.tables(*own_rules, *self.pipeline.tables), *figures, *self.exports, self.page]


def one_of(names: Iterable[str]) -> str:
    """A wildcard's constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"
