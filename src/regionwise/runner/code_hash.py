"""A fingerprint of the code that a rule runs. As a rule's parameter, it reruns that rule when the code changes."""

import ast
import hashlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from regionwise.home import GENE_NAMES, PACKAGE, ROOT


def code(script: str, *modules: str, files: tuple[str, ...] = ()) -> Callable[[Any], str]:
    """`code_hash` as a parameter that is worked out only if the rule is needed."""
    return lambda wildcards: code_hash(script, *modules, files=files)


@cache
def code_hash(script: str, *modules: str, files: tuple[str, ...] = ()) -> str:
    """Hash `scripts/<script>`, the named modules, and all of the library that they import, without the comments.

    `files` are further files of the workflow, whose times would change with every install.
    """
    waiting = [ROOT / "scripts" / script, *(ROOT / name for name in files)]
    waiting += [file for module in modules for file in _files(module)]
    digests: dict[Path, bytes] = {}
    while waiting:
        if (file := waiting.pop()) not in digests:
            digests[file], needed = _scan(file)
            waiting += needed
    return hashlib.sha256(b"".join(sorted(digests.values()))).hexdigest()[:16]


@cache
def _scan(file: Path) -> tuple[bytes, list[Path]]:
    """A file's digest, and the files that it needs."""
    if file.suffix != ".py":
        return hashlib.sha256(file.read_bytes()).digest(), []
    tree, names = ast.parse(file.read_bytes()), []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    needed = [found for name in names for found in _files(name)]
    if file.name == "genes.py":
        needed.append(ROOT / GENE_NAMES)
    if file.name == "pages.py":
        needed += [template for template in file.parent.glob("templates/**/*") if template.is_file()]
    return hashlib.sha256(ast.dump(tree).encode()).digest(), needed


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for part in ("body", "orelse", "handlers", "finalbody"):
        for inner in getattr(node, part, ()):
            yield from _statements(inner)


@cache
def _files(module: str) -> list[Path]:
    package, *parts = module.split(".")
    path = PACKAGE.joinpath(*parts)
    if package != PACKAGE.name or not parts:
        return []
    return [file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()]
