"""The callbacks through which the engine reads input and reports progress."""

import json
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from starfold._inputs import InputFile

# The codec names that are not also labels of the WHATWG Encoding Standard.
WHATWG_LABELS = {"cp874": "windows-874", "cp932": "shift_jis", "cp949": "euc-kr"}


@dataclass(frozen=True)
class EngineSettings:
    read_options: Mapping[str, Any]
    threads: int
    memory_budget: int
    has_several_files: bool


@dataclass
class Host:
    """Serves `files`, whose ordinals in the dataset start at `first_ordinal`."""

    settings: EngineSettings
    files: Sequence[InputFile]
    first_ordinal: int = 0
    skipped_names: Sequence[str] = ()
    report_progress: Callable[[int], object] = lambda _record_count: None
    _events: Generator[bytes | str, None, None] = field(init=False)

    def start(self) -> tuple[int, int, str]:
        """Rewinds, and returns the thread count, the memory budget and the read options."""
        self._events = self._generate_events(self.first_ordinal, 0)
        settings = self.settings
        return settings.threads, settings.memory_budget, json.dumps(settings.read_options)

    def read(self, restart_ordinal: int | None, restart_offset: int) -> bytes | str:
        """Returns the next bytes of the current file, or an event as JSON."""
        if restart_ordinal is not None:
            self._events.close()
            self._events = self._generate_events(restart_ordinal, restart_offset)
        return next(self._events, json.dumps({"kind": "end"}))

    def _generate_events(self, ordinal: int, offset: int) -> Generator[bytes | str, None, None]:
        for name in self.skipped_names:
            message = f"{name} was skipped: it is hidden, metadata or documentation."
            problem = {"code": "skipped-file", "message": message, "file": name, "partial": False}
            yield json.dumps({"kind": "problem", **problem})
        for file in self.files[ordinal - self.first_ordinal :]:
            # The engine discards the bytes between the actual offset and the requested one.
            offset = offset if file.is_seekable else 0
            yield json.dumps(
                {
                    "kind": "member",
                    "name": file.name,
                    "several": self.settings.has_several_files,
                    "format": file.container and "jsonl",
                    "container": file.container,
                    "fields": file.get_partition_fields(),
                    "offset": offset,
                }
            )
            yield from file.read(offset)
            offset = 0


def detect_encoding(sample: bytes) -> str | None:
    """Called by the engine for a sample that is not valid UTF-8."""
    import chardet

    name = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    return name and WHATWG_LABELS.get(name.lower(), name)
