"""The inputs and parameters of the jobs that write the manual's tables. It needs only what Snakemake brings."""

from regionwise.runner.project import Project
from regionwise.studies.benchmarks.plan import named_samples
from regionwise.studies.manual import TABLES


def samples(project: Project, table: str) -> dict[str, dict[str, str]]:
    """Each sample's `title` and `study`, which are its name unless the sheet has such columns."""
    setting = TABLES[table].samples
    names = named_samples(
        project, project.settings["benchmarks"][setting] if setting else list(project.samples), setting
    )
    if not names:
        project.stop(f"the table {table!r} needs samples in the setting benchmarks.{setting}")
    return {name: {key: project.samples[name].cells.get(key, name) for key in ("title", "study")} for name in names}


def inputs(project: Project, table: str) -> list[str]:
    files = (pattern.format(sample=name) for pattern in TABLES[table].inputs for name in samples(project, table))
    return list(dict.fromkeys(files))
