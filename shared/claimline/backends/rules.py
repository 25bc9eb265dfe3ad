"""What every store accepts: Firestore's limits, so that code proven on one works on the other.

Breaking one is a mistake in the calling code, so it raises `ValueError`.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from claimline.errors import NotConfigured
from claimline.method.constants import MB
from claimline.ports.storage import MAX_HELD, Doc, Filter, Name, Row

FORMAT = 1
FORMAT_FIELD = "_format"
EXPIRY_FIELD = "expires_at"
WATCHED = ("votes", "sources")
"""A change in one of these collections leads to a recount."""

_MAX_ID_BYTES = 400
_MAX_DEPTH = 20
_MAX_WRITES = 500
# Firestore counts the escaped name and some overhead towards its 1 MiB and 10 MiB.
_OVERHEAD = 1500
_MAX_DOCUMENT_BYTES = MB
_MAX_COMMIT_BYTES = 10 * MB
_LAST_SECOND = 253402300799  # Of the year 9999, where timestamps end.
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,99}")
_KEY_PART = re.compile(r"[A-Za-z0-9._-]{1,110}")  # Twice this must fit in a file name.
_MAX_KEY_CHARS = 700
_SURROGATE = re.compile("[\ud800-\udfff]")


def check_format(found: int, where: str) -> None:
    if found > FORMAT:
        raise NotConfigured(
            f"{where} was written by a newer Claimline (format {found}; this one reads "
            f"{FORMAT}). Upgrade Claimline.",
            code="newer_format",
        )


def check_name(name: str) -> str:
    """Return the name of a collection or a field, or raise if it is not a safe one."""
    if not _NAME.fullmatch(name):
        raise ValueError(f"{name!r} must be a letter followed by letters, digits or underscores")
    return name


def is_id(id: str) -> bool:
    """Return whether a text can be a document's id.

    Ids come from URLs, so reading an impossible one finds nothing and is no error.
    """
    return not _SURROGATE.search(id) and len(id.encode()) <= _MAX_ID_BYTES


def is_key(key: str) -> bool:
    return len(key) <= _MAX_KEY_CHARS and all(
        _KEY_PART.fullmatch(part) and part not in (".", "..") for part in key.split("/")
    )


def check_key(key: str) -> str:
    if not is_key(key):
        raise ValueError(f"{key!r} is not a blob key")
    return key


class PendingWrites:
    """A transaction that reads through `read`, and holds validated copies of its writes until the
    commit.
    """

    def __init__(self, read: Callable[[str, str], Doc | None]) -> None:
        self._read = read
        self._bytes = 0
        self.writes: dict[tuple[str, str], Doc | None] = {}

    def get(self, collection: str, id: str) -> Doc | None:
        self._check_may_read()
        return self._read(collection, id)

    def get_together(self, names: Sequence[Name]) -> list[Doc | None]:
        return [self.get(*name) for name in names]

    def put(self, collection: str, id: str, doc: Doc) -> None:
        if not is_id(id):
            raise ValueError(f"an id must be text of at most {_MAX_ID_BYTES} bytes")
        if FORMAT_FIELD in doc:
            raise ValueError(f"the field name {FORMAT_FIELD} is reserved")
        copy = _checked(doc, depth=0)
        if copy.get(EXPIRY_FIELD) is not None:
            copy[EXPIRY_FIELD] = _moment(copy[EXPIRY_FIELD])
        size = _size(copy) + _OVERHEAD
        if size > _MAX_DOCUMENT_BYTES:
            raise ValueError(f"a document in {collection} is over 1 MiB")
        self._bytes += size
        self._add(collection, id, copy)

    def delete(self, collection: str, id: str) -> None:
        if is_id(id):
            self._add(collection, id, None)

    def _check_may_read(self) -> None:
        if self.writes:
            raise ValueError("a transaction's reads must all come before its first write")

    def _add(self, collection: str, id: str, doc: Doc | None) -> None:
        self.writes[check_name(collection), id] = doc
        if len(self.writes) > _MAX_WRITES or self._bytes > _MAX_COMMIT_BYTES:
            raise ValueError(f"a transaction holds at most {_MAX_WRITES} writes and 10 MiB")


def _checked(value: Any, depth: int) -> Any:
    if depth > _MAX_DEPTH:
        raise ValueError(f"a document nests at most {_MAX_DEPTH} deep")
    if isinstance(value, dict):
        return {_field(name): _checked(item, depth + 1) for name, item in value.items()}
    if isinstance(value, list | tuple):
        if any(isinstance(item, list | tuple) for item in value):
            raise ValueError("a list cannot sit directly inside a list")
        return [_checked(item, depth + 1) for item in value]
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise ValueError("a whole number must fit in 64 bits")
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("a number must be finite")
    if value is None or isinstance(value, str | bytes | int | float):
        return value
    raise ValueError(f"a document cannot hold a {type(value).__name__}")


def _field(name: object) -> str:
    if not isinstance(name, str) or not 0 < len(name.encode()) <= 1500:
        raise ValueError("a field name must be text of 1 to 1,500 bytes")
    if len(name) >= 4 and name.startswith("__") and name.endswith("__"):
        raise ValueError(f"the field name {name} is reserved")
    return name


def _moment(seconds: object) -> float:
    """Check an expiry time and round it to the microsecond, as Firestore does."""
    if not isinstance(seconds, int | float) or not 0 <= seconds <= _LAST_SECOND:
        raise ValueError(f"{EXPIRY_FIELD} must be seconds since the epoch")
    return round(seconds * 1e6) / 1e6


def _size(value: Any) -> int:
    """Return a value's size in bytes, as Firestore counts it."""
    if isinstance(value, dict):
        return sum(_size(name) + _size(item) for name, item in value.items())
    if isinstance(value, list):
        return sum(_size(item) for item in value)
    if isinstance(value, str):
        return len(value.encode()) + 1
    if isinstance(value, bytes):
        return len(value)
    return 1 if value is None or isinstance(value, bool) else 8


