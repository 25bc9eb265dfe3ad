"""The fields at the top of a text file, between two fences."""

import re
from contextlib import suppress

from claimline.documents.text import one_line

_FENCED = re.compile(r"\s*(?:-{3,}|\+{3})[ \t]*\n(.*?\n)(?:-{3,}|\+{3}|\.{3})[ \t]*(?=\n|\Z)", re.S)
_FIELD = re.compile(r"(?:[>*_#-]+ ?){0,3}([A-Za-z][A-Za-z _-]{1,20}?)[*_ ]{0,3}[:=][*_]{0,2} ?(.*)")
_KEY = re.compile(r"[\"']?([\w.-]+(?: [\w-]+){0,2})[\"']? ?[:=](.*)")
_SAID_OF_A_FILE = re.compile(r"title|subtitle|description|summary|abstract|excerpt", re.I)
_LONGEST = 65_536


def front_matter(text: str) -> tuple[dict[str, str], str]:
    """Parse a text's front matter, and return its fields and the text with those lines
    left blank.
    """
    found = _FENCED.match(text, 0, _LONGEST)
    if not found or not _is_matter(lines := found[1].split("\n")):
        return {}, text
    import yaml

    # YAML refuses `title: Dams: a history`, which is common. That and TOML are read by the line.
    with suppress(yaml.YAMLError, RecursionError):
        if isinstance(stated := yaml.load(found[1], Loader=yaml.BaseLoader), dict):
            lines = [f"{key}: {value}" for key, value in stated.items() if isinstance(value, str)]
    return dict(filter(None, map(field, lines))), "\n" * found[0].count("\n") + text[found.end() :]


def field(line: str) -> tuple[str, str] | None:
    """Parse a `Key: value` line into its lower-case key and unquoted value, or return None."""
    found = _FIELD.fullmatch(one_line(line))
    if found is None:
        return None
    return re.sub("[ -]", "_", found[1].lower()), _unquoted(found[2].strip())


def _is_matter(lines: list[str]) -> bool:
    """Return whether the lines between two `---` fences are front matter, and not prose or a
    speaker's turn.
    """
    keys = [_KEY.match(line) for line in lines if line[:1] not in ("", *" \t#-[]")]
    return bool(keys) and all(key and not _is_a_turn(key[1], key[2].strip()) for key in keys)


def _is_a_turn(name: str, words: str) -> bool:
    return name[0].isupper() and words.endswith((".", "?", "!")) and not _SAID_OF_A_FILE.match(name)


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] + value[-1] in ('""', "''", "“”", "‘’"):
        return value[1:-1].replace('\\"', '"').replace("''", "'")
    return value
