"""What the local engine knows of each language: TOML files in `languages/<code>/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent / "languages"


@cache
def language_data(language: str, part: str) -> dict[str, Any]:
    """Load one file of a language's rules, or return an empty dict if it has none."""
    if language not in languages_with(part):
        return {}
    return tomllib.loads((_FOLDER / language / f"{part}.toml").read_text(encoding="utf-8"))


@cache
def languages_with(part: str) -> tuple[str, ...]:
    return tuple(sorted(file.parent.name for file in _FOLDER.glob(f"*/{part}.toml")))
