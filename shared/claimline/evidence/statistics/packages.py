"""What a data package, or a download's metadata file, says of its tables."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from claimline.documents.text import one_line
from claimline.errors import BadInput
from claimline.method.constants import MB
from claimline.method.ids import sha256
from claimline.method.messages import message
from claimline.system.files import decode, read_bytes

_PACKAGE = "datapackage.json"
_SIDECAR = ".metadata.json"
_MAX_BYTES = 50 * MB
_DESCRIPTION_CHARS = 300


@dataclass(frozen=True)
class Described:
    title: str = ""
    unit: str = ""
    description: str = ""
    url: str | None = None
    headings: tuple[tuple[str, str], ...] = ()
    """A column's name in the file, and its heading in words."""

    @cached_property
    def digest(self) -> str:
        return sha256(repr(self))[:16]


def is_metadata(path: Path) -> bool:
    return path.name == _PACKAGE or path.name.endswith(_SIDECAR)


def described_by(path: Path) -> dict[Path, Described]:
    """Return each table that the file describes. Raises `BadInput`."""
    return _described(path, read_bytes(path, _MAX_BYTES))


@lru_cache(maxsize=8)
def _described(path: Path, data: bytes) -> dict[Path, Described]:
    try:
        stated = json.loads(decode(data))
        if path.name == _PACKAGE:
            return {path.parent / name: about for name, about in _resources(stated)}
        return {path.with_name(path.name.removesuffix(_SIDECAR) + ".csv"): _chart(stated)}
    except json.JSONDecodeError as error:
        raise BadInput(
            message("table.bad_json", "It is not valid JSON at line {line}.", line=error.lineno)
        ) from None
    except (AttributeError, LookupError, TypeError, RecursionError):
        raise BadInput(
            message("table.not_a_package", "It does not describe tables as a data package does.")
        ) from None


def _resources(package: dict[str, Any]) -> Iterator[tuple[str, Described]]:
    for resource in package["resources"]:
        sources = resource.get("sources") or package.get("sources") or [{}]
        schema, paths = resource.get("schema"), resource.get("path") or []
        fields = schema.get("fields", ()) if isinstance(schema, dict) else ()
        only = len(package["resources"]) == 1
        about = Described(
            title=_text(resource, "title") or (_text(package, "title") if only else ""),
            unit=_text(resource, "unit"),
            description=_text(resource, "description")[:_DESCRIPTION_CHARS],
            url=url if (url := _text(sources[0], "path")).startswith("http") else None,
            headings=tuple((_text(f, "name"), _heading(f, "title", "name")) for f in fields),
        )
        yield from ((name, about) for name in ([paths] if isinstance(paths, str) else paths))


def _chart(stated: dict[str, Any]) -> Described:
    """Read the file that comes with a download from Our World in Data."""
    columns = [{"name": name, **column} for name, column in stated["columns"].items()]
    only = {} if columns[1:] else columns[0]
    return Described(
        title=_text(stated["chart"], "title"),
        unit=_text(only, "unit"),
        description=_text(only, "descriptionShort")[:_DESCRIPTION_CHARS],
        url=_text(stated["chart"], "originalChartUrl").partition("?")[0] or None,
        headings=tuple(
            (_text(column, key), _heading(column, "titleShort", "name"))
            for column in columns
            for key in ("name", "shortName", "titleShort")
        ),
    )


def _heading(column: dict[str, Any], *keys: str) -> str:
    name = next(filter(None, (_text(column, key) for key in keys)), "")
    return f"{name} ({unit})" if (unit := _text(column, "unit")) else name


def _text(fields: dict[str, Any], key: str) -> str:
    value = fields.get(key)
    return one_line(value.encode(errors="replace").decode()) if isinstance(value, str) else ""