@dataclass(frozen=True)
class Query:
    collection: str
    where: list[Filter]
    order_by: str | None
    after: tuple[Any, str] | None
    """The ordered field's value, and the id, in the last row of the previous page."""

    @classmethod
    def checked(
        cls,
        collection: str,
        where: Sequence[Filter],
        order_by: str | None = None,
        descending: bool = False,
        after: Row | None = None,
    ) -> "Query":
        """Validate a query and settle its order.

        A range filter sets the order, as it does in Firestore.
        """
        ordered = {field for field, comparison, _ in where if comparison not in ("==", "holds")}
        held = [value for _, comparison, value in where if comparison == "holds"]
        if held[1:] or not all(isinstance(v, tuple) and 0 < len(v) <= MAX_HELD for v in held):
            raise ValueError(f"a query has one `holds` at most, with 1 to {MAX_HELD} texts")
        ordered |= {check_name(order_by)} if order_by else set()
        if len(ordered) > 1:
            raise ValueError("range filters and the order must all be on one field")
        if descending and not ordered and not where:
            raise ValueError("Firestore cannot read a whole collection by descending id")
        order = next(iter(ordered), None)
        if {comparison for field, comparison, _ in where if field == order} == {"=="}:
            order = None  # All rows have the same value there, and Firestore refuses to sort on it.
        filters = [(check_name(field), op, _comparable(field, value)) for field, op, value in where]
        cursor = None
        if after is not None:
            value = _comparable(order, after[1][order]) if order else None
            id = after[0].encode(errors="replace")[:_MAX_ID_BYTES].decode(errors="ignore")
            cursor = value, id
        return cls(check_name(collection), filters, order, cursor)


def _comparable(field: str, value: Any) -> Any:
    if field == EXPIRY_FIELD and value is not None:
        return _moment(value)
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else _checked(value, 0)
