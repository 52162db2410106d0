"""The entries of the method tables. Standard library only, since the Snakefile reads the tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from regionwise.core.errors import InputError


@dataclass(frozen=True)
class Method:
    """A function named by `module:function`, its name in figures, and its description in a Methods paragraph."""

    path: str
    label: str
    about: str = ""

    def load(self) -> Callable[..., Any]:
        return resolve_name(self.path)


@dataclass(frozen=True, kw_only=True)
class RegionMethod(Method):
    spectra_space: str = "mnf"  # its reduction for spectra, as in its paper; "as counts" for the one that counts get


@dataclass(frozen=True, kw_only=True)
class Denoiser(Method):
    own_regions: str | None = None  # the method by which it finds regions, when it is given none
    threads: int = 1  # the most that it gains from


def lookup(table: Mapping[str, Method], name: str) -> Callable[..., Any]:
    if name not in table:
        raise InputError(f"unknown method {name!r}; choose from {', '.join(table)}")
    return table[name].load()
