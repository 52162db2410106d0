"""The `regionwise` command. It imports only the standard library until it has work to do."""

import argparse
import os
import sys
from itertools import pairwise
from pathlib import Path

from regionwise.errors import InputError
from regionwise.home import ROOT
from regionwise.runner import terminal
from regionwise.runner.paths import CONFIG_NAME
from regionwise.version import __version__

_CONFIG_OPTIONS = ("--configfile", "--configfiles")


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
        command = snakemake_command(arguments[1:])
        if {"--verbose", "-n", "--dry-run", "--dryrun"} & set(command):
            os.execv(command[0], command)
        sys.exit(terminal.run(command, working_folder(command)))
    options = parser.parse_args(arguments)
    from regionwise.runner.scaffold import write_project

    try:
        print(write_project(options.paths, options.directory))
    except (InputError, OSError) as error:
        sys.exit(f"regionwise: {error}")


def snakemake_command(arguments: list[str]) -> list[str]:
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    rest, config_files, folder, option = [], [], working_folder(words), ""
    for word in words:
        is_option = word.startswith("-")
        option = word if is_option else option
        if option in _CONFIG_OPTIONS:
            config_files += [] if is_option else [_bundled(word, "config", ".yaml")]
            continue
        rest.append(_bundled(word, "profiles") if option == "--profile" and not is_option else word)
        if not is_option:
            option = ""
    if (folder / CONFIG_NAME).is_file():
        config_files.insert(0, str((folder / CONFIG_NAME).absolute()))
    has_cores = any(word in ("--cores", "--jobs", "--profile") or word[:2] in ("-c", "-j") for word in rest)
    # Ours go first and end in a single value, so that they swallow none of the user's targets.
    ours = [*(["--configfile", *config_files] if config_files else []), *([] if has_cores else ["--cores", "all"])]
    return [sys.executable, "-m", "snakemake", *ours, "--snakefile", str(ROOT / "Snakefile"), *rest]


def working_folder(words: list[str]) -> Path:
    return next((Path(word) for option, word in pairwise(words) if option in ("-d", "--directory")), Path())


def _bundled(name: str, folder: str, suffix: str = "") -> str:
    """The user's own file of that name, or else the workflow's."""
    candidates = (Path(name), ROOT / name, ROOT / folder / name, ROOT / folder / f"{name}{suffix}")
    return str(next((path for path in candidates if path.exists()), name))
