"""The package's one exception class."""

from collections.abc import Iterator
from contextlib import contextmanager


class StarfoldError(Exception):
    """A failed call. Branch on `code`, which has the same values as in the npm package."""

    def __init__(self, code: str, message: str) -> None:
        # Pickling, and so Dask, rebuilds an exception from these arguments.
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


@contextmanager
def translate_read_errors(name: str) -> Iterator[None]:
    """Converts a failure to read the input `name`. The cause is dropped: it may quote a secret URL."""
    try:
        yield
    except StarfoldError:
        raise
    except FileNotFoundError:
        raise StarfoldError("file-not-found", f"{name} does not exist.") from None
    except EOFError:
        raise StarfoldError("truncated-input", f"{name} is truncated.") from None
    # File systems and codecs share no base class for their errors.
    except Exception as error:  # noqa: BLE001
        message = f"{name} could not be read ({type(error).__name__})."
        raise StarfoldError("unreadable-file", message) from None
