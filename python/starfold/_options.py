"""Converts keyword arguments to the engine's request and settings."""

import json
import os
import re
import time
from collections.abc import Mapping
from typing import Any

from starfold import _engine
from starfold._errors import StarfoldError
from starfold._host import EngineSettings
from starfold._inputs import Listing

DEFAULT_MEMORY_BUDGET = 2 << 30
REPORT_KEYS = ("include", "themes", "phrases", "textRules", "language", "stopwords", "phrasesIn")


def parse_options(
    options: Mapping[str, Any], listing: Listing
) -> tuple[dict[str, Any], EngineSettings]:
    """Returns the report options and the settings. The engine validates both."""
    remaining = {_to_camel_case(key): value for key, value in options.items() if value is not None}
    recipe = _parse_recipe(remaining.pop("recipe", {"version": 1}))
    report = {key: remaining.pop(key) for key in REPORT_KEYS if key in remaining}
    threads = _pop_positive_integer(remaining, "threads", os.cpu_count() or 1)
    memory_budget = _pop_positive_integer(remaining, "memoryBudget", DEFAULT_MEMORY_BUDGET)
    # The default report reads its input once, so caching would only cost time and memory.
    cache = bool(report.get("include") or report.get("themes") or recipe.keys() - {"version"})
    read_options = {"cache": cache, **recipe.get("read", {}), **remaining}
    return (
        {**report, "recipe": recipe, "now": 1000 * time.time()},
        EngineSettings(read_options, threads, memory_budget, listing.has_several_files),
    )


def encode_request(*queries: Mapping[str, Any]) -> str:
    try:
        return json.dumps({"plan": {"dataset": 0}, "queries": queries})
    except TypeError as error:
        raise StarfoldError("invalid-argument", f"An option is invalid: {error}.") from error


def _to_camel_case(key: str) -> str:
    return re.sub(r"_(\w)", lambda match: match[1].upper(), key)


def _parse_recipe(recipe: object) -> dict[str, Any]:
    try:
        text = recipe if isinstance(recipe, str) else json.dumps(recipe)
        _engine.validate_recipe(text)
    except (StarfoldError, TypeError) as error:
        raise StarfoldError("invalid-recipe", f"The recipe is invalid: {error}") from error
    return dict(json.loads(text))


def _pop_positive_integer(options: dict[str, Any], key: str, default: int) -> int:
    value = options.pop(key, default)
    if not isinstance(value, int) or value < 1:
        raise StarfoldError("invalid-argument", f"{key} must be a positive integer, not {value!r}.")
    return value
