"""Converts Arrow data to JSON Lines, which the engine reads without inferring types."""

import json
import math
from collections.abc import Iterable, Iterator
from datetime import date, time
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.parquet

ROWS_PER_CHUNK = 4096


def encode_table(table: Any) -> Iterator[bytes]:
    """Encodes a pandas frame, or any table with Arrow's C stream interface."""
    return _encode_batches(pa.table(table).to_batches(ROWS_PER_CHUNK))


def encode_parquet(file: Any) -> Iterator[bytes]:
    return _encode_batches(pyarrow.parquet.ParquetFile(file).iter_batches(ROWS_PER_CHUNK))


def _encode_batches(batches: Iterable[Any]) -> Iterator[bytes]:
    for batch in batches:
        # pandas stores an unnamed index under this prefix. It is not a field of the records.
        names = [name for name in batch.schema.names if not name.startswith("__index_level_")]
        records = map(_to_json_value, batch.select(names).to_pylist())
        yield "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records).encode()


def _to_json_value(value: object) -> object:
    match value:
        case str() | int() | None:
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case dict():
            return {key: _to_json_value(item) for key, item in value.items()}
        case list() | tuple():
            return [_to_json_value(item) for item in value]
        case date() | time():
            return value.isoformat()
        case bytes():
            return value.decode(errors="replace")
        case _:
            return str(value)
