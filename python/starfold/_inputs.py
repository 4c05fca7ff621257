"""Expands paths, globs, URLs and tables to the files that the engine reads."""

import os
import re
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from glob import has_magic
from typing import Any
from urllib.parse import unquote

import fsspec
from fsspec.core import OpenFile
from fsspec.utils import infer_compression

from starfold._archives import Archive, find_archive
from starfold._errors import StarfoldError, translate_read_errors

CHUNK_BYTES = 4 << 20
# Hidden files, and the metadata and documentation that accompany a dataset.
NON_DATA_NAME = re.compile(r"[._].*|(readme|licen[cs]e)(\.\w+)?|.*\.md", re.IGNORECASE)
PARTITION_DIRECTORY = re.compile(r"/([^\W\d][\w %.-]*)=([^/]*)(?=/)")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


@dataclass(frozen=True)
class StoredFile:
    """A file in an fsspec file system or in an `Archive`."""

    name: str
    file_system: Any
    path: str

    @property
    def container(self) -> str | None:
        return "parquet" if self.path.lower().endswith((".parquet", ".pq")) else None

    @property
    def is_seekable(self) -> bool:
        is_encoded = self.container or infer_compression(self.path)
        return not is_encoded and not isinstance(self.file_system, Archive)

    def get_partition_fields(self) -> list[tuple[str, str]]:
        """The columns that a Hive-partitioned dataset stores as `key=value` directories."""
        return [
            (unquote(key), "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value))
            for key, value in PARTITION_DIRECTORY.findall(f"/{self.name}")
        ]

    def read(self, offset: int) -> Generator[bytes, None, None]:
        with (
            translate_read_errors(self.name),
            OpenFile(self.file_system, self.path, compression="infer") as file,
        ):
            if self.container:
                from starfold._tables import encode_parquet

                yield from encode_parquet(file)
                return
            if offset:
                file.seek(offset)
            while chunk := file.read(CHUNK_BYTES):
                yield chunk


@dataclass(frozen=True)
class InMemoryTable:
    """A pandas frame or an Arrow table."""

    table: Any
    name = "table"
    container = "arrow"
    is_seekable = False

    def get_partition_fields(self) -> list[tuple[str, str]]:
        return []

    def read(self, _offset: int) -> Generator[bytes, None, None]:
        # pyarrow takes longer to import than a small report takes to compute.
        from starfold._tables import encode_table

        with translate_read_errors(self.name):
            yield from encode_table(self.table)


InputFile = StoredFile | InMemoryTable


@dataclass(frozen=True)
class Listing:
    files: list[InputFile]
    skipped_names: list[str]

    @property
    def has_several_files(self) -> bool:
        """As in the npm package, also true for an archive with one member."""
        return len(self.files) + len(self.skipped_names) > 1 or any(
            isinstance(file, StoredFile) and isinstance(file.file_system, Archive)
            for file in self.files
        )


def list_inputs(inputs: Any, storage_options: Mapping[str, Any] | None) -> Listing:
    listing = Listing([], [])
    for item in inputs if isinstance(inputs, list | tuple) else [inputs]:
        if isinstance(item, str | os.PathLike):
            url = os.fspath(item)
            with translate_read_errors(_redact(url)):
                for file, relative_path in _expand_url(url, storage_options or {}):
                    _add_file(listing, file, relative_path)
        elif hasattr(item, "__arrow_c_stream__"):
            listing.files.append(InMemoryTable(item))
        else:
            message = f"An input must be a path, a URL or a table, not {type(item).__name__}."
            raise StarfoldError("invalid-argument", message)
    if not listing.files:
        raise StarfoldError("empty-file", "The inputs contain no data files.")
    return listing


def _expand_url(url: str, options: Mapping[str, Any]) -> Iterator[tuple[StoredFile, str]]:
    """Yields each file with its path below the directory that `url` names, if it names one."""
    file_system, path = fsspec.url_to_fs(url, **options)
    name = _redact(url)
    if file_system.isfile(path):
        yield StoredFile(name, file_system, path), ""
    elif has_magic(path):
        matches = [match for match in file_system.glob(path) if file_system.isfile(match)]
        if not matches:
            raise StarfoldError("file-not-found", f"No file matches {name}.")
        yield from ((StoredFile(match, file_system, match), "") for match in sorted(matches))
    elif file_system.isdir(path):
        yield from _list_directory(name, file_system, path)
    else:
        raise FileNotFoundError(path)


def _list_directory(name: str, file_system: Any, root: str) -> Iterator[tuple[StoredFile, str]]:
    for path in sorted(file_system.find(root)):
        relative_path = path.removeprefix(root).lstrip("/")
        yield StoredFile(f"{name.rstrip('/')}/{relative_path}", file_system, path), relative_path


def _add_file(listing: Listing, file: StoredFile, relative_path: str) -> None:
    if any(map(NON_DATA_NAME.fullmatch, relative_path.split("/"))):
        listing.skipped_names.append(file.name)
    elif file.path.lower().endswith(WORKBOOK_SUFFIXES):
        message = f"{file.name} is a workbook. Pass the result of pandas.read_excel instead."
        raise StarfoldError("unsupported-format", message)
    elif archive := find_archive(file.file_system, file.path):
        for path in archive.list_files():
            _add_file(listing, StoredFile(f"{file.name}/{path}", archive, path), path)
    else:
        listing.files.append(file)


def _redact(url: str) -> str:
    """Removes the credentials and the query of a URL, which may hold secrets."""
    return re.sub(r"(?<=://)[^/]*@|\?.*=.*", "", url) if "://" in url else url
