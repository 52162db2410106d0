"""Which files of a folder are one sample's. Standard library only, so that Snakemake can track them.

Archives and instruments add text before and after a file's usual name, and gzip it. GEO also puts all the samples of a
study in one folder. What is left of a name without the platform's own words is the file's tag, and tells its sample.
"""

import os
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from regionwise.core.errors import InputError, examples

Tag = tuple[str, ...]

# The files and folders that hold counts. Of one sample's, the first is read.
_COUNTS = (
    "cell_feature_matrix.h5",
    "cell_feature_matrix",
    "cell_by_gene.csv",
    "exprMat_file.csv",
    *(f"filtered_feature_bc_matrix{ending}" for ending in (".h5", "", ".mtx")),
    *(f"raw_feature_bc_matrix{ending}" for ending in (".h5", "")),
    *(f"{kind}_feature_cell_matrix{ending}" for kind in ("filtered", "raw") for ending in (".h5", "")),
    *("filtered.mtx", ".mtx"),
    *("tissue.gef", "tissue.gem", "adjusted.cellbin.gef", "cellbin.gef", ".gef", ".gem"),
)
_OWN_NAMES = re.compile(
    r"(filtered_|raw_)?feature_(bc|cell)_matrix|cell_feature_matrix|cell_by_gene|cell_metadata|cell_segmentations"
    r"|(exprmat|metadata)_file|tissue_positions(_list)?|scalefactors(_json)?|tissue_(hi|low)res_image"
    r"|micron_to_mosaic_pixel_transform|experiment(?=.*\.xenium)|(\.(h5|mtx|[ct]sv|txt|parquet|(geo)?json|png|xenium"
    r"|ge[fm]|tar|zip|gz))+$",
    re.IGNORECASE,
)
_OWN_WORDS = re.compile(
    "|matrix|barcodes|features|genes|cells|manifest|spatial|images|filtered|raw|tissue|adjusted|cellbin|protein"
)


@dataclass(frozen=True)
class SampleFiles:
    counts: Path
    others: frozenset[Tag]  # of the folder's other samples

    @property
    def folder(self) -> Path:
        return self.counts.parent

    def find(self, *names: str, inside: str | None = None) -> Path | None:
        """This sample's file of the first of these names, in its folder or in the subfolder named `inside`."""
        inner = named(self.folder, inside) if inside else []
        for name in names:
            paths = (path for folder in (*inner, self.folder) for path in named(folder, name))
            tags = {path: self._tag(path) for path in paths}
            found = [path for path, tag in tags.items() if tag == tag_of(self.counts.name)]
            found = found or [path for path, tag in tags.items() if self._is_only_match(tag)]
            if len({tags[path] for path in found}) > 1:
                raise InputError(
                    f"{examples(path.name for path in found)} could each belong to {self.counts}; "
                    "give each sample its own folder"
                )
            if found:
                return found[0]
        return None

    def require(self, *names: str) -> Path:
        if found := self.find(*names):
            return found
        of_others = any(named(self.folder, name) for name in names)
        raise InputError(f"{self.folder} has no {names[0]}" + (f" for {self.counts.name}" if of_others else ""))

    def _tag(self, path: Path) -> Tag:
        return tag_of(path.name) or (() if path.parent == self.folder else tag_of(path.parent.name))

    def _is_only_match(self, tag: Tag) -> bool:
        return _agree(tag, tag_of(self.counts.name)) and not any(_agree(tag, other) for other in self.others)


def sample_at(path: Path) -> SampleFiles | None:
    """The sample whose counts these are, or a folder's only sample."""
    if holds_counts(path):
        return SampleFiles(path, frozenset(_samples(path.parent)) - {tag_of(path.name)})
    if not path.is_dir():  # of a matrix under a name of its own, only files that share that name are its
        return SampleFiles(path, frozenset({()}))
    if len(found := counts_in(path)) > 1:
        raise InputError(
            f"{path} holds {len(found)} samples; name one by its counts ({examples(file.name for file in found)}), "
            "or let regionwise init write a row for each"
        )
    return sample_at(found[0]) if found else None


def counts_in(folder: Path) -> list[Path]:
    """Each sample's counts. Beside a file of the usual name, others are taken for the user's own copies."""
    samples = _samples(folder)
    return [samples[()]] if () in samples else sorted(samples.values())


def holds_counts(path: Path) -> bool:
    return any(is_named(path, name) for name in _COUNTS) and _has_matrix(path)


def _has_matrix(path: Path) -> bool:
    """A folder may have a matrix's name and hold something else."""
    return path.is_file() or bool(named(path, ".mtx"))


def _samples(folder: Path) -> dict[Tag, Path]:
    samples: dict[Tag, Path] = {}
    for name in _COUNTS:
        found = {tag_of(path.name): path for path in reversed(named(folder, name)) if _has_matrix(path)}
        if samples:  # an unpacked archive has lost the tag that the file beside it has
            found.pop((), None)
        samples = found | samples
    return samples


def named(folder: Path, *names: str) -> list[Path]:
    """The plainest names first, and without the hidden twins that macOS leaves in archives."""
    listed = frozenset(os.listdir(folder) if folder.is_dir() else ())  # noqa: PTH208 (a study has thousands of files)
    return [path for name in names for own in _matching(listed, name) if is_named(path := folder / own, name)]


@lru_cache(maxsize=256)
def _matching(listed: frozenset[str], name: str) -> list[str]:
    found = (own for own in listed if not own.startswith(".") and _pattern(name).fullmatch(own))
    return sorted(found, key=lambda own: (len(own), own))


def is_named(path: Path, name: str) -> bool:
    """In any letter case, with any text around the name, and gzipped or not. A name with no ending is a folder's."""
    if not _pattern(name).fullmatch(path.name):
        return False
    return path.is_file() if "." in name else path.is_dir()


@cache
def _pattern(name: str) -> re.Pattern[str]:
    stem, dot, ending = name.rpartition(".") if "." in name else (name, "", "")
    after = "([-_. ].*)?" if stem else ""
    return re.compile(rf".*{re.escape(stem)}{after}{re.escape(dot + ending)}(\.gz)?", re.IGNORECASE)


@cache
def tag_of(name: str) -> Tag:
    return tuple(word.casefold() for word in tag_words(name))


def tag_words(name: str) -> list[str]:
    words = re.split(r"[-_. ]", _OWN_NAMES.sub("_", name))
    return [word for word in words if not _OWN_WORDS.fullmatch(word.casefold())]


def _agree(one: Tag, other: Tag) -> bool:
    return set(one) <= set(other) or set(other) <= set(one)
