"""The `regionwise` command. It imports only the standard library until it has work to do."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from regionwise.core.errors import InputError
from regionwise.core.home import ROOT
from regionwise.runner.paths import CONFIG_NAME
from regionwise.version import __version__


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(
        prog="regionwise", description="Tissue regions and denoised signal for spatial omics."
    )
    parser.add_argument("--version", action="version", version=f"regionwise {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "run",
        help="run the workflow in this folder",
        usage="regionwise run [TARGET ...] [SNAKEMAKE OPTIONS]",
        description=f"Run the workflow with any of Snakemake's options (see `snakemake --help`). {CONFIG_NAME} in the "
        "working folder is read first; with no sample sheet, the demo runs. --configfile and --profile also find "
        "the workflow's own, such as mist.yaml and slurm. --verbose shows all of Snakemake's output.",
        epilog="Example: regionwise run --cores 8 --config samples=my_samples.tsv",
    )
    init = commands.add_parser("init", help=f"write {CONFIG_NAME} and samples.tsv to edit")
    init.add_argument("paths", nargs="*", type=Path, help="Space Ranger folders, .h5ad or .imzML files, or tables")
    init.add_argument("--directory", type=Path, default=Path(), help="where to write them (default: here)")

    if arguments[:1] == ["run"] and not {"-h", "--help"} & set(arguments):
        if sys.platform == "win32":
            sys.exit("regionwise: the workflow needs Linux or macOS; on Windows, install it under WSL (wsl --install)")
        try:
            tempfile.gettempdir()
        except OSError:  # Snakemake would end with a traceback
            sys.exit("regionwise: no temporary file can be written; the disk may be full")
        os.execv(sys.executable, snakemake_command(arguments[1:]))
    options = parser.parse_args(arguments)
    from regionwise.runner.scaffold import write_project

    try:
        print(write_project(options.paths, options.directory))
    except (InputError, OSError) as error:
        sys.exit(f"regionwise: {error}")


def snakemake_command(arguments: list[str]) -> list[str]:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
    parser.add_argument("--profile", action="append", default=[])
    parser.add_argument("--directory", "-d", type=Path, default=Path())
    given, rest = parser.parse_known_args(arguments)
    own = [str(path.absolute()) for path in given.directory.glob(CONFIG_NAME)]
    files = own + [_bundled(name, "config", ".yaml") for name in given.configfile]
    ours = [
        *(["--configfile", *files] if files else []),
        *(f"--profile={_bundled(name, 'profiles')}" for name in given.profile),
    ]
    if not given.profile and not any(word.startswith(("--cores", "--jobs", "-c", "-j")) for word in rest):
        ours.append("--cores=all")
    if not {"--verbose", "-n", "--dry-run", "--dryrun", "--logger"} & set(rest):
        ours.append("--logger=regionwise")
    # Ours go first and end in a single value, so that they swallow none of the user's targets.
    return [
        sys.executable,
        "-m",
        "snakemake",
        *ours,
        f"--directory={given.directory}",
        f"--snakefile={ROOT / 'Snakefile'}",
        *rest,
    ]


def _bundled(name: str, folder: str, suffix: str = "") -> str:
    """The user's own file of that name, or else the workflow's."""
    candidates = (Path(name), ROOT / name, ROOT / folder / name, ROOT / folder / f"{name}{suffix}")
    return str(next((path for path in candidates if path.exists()), name))
