"""Fetch a registered file, from a mirror folder or its address, whole and checked or not at all."""

import hashlib
import shutil
import tempfile
from pathlib import Path

import pooch

from regionwise.core.errors import InputError


def matches(path: Path, checksum: str) -> bool:
    """`checksum` is `sha256:...`, `sha1:...`, `git:` and a blob id, or empty where none is known."""
    algorithm, _, expected = checksum.partition(":")
    if not expected:
        return True
    prefix = f"blob {path.stat().st_size}\0".encode() if algorithm == "git" else b""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm.replace("git", "sha1"), prefix))
    return digest.hexdigest() == expected


def fetch(name: str, url: str, checksum: str, target: Path, mirror: Path | None = None, retries: int = 2) -> None:
    """The mirror holds files under their `name`, which is `<dataset>/<file>`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    by_hand = f"put the file at {mirror or '<folder>'}/{name}" + ("" if mirror else " and set data_mirror=<folder>")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
        partial = Path(scratch, "file")
        if mirror and (mirror / name).is_file():
            shutil.copyfile(mirror / name, partial)
            if not matches(partial, checksum):
                raise InputError(f"{mirror / name} fails its checksum; replace it with {url or 'a whole copy'}")
        elif not url:
            raise InputError(f"{name} has no download address (see resources/downloads.tsv); {by_hand}")
        else:
            known = checksum if checksum.startswith("sha") else None
            source = pooch.create(scratch, "", registry={"file": known}, urls={"file": url}, retry_if_failed=retries)
            try:
                source.fetch("file", downloader=pooch.HTTPDownloader(timeout=60))
                if not matches(partial, checksum):
                    raise ValueError(f"the download is not {checksum}")
            except (OSError, ValueError) as error:  # requests' errors are OSErrors; a wrong hash is a ValueError
                cause = type(error).__name__ if isinstance(error, OSError) else "wrong checksum"
                raise InputError(f"cannot download {url} ({cause}); to supply it by hand, {by_hand}") from error
        partial.replace(target)
