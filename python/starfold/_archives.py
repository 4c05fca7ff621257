"""Zip and tar archives as file systems. Unlike fsspec's, they hold no stream, so they pickle."""

import tarfile
import zipfile
from dataclasses import dataclass
from typing import Any

from fsspec.utils import infer_compression


@dataclass(frozen=True)
class Archive:
    file_system: Any
    path: str
    is_zip: bool

    def list_files(self) -> list[str]:
        """The paths of the regular files, in the archive's order."""
        with self.file_system.open(self.path, mode="rb") as stream:
            if self.is_zip:
                return [name for name in zipfile.ZipFile(stream).namelist() if name[-1] != "/"]
            with tarfile.open(fileobj=stream) as archive:
                return [member.name for member in archive if member.isfile()]

    def open(self, path: str, mode: str) -> Any:
        """Opens a member. The archive's stream closes when the result is garbage-collected."""
        stream = self.file_system.open(self.path, mode=mode)
        if self.is_zip:
            return zipfile.ZipFile(stream).open(path)
        return tarfile.TarFile.open(fileobj=stream).extractfile(path)


def find_archive(file_system: Any, path: str) -> Archive | None:
    compression = infer_compression(path)
    if compression == "zip":
        return Archive(file_system, path, is_zip=True)
    if not compression and not path.lower().endswith((".tar", ".tgz")):
        return None
    # A name such as reviews.txt.gz does not show whether the contents are a tar archive.
    with file_system.open(path, mode="rb") as stream:
        return Archive(file_system, path, is_zip=False) if tarfile.is_tarfile(stream) else None
