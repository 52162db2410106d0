"""A fingerprint of the code that a rule runs. As a rule's parameter, it reruns that rule when the code changes."""

import ast
import hashlib
from functools import cache
from pathlib import Path

from regionwise.project.bundle import PACKAGE, ROOT


@cache
def code_hash(script: str, *modules: str, files: tuple[str, ...] = ()) -> str:
    """Hash `scripts/<script>`, the named modules, and all of the library that they import.

    `files` are further files of the workflow, whose times would change with every install.
    """
    start = ROOT / "scripts" / script
    reached, waiting = {start, *(ROOT / name for name in files)}, [start]
    for module in modules:
        waiting += _files(module)
    while waiting:
        file = waiting.pop()
        reached.add(file)
        waiting += [found for found in _imported(file) if found not in reached]
    reached |= {template for file in reached if file.name == "pages.py" for template in file.parent.glob("templates/*")}
    digests = sorted(hashlib.sha256(file.read_bytes()).digest() for file in reached)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


@cache
def _imported(file: Path) -> list[Path]:
    if file.suffix != ".py":
        return []
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [found for name in names for found in _files(name)]


def _files(module: str) -> list[Path]:
    package, *parts = module.split(".")
    path = PACKAGE.joinpath(*parts)
    if package != PACKAGE.name or not parts:
        return []
    return [file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()]
