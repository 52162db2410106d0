"""Ways to recognise a format and to open its files. Standard library only, so that Snakemake can track them."""

import gzip
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from regionwise.core.errors import InputError

ANALYZE_SUFFIXES = (".hdr", ".img", ".t2m")


def ending(path: Path) -> str:
    """The suffix in lower case, under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The file or, if it is gzipped, a temporary copy that is not. HDF5 and Parquet are not read from end to end."""
    if path.suffix.lower() != ".gz":
        yield path
        return
    with TemporaryDirectory() as folder:
        try:
            with gzip.open(path) as packed, (copy := Path(folder, path.stem)).open("wb") as file:
                shutil.copyfileobj(packed, file)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"cannot unpack {path}: {error}") from None
        yield copy


def with_suffix(*suffixes: str) -> Callable[[Path], bool]:
    return lambda path: ending(path) in suffixes and not path.is_dir()


def companion(path: Path, suffix: str) -> Path:
    """The file of the same name with another suffix, in any letter case."""
    if path.suffix.lower() == ".gz":
        raise InputError(f"{path} is gzipped; unpack it, and the files that belong beside it")
    for other in sorted(path.parent.iterdir()):
        if other.stem == path.stem and other.suffix.lower() == suffix:
            return other
    raise InputError(f"{path.with_suffix(suffix)} is missing; it belongs beside {path.name}")


def companions(*suffixes: str) -> Callable[[Path], list[Path]]:
    return lambda path: [companion(path, suffix) for suffix in suffixes]
