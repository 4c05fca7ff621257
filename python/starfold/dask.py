"""Starfold on Dask. Tasks run on the current client, or else on Dask's local scheduler."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from starfold._cluster import Split, run_queries
from starfold._errors import StarfoldError
from starfold._inputs import list_inputs
from starfold._options import parse_options
from starfold._report import Report

if TYPE_CHECKING:
    import dask.bag
    import dask.dataframe
    import pandas as pd

__all__ = ["analyze", "read_bag", "read_dataframe"]

DISTRIBUTED_ANALYSES = ("timeline", "ranking", "topics")


def analyze(
    inputs: Any,
    *,
    npartitions: int | None = None,
    storage_options: Mapping[str, Any] | None = None,
    **options: Any,
) -> Report:
    """Returns the same report as `starfold.analyze`, computed by Dask tasks.

    Args:
        inputs: A path, glob or fsspec URL that every worker can read, or a list of those.
        npartitions: About how many splits to read; by default one for each 64 MB.
        storage_options: Passed to the fsspec file system.
        **options: Those of `starfold.analyze`.
    """
    listing = list_inputs(inputs, storage_options)
    report, settings = parse_options(options, listing)
    themes = ["themes"] if report.get("themes") or report["recipe"].get("themes") else []
    for name in [*report.get("include", []), *themes]:
        if name not in DISTRIBUTED_ANALYSES:
            supported = ", ".join(DISTRIBUTED_ANALYSES)
            message = f'"{name}" cannot run on Dask. The analyses that can are: {supported}.'
            raise StarfoldError("invalid-argument", message)
    answers, _ = run_queries([{"report": report}], listing, settings, npartitions)
    return Report(answers[0]["report"])


def read_bag(
    inputs: Any,
    *,
    npartitions: int | None = None,
    storage_options: Mapping[str, Any] | None = None,
    **options: Any,
) -> "dask.bag.Bag":
    """Returns a Bag of the parsed records. Takes the arguments of `analyze` that concern reading."""
    import dask.bag

    listing = list_inputs(inputs, storage_options)
    _, splits = run_queries([], listing, parse_options(options, listing)[1], npartitions)
    return dask.bag.from_delayed([dask.delayed(Split.read_records)(split) for split in splits])


def read_dataframe(
    inputs: Any,
    *,
    npartitions: int | None = None,
    storage_options: Mapping[str, Any] | None = None,
    **options: Any,
) -> "dask.dataframe.DataFrame":
    """Like `read_bag`, with a column for each field of any record, typed by all its values."""
    import dask.dataframe

    listing = list_inputs(inputs, storage_options)
    settings = parse_options(options, listing)[1]
    answers, splits = run_queries([{"schema": None}], listing, settings, npartitions)
    fields = answers[0]["schema"]["fields"]
    if not fields:
        message = "The records have no named fields, so they have no columns. Use read_bag."
        raise StarfoldError("wrong-type", message)
    dtypes = {field["name"]: _select_dtype(field["types"]) for field in fields}
    # Dask would otherwise turn lists and objects into strings.
    with dask.config.set({"dataframe.convert-string": False}):
        return dask.dataframe.from_map(
            _read_frame, splits, args=[dtypes], meta=_to_frame([], dtypes)
        )


def _select_dtype(type_counts: Mapping[str, int]) -> str:
    types = {name for name, count in type_counts.items() if count and name != "null"}
    dtypes = {
        "string": {"string"},
        "boolean": {"boolean"},
        "Int64": {"integer"},
        "float64": {"integer", "float"},
    }
    return next((dtype for dtype, allowed in dtypes.items() if types <= allowed), "object")


def _read_frame(split: Split, dtypes: Mapping[str, str]) -> "pd.DataFrame":
    return _to_frame(split.read_records(), dtypes)


def _to_frame(records: list[dict[str, Any]], dtypes: Mapping[str, str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(
        {
            name: pd.Series([record.get(name) for record in records], dtype=dtype)
            for name, dtype in dtypes.items()
        }
    )
