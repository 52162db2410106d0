"""The workflow's settings: defaults, the user's changes, and one line for a mistake."""

from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import yaml
from jsonschema.exceptions import best_match
from snakemake.exceptions import WorkflowError
from snakemake.utils import update_config, validate

from regionwise.core.errors import InputError
from regionwise.core.home import ROOT

SCHEMAS = ROOT / "workflow/schemas"


def read_yaml(path: Path) -> dict[str, Any]:
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def load_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """The defaults are merged here, since Snakemake skips `configfile:` in a workflow that is used as a module."""
    settings, schema = read_yaml(ROOT / "config/config.yaml"), SCHEMAS / "config.schema.yaml"
    update_config(settings, _typed(given, read_yaml(schema), ""))
    try:
        validate(settings, str(schema), set_default=False)
    except WorkflowError as failure:
        error = best_match([failure.__context__])
        raise InputError(f"setting {'.'.join(map(str, error.absolute_path))}: {error.message}") from None
    return settings


def _typed(value: Any, schema: dict[str, Any], name: str) -> Any:
    """Refuse unknown keys and methods, and read numbers from text: `--config` passes every nested value as text."""
    types = schema.get("type", ())
    if tables := schema.get("x-tables"):
        names = [*schema.get("x-also", ()), *(key for table in tables for key in resolve_name(f"regionwise.{table}"))]
        if (value := None if value in ("null", "None") else value) not in names:
            raise InputError(f"setting {name[:-1]}: {value!r} is not one of {names}")
    if isinstance(value, Mapping | None) and "object" in types:  # a heading may have nothing under it
        value = value or {}
        known, other = schema.get("properties", {}), schema.get("additionalProperties")
        for key in value:
            _typed(key, schema.get("propertyNames", {}), name)
            if key not in known and other is False:
                hint = "".join(f"; did you mean {match!r}?" for match in get_close_matches(str(key), known, 1))
                raise InputError(f"unknown setting '{name}{key}'{hint}")
        return {key: _typed(item, known.get(key, other or {}), f"{name}{key}.") for key, item in value.items()}
    if "array" in types and value is not None:
        items = value if isinstance(value, list) else [value]
        return [_typed(item, schema.get("items", {}), name) for item in items]
    if isinstance(value, float) and types == "string":  # an m/z value, written without quotes
        return str(value)
    if value in ("null", "None") and "null" in types:
        return None
    if isinstance(value, str) and any(kind in types for kind in ("number", "integer", "boolean")):
        with suppress(KeyError, ValueError):
            value = {"true": True, "false": False}[value.lower()] if "boolean" in types else float(value)
    return int(value) if isinstance(value, float) and value.is_integer() and "integer" in types else value
