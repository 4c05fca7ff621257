"""Runs the engine's passes as Dask graphs."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import dask

from starfold import _engine
from starfold._errors import StarfoldError
from starfold._host import EngineSettings, Host
from starfold._inputs import InputFile, Listing, StoredFile
from starfold._options import encode_request

DEFAULT_SPLIT_BYTES = 64 << 20
MERGE_FAN_IN = 8


@dataclass(frozen=True)
class Split:
    """Consecutive records of one file."""

    settings: EngineSettings
    file: InputFile
    ordinal: int
    encoded: bytes

    def map(self, encoded_pass: bytes) -> bytes:
        return _engine.map_split(self._create_host(), encoded_pass, self.encoded)

    def read_records(self) -> list[Any]:
        lines = _engine.read_split(self._create_host(), self.encoded)
        # `splitlines` would also split at separators that JSON allows inside strings.
        return [json.loads(line) for line in lines.split("\n")[:-1]]

    def _create_host(self) -> Host:
        return Host(self.settings, [self.file], self.ordinal)


def run_queries(
    queries: Sequence[Mapping[str, Any]],
    listing: Listing,
    settings: EngineSettings,
    npartitions: int | None,
) -> tuple[list[Any], list[Split]]:
    """Returns the answers to `queries`, and the splits under the schema that they have refined."""
    files, request = listing.files, encode_request(*queries)
    if npartitions is not None and npartitions < 1:
        raise StarfoldError("invalid-argument", f"npartitions must be positive, not {npartitions}.")
    settings = replace(settings, read_options={**settings.read_options, "cache": False})
    _engine.validate_request(Host(settings, []), request)
    # Dask supplies the parallelism, unless there is only one task.
    task_settings = replace(settings, threads=1)
    index_settings = task_settings if len(files) > 1 else settings

    def to_splits(encoded_splits: list[tuple[int, bytes]]) -> list[Split]:
        return [Split(task_settings, files[index], index, data) for index, data in encoded_splits]

    index_tasks = [
        dask.delayed(_index_file)(index_settings, file, () if index else listing.skipped_names)
        for index, file in enumerate(files)
    ]
    answers, splits = _engine.run_request_on_cluster(
        Host(task_settings, []),
        request,
        list(dask.compute(*index_tasks)),
        [file.is_seekable for file in files],
        npartitions or _count_default_splits(files),
        lambda encoded_pass, splits: _run_pass(encoded_pass, to_splits(splits)),
    )
    return json.loads(answers), to_splits(splits)


def _index_file(settings: EngineSettings, file: InputFile, skipped_names: Sequence[str]) -> bytes:
    return _engine.index_file(Host(settings, [file], skipped_names=skipped_names))


def _count_default_splits(files: Sequence[InputFile]) -> int:
    sizes = (
        file.file_system.size(file.path)
        for file in files
        if isinstance(file, StoredFile) and file.is_seekable
    )
    return 1 + sum(size or 0 for size in sizes) // DEFAULT_SPLIT_BYTES


def _run_pass(encoded_pass: bytes, splits: list[Split]) -> bytes:
    # As a task of its own, the pass is sent to each worker once.
    shared_pass = dask.delayed(encoded_pass)
    outputs = [dask.delayed(_map_split)(split, shared_pass) for split in splits]
    while len(outputs) != 1:
        outputs = [
            dask.delayed(_merge_outputs)(shared_pass, outputs[start : start + MERGE_FAN_IN])
            for start in range(0, len(outputs) or 1, MERGE_FAN_IN)
        ]
    return bytes(outputs[0].compute())


def _map_split(split: Split, encoded_pass: bytes) -> bytes:
    return split.map(encoded_pass)


def _merge_outputs(encoded_pass: bytes, outputs: list[bytes]) -> bytes:
    return _engine.merge_outputs(encoded_pass, outputs)
