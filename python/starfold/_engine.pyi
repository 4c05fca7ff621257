"""The Rust engine. Requests and answers are JSON; the `bytes` values are opaque."""

from collections.abc import Callable

from starfold._host import Host

def run_request(host: Host, request: str) -> str:
    """Returns the answers to `request` on the files of `host`."""

def validate_recipe(recipe: str) -> None:
    """Raises if `recipe` is invalid."""

def validate_request(host: Host, request: str) -> None:
    """Raises if `request` or the read options of `host` are invalid. Reads nothing."""

def run_request_on_cluster(
    host: Host,
    request: str,
    file_indexes: list[bytes],
    is_seekable: list[bool],
    split_count: int,
    run_pass: Callable[[bytes, list[tuple[int, bytes]]], bytes],
) -> tuple[str, list[tuple[int, bytes]]]:
    """Returns the answers, and the final splits, each with the ordinal of its file.

    `run_pass` takes a pass and the splits, and returns the merged output of `map_split` on them.
    """

def index_file(host: Host) -> bytes:
    """Returns the schema and the record boundaries of the one file of `host`."""

def map_split(host: Host, encoded_pass: bytes, split: bytes, /) -> bytes:
    """Returns the output of a pass over one split."""

def merge_outputs(encoded_pass: bytes, outputs: list[bytes], /) -> bytes:
    """Merges the outputs of consecutive splits."""

def read_split(host: Host, split: bytes) -> str:
    """Returns the records of `split` as JSON Lines."""
