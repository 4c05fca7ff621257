"""The report on one machine."""

import json
from collections.abc import Mapping
from typing import Any

from tqdm.auto import tqdm

from starfold import _engine
from starfold._host import Host
from starfold._inputs import list_inputs
from starfold._options import encode_request, parse_options
from starfold._report import Report

PROGRESS_DELAY_SECONDS = 1


def analyze(
    inputs: Any,
    *,
    progress: bool = True,
    storage_options: Mapping[str, Any] | None = None,
    **options: Any,
) -> Report:
    """Returns the report on review files.

    Args:
        inputs: A path, glob, fsspec URL, pandas frame or Arrow table, or a list of those.
        progress: Whether a job of over a second shows the records read in its current pass.
        storage_options: Passed to the fsspec file system.
        **options: Those of the npm package's `analyze`, in snake_case or camelCase.
    """
    listing = list_inputs(inputs, storage_options)
    report_options, settings = parse_options(options, listing)
    with tqdm(
        unit=" records", delay=PROGRESS_DELAY_SECONDS, leave=False, disable=not progress
    ) as bar:
        host = Host(
            settings,
            listing.files,
            skipped_names=listing.skipped_names,
            report_progress=lambda record_count: bar.update(record_count - bar.n),
        )
        answers = _engine.run_request(host, encode_request({"report": report_options}))
    return Report(json.loads(answers)[0]["report"])
