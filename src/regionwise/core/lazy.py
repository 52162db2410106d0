"""Public names that load on first use, and that type checkers see, as in Scientific Python's SPEC 1.

The library lazy_loader does this, but a host that has only Snakemake lacks it.
"""

import ast
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any


def attach(init: str) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """A package's `__getattr__`, `__dir__` and `__all__`, from the imports of the stub beside its `__init__.py`."""
    imports = [node for node in ast.parse(Path(f"{init}i").read_bytes()).body if isinstance(node, ast.ImportFrom)]
    homes = {alias.name: str(node.module) for node in imports for alias in node.names}

    def get(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {Path(init).parent.name!r} has no attribute {name!r}")
        is_package = "." not in homes[name]
        return import_module(f"{homes[name]}.{name}") if is_package else getattr(import_module(homes[name]), name)

    return get, lambda: list(homes), list(homes)
