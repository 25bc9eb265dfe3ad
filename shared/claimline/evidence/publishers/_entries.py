"""Reading the bundled lists and operators' `publishers.toml` files."""

import json
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from pydantic import ConfigDict, ValidationError, field_validator

from claimline.errors import BadInput
from claimline.evidence.urls import canonical_url, is_public_suffix
from claimline.method.constants import MB
from claimline.method.model import Model
from claimline.method.report.source import Publisher, Tier
from claimline.system.files import read_text

_MAX_FILE_BYTES = 5 * MB
_EXPECTED = {
    "domain": 'text such as "water.example"',
    "name": "text in quotation marks",
    "tier": "1, 2 or 3",
    "fact_checker": "true or false",
    "journal": "true or false",
    "group": "text in quotation marks",
    "aliases": 'a list such as ["WO"]',
}


class Place(NamedTuple):
    """A host with its subdomains, or one section of it."""

    host: str
    path: str = ""
    """Lower case, whole segments; a final `*` stands for the rest of a segment."""

    @classmethod
    def parse(cls, text: str) -> "Place":
        host, slash, path = text.partition("/")
        return cls(host, slash + path)

    def holds(self, path: str) -> bool:
        if self.path.endswith("*"):
            return path.startswith(self.path[:-1])
        return f"{path}/".startswith(f"{self.path}/")


class Entry(NamedTuple):
    publisher: Publisher
    places: tuple[Place, ...]
    aliases: tuple[str, ...]


def bundled_text(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def bundled_lines(name: str) -> Iterator[tuple[list[str], str]]:
    """Yield each line of a bundled list, with the words of the `[heading]` that it stands under."""
    heading: list[str] = []
    for line in bundled_text(name).splitlines():
        if line.startswith("["):
            heading = line.strip("[]").split()
        elif line and not line.startswith("#"):
            yield heading, line


def bundled_entries() -> Iterator[Entry]:
    for (_, tier, *flags), line in bundled_lines("publishers.txt"):
        where, names, *group = line.split(" | ")
        places = tuple(Place.parse(place) for place in where.split())
        name, *aliases = names.split("; ")
        fields = {
            "domain": places[0].host.removeprefix("*."),
            "name": name,
            "tier": int(tier),
            "group": group[0] if group else name,
        }
        publisher = Publisher.model_validate(fields | dict.fromkeys(flags, True))
        yield Entry(publisher, places, tuple(aliases))


class _Table(Model):
    """One `[[publisher]]` entry of a `publishers.toml`.

    A misspelt key is an error, since ignoring it could change a tier.
    """

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    domain: str
    name: str
    tier: Tier
    fact_checker: bool = False
    journal: bool = False
    group: str | None = None
    aliases: tuple[str, ...] = ()

    @field_validator("tier", mode="before")
    @classmethod
    def _as_number(cls, tier: Any) -> Any:
        if isinstance(tier, bool):
            raise ValueError("not a number")
        return int(tier) if isinstance(tier, str) else tier


def operator_entries(path: Path) -> Iterator[Entry]:
    return entries_in(read_text(path, _MAX_FILE_BYTES), str(path))


def as_toml(entry: Entry) -> str:
    """Write an operator's entry as they would have in `publishers.toml`."""
    fields = entry.publisher.model_dump() | {"domain": "".join(entry.places[0])}
    # A JSON value of these kinds is a TOML value too.
    lines = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items())
    return "\n".join(["[[publisher]]", *lines, ""])


def entries_in(text: str, path: str) -> Iterator[Entry]:
    try:
        # An entry pasted from a web page has no-break spaces, which TOML does not allow.
        document = tomllib.loads(text.replace("\xa0", " "))
    except (ValueError, RecursionError) as error:
        raise _broken(f"{path} is not valid TOML", str(error)) from None
    tables = document.pop("publisher", [])
    if document:
        unknown = next(iter(document))
        raise _broken(path, f"{unknown!r} is not known; start each entry with [[publisher]]")
    for number, table in enumerate(tables if isinstance(tables, list) else [tables], start=1):
        if not isinstance(table, dict):
            raise _broken(f"{path}, publisher {number}", "start each entry with [[publisher]]")
        label = table.get("domain") or table.get("name")
        yield _entry(table, f"{path}, publisher {number}" + (f" ({label})" if label else ""))


def _entry(table: dict[str, Any], where: str) -> Entry:
    try:
        given = _Table.model_validate(table)
    except ValidationError as error:
        raise _broken(where, _cause(error)) from None
    name = " ".join(given.name.split())
    if not name:
        raise _broken(where, "name is empty")
    place = _place(given.domain, where)
    publisher = Publisher(
        domain=place.host,
        name=name,
        tier=given.tier,
        fact_checker=given.fact_checker,
        journal=given.journal,
        group=given.group or name,
    )
    return Entry(publisher, (place,), given.aliases)


def _cause(error: ValidationError) -> str:
    # A misspelt key is also a missing one, and the spelling is the more useful to hear of.
    first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    key = str(first["loc"][0])
    if key not in _EXPECTED:
        return f"{key!r} is not a known key ({', '.join(_EXPECTED)})"
    return f"{key} is missing" if first["type"] == "missing" else f"{key} must be {_EXPECTED[key]}"


def _place(domain: str, where: str) -> Place:
    url = canonical_url(domain if "://" in domain else f"https://{domain.lstrip('*.')}")
    parts = urlsplit(url or "")
    if not parts.hostname or parts.query:
        raise _broken(where, f"domain must be {_EXPECTED['domain']}")
    if is_public_suffix(parts.hostname) and not _is_bundled(parts.hostname):
        raise _broken(where, f"{parts.hostname} is a suffix that many sites share; name one site")
    return Place(parts.hostname, unquote(parts.path).lower().rstrip("/"))


def _is_bundled(host: str) -> bool:
    return any(Place(host) in entry.places for entry in bundled_entries())


def _broken(where: str, cause: str) -> BadInput:
    return BadInput(f"{where}: {cause}.", code="bad_publishers_file")
