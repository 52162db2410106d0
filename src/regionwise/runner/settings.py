"""The workflow's settings: defaults, the user's changes, and one line for a mistake."""

from collections.abc import Mapping
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from regionwise.errors import InputError
from regionwise.home import ROOT


def load_schema(name: str) -> dict[str, Any]:
    return _with_methods(yaml.safe_load((ROOT / f"workflow/schemas/{name}.schema.yaml").read_text(encoding="utf-8")))


def _with_methods(schema: Any) -> Any:
    """Turn `x-tables: [regions.METHODS]` into the names in that table, so that a new method needs no edit here."""
    if not isinstance(schema, dict):
        return schema
    filled = {key: _with_methods(value) for key, value in schema.items()}
    for table in filled.pop("x-tables", ()):
        package, _, attribute = table.rpartition(".")
        filled["enum"] = [
            *filled.get("enum", ()),
            *getattr(import_module(f"regionwise.{package}"), attribute),
        ]
    return filled


def load_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    schema = load_schema("config")
    defaults = yaml.safe_load((ROOT / "config/config.yaml").read_text(encoding="utf-8"))
    settings = _typed(_merged(defaults, given), schema, "")
    if error := best_match(Draft202012Validator(schema).iter_errors(settings)):
        raise InputError(f"setting {'.'.join(map(str, error.absolute_path))}: {error.message}")
    return settings


def _merged(defaults: Any, given: Any) -> Any:
    if isinstance(defaults, dict) and isinstance(given, Mapping):
        return defaults | {key: _merged(defaults.get(key), value) for key, value in given.items()}
    return defaults if given is None and isinstance(defaults, dict) else given


def _typed(value: Any, schema: dict[str, Any], name: str) -> Any:
    """Refuse unknown keys, and read numbers from text: `--config` passes every nested value as text."""
    types = schema.get("type", ())
    if isinstance(value, Mapping) and "object" in types:
        known, other = schema.get("properties", {}), schema.get("additionalProperties")
        for key in value:
            if key not in known and other is False:
                hint = "".join(f"; did you mean {match!r}?" for match in get_close_matches(str(key), known, 1))
                raise InputError(f"unknown setting '{name}{key}'{hint}")
        return {key: _typed(item, known.get(key, other or {}), f"{name}{key}.") for key, item in value.items()}
    if "array" in types and value is not None:
        items = value if isinstance(value, list) else [value]
        return [_typed(item, schema.get("items", {}), name) for item in items]
    if isinstance(value, float) and types == "string":  # an m/z value, written without quotes
        return str(value)
    if isinstance(value, str) and value in ("null", "None") and "null" in types:
        return None
    if isinstance(value, str) and "boolean" in types:
        return {"true": True, "false": False}.get(value.lower(), value)
    if isinstance(value, str | float) and ("number" in types or "integer" in types):
        try:
            number = float(value)
        except ValueError:
            return value
        return int(number) if number.is_integer() and "integer" in types else number
    return value
