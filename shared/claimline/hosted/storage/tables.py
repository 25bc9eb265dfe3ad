"""How a typed record becomes a stored document or blob, and transactions that compose."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from claimline.errors import NotConfigured, Unavailable
from claimline.method.model import Model
from claimline.ports.storage import (
    Blobs,
    Doc,
    Filter,
    Name,
    Row,
    Store,
    T,
    Transaction,
    read_blob,
)

R = TypeVar("R", bound=Model)

FORMAT = 1
_PAGE = 200


def check_format(found: int) -> None:
    if found > FORMAT:
        raise NotConfigured(
            "A newer Claimline stored this. Upgrade to read it.", code="newer_format"
        )


def _packed(record: Model) -> bytes:
    return zlib.compress(record.model_dump_json().encode(), 3)


@dataclass(frozen=True)
class Table(Generic[R]):
    """A collection whose documents are a compressed record and the fields that queries use."""

    name: str
    record: type[R]
    fields: tuple[str, ...] = ()

    def get(self, source: Transaction, id: str) -> R | None:
        doc = source.get(self.name, id)
        return None if doc is None else self._from(doc)

    def get_many(self, store: Store, ids: Sequence[str]) -> list[R | None]:
        return [None if doc is None else self._from(doc) for doc in store.get_many(self.name, ids)]

    def put(self, target: Transaction, id: str, record: R) -> R:
        target.put(self.name, id, self._to(record))
        return record

    def put_if_new(self, store: Store, id: str, record: R) -> bool:
        return store.put_if_new(self.name, id, self._to(record))

    def delete(self, target: Transaction, id: str) -> None:
        target.delete(self.name, id)

    def change(self, store: Store, id: str, edit: Callable[[R], R]) -> R | None:
        """Apply `edit` to a record atomically and return the result, or None if there is no such
        record.
        """

        def work(transaction: Transaction) -> R | None:
            old = self.get(transaction, id)
            if old is None or (new := edit(old)) == old:
                return old
            return self.put(transaction, id, new)

        return store.transact(work)

    def query(
        self,
        store: Store,
        where: Sequence[Filter] = (),
        *,
        order_by: str | None = None,
        descending: bool = False,
        limit: int | None = None,
        after: Row | None = None,
    ) -> list[R]:
        rows = store.query(
            self.name, where, order_by=order_by, descending=descending, limit=limit, after=after
        )
        return [self._from(doc) for _, doc in rows]

    def scan(self, store: Store, where: Sequence[Filter] = ()) -> Iterator[tuple[str, R]]:
        """Yield every matching record with its id, holding one page in memory at a time."""
        after = None
        while True:
            rows = store.query(self.name, where, limit=_PAGE, after=after)
            yield from ((id, self._from(doc)) for id, doc in rows)
            if len(rows) < _PAGE:
                return
            after = rows[-1]

    def _to(self, record: R) -> Doc:
        # A field that is None is left out, so that no query or index sees the document by it.
        fields = {name: v for name in self.fields if (v := getattr(record, name)) is not None}
        return fields | {"format": FORMAT, "body": _packed(record)}

    def _from(self, doc: Doc) -> R:
        check_format(doc["format"])
        return self.record.model_validate_json(zlib.decompress(doc["body"]))


def save_blob(blobs: Blobs, key: str, record: Model) -> str:
    blobs.write(key, [bytes([FORMAT]), _packed(record)])
    return key


def find_blob(blobs: Blobs, key: str, record: type[R]) -> R | None:
    data = read_blob(blobs, key)
    if data is None:
        return None
    check_format(data[0])
    return record.model_validate_json(zlib.decompress(data[1:]))


def load_blob(blobs: Blobs, key: str, record: type[R]) -> R:
    found = find_blob(blobs, key, record)
    if found is None:
        raise Unavailable("Part of this analysis is missing from the blob store.")
    return found


class Deferred:
    """Wraps a transaction so that it reads each document once, those in `ahead` together, and
    writes only at the end.
    """

    def __init__(self, inner: Transaction, ahead: Sequence[Name]) -> None:
        self._inner = inner
        self._seen = dict(zip(ahead, inner.get_together(ahead), strict=True)) if ahead else {}
        self._changed: set[Name] = set()

    def get(self, collection: str, id: str) -> Doc | None:
        if (collection, id) not in self._seen:
            self._seen[collection, id] = self._inner.get(collection, id)
        return self._seen[collection, id]

    def get_together(self, names: Sequence[Name]) -> list[Doc | None]:
        return [self.get(*name) for name in names]

    def put(self, collection: str, id: str, doc: Doc) -> None:
        self._seen[collection, id] = doc
        self._changed.add((collection, id))

    def delete(self, collection: str, id: str) -> None:
        self._seen[collection, id] = None
        self._changed.add((collection, id))

    def write_to(self, target: Transaction) -> None:
        for name in sorted(self._changed):
            if (doc := self._seen[name]) is None:
                target.delete(*name)
            else:
                target.put(*name, doc)


def transact(store: Store, work: Callable[[Transaction], T], ahead: Sequence[Name] = ()) -> T:
    """Run `work` in a transaction whose reads may follow its writes and see them, so that steps can
    be combined.

    The documents in `ahead` are read first, in one round trip.
    """

    def deferred(inner: Transaction) -> T:
        transaction = Deferred(inner, ahead)
        result = work(transaction)
        transaction.write_to(inner)
        return result

    return store.transact(deferred)
