"""Loads the language data and the models that the engine requests by name."""

import os
from pathlib import Path

from starfold._errors import StarfoldError

DIRECTORY_VARIABLE = "STARFOLD_ASSETS"


def load_asset(name: str) -> bytes:
    """Reads `name` from the directory that the environment names, or else from the wheel."""
    for directory in (os.environ.get(DIRECTORY_VARIABLE), Path(__file__).with_name("assets")):
        if directory and (path := Path(directory, name)).is_file():
            return path.read_bytes()
    raise StarfoldError(
        "load-failed",
        f"This installation lacks {name}. Run `npm run build` in a checkout of Starfold, and set "
        f"{DIRECTORY_VARIABLE} to the directory that then holds the file.",
    )
