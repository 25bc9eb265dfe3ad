"""What is known of each language: the TOML files in `<code>/`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

_FOLDER = files(__package__)


@cache
def language_data(language: str, part: str) -> dict[str, Any]:
    """Load one file of a language's pack, or return an empty dict if the pack has none."""
    if language not in languages_with(part):
        return {}
    return tomllib.loads((_FOLDER / language / f"{part}.toml").read_text(encoding="utf-8"))


@cache
def languages_with(part: str) -> tuple[str, ...]:
    packs = (each for each in _FOLDER.iterdir() if (each / f"{part}.toml").is_file())
    return tuple(sorted(each.name for each in packs))
