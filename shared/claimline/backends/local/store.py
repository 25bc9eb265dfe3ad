"""Documents in SQLite.

Beside each document sit the sort keys of its top-level values. They compare as the values do in
Firestore, and each shape of query gets an index on them the first time that it is asked.
"""

import json
import sqlite3
import struct
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from claimline.backends.local.database import Database
from claimline.backends.local.queue import insert_task
from claimline.backends.rules import WATCHED, PendingWrites, Query, check_name, is_id
from claimline.ports.doc_json import from_json, to_json
from claimline.ports.queue import Task
from claimline.ports.storage import Doc, Filter, Name, Row, T, Transaction

_INDEXED_BYTES = 1500  # Firestore compares no more of a value either.
_COMPARISONS = {"==": "=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}


class SqliteStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._indexes: set[str] = set()

    def get(self, collection: str, id: str) -> Doc | None:
        with self._database.connection() as connection:
            return _read(connection, collection, id)

    def get_many(self, collection: str, ids: Sequence[str]) -> list[Doc | None]:
        return self.get_together([(collection, id) for id in ids])

    def get_together(self, names: Sequence[Name]) -> list[Doc | None]:
        with self._database.connection() as connection:
            connection.execute("BEGIN")  # One snapshot for them all.
            return [_read(connection, *name) for name in names]

    def put_if_new(self, collection: str, id: str, doc: Doc) -> bool:
        def work(transaction: Transaction) -> bool:
            if new := transaction.get(collection, id) is None:
                transaction.put(collection, id, doc)
            return new

        return self.transact(work)

    def put(self, collection: str, id: str, doc: Doc) -> None:
        self.transact(lambda transaction: transaction.put(collection, id, doc))

    def delete(self, collection: str, id: str) -> None:
        self.transact(lambda transaction: transaction.delete(collection, id))

    def transact(self, work: Callable[[Transaction], T]) -> T:
        with self._database.transaction() as connection:
            pending = PendingWrites(partial(_read, connection))
            result = work(pending)
            queued = [_write(connection, *name, doc) for name, doc in pending.writes.items()]
        if any(queued):
            self._database.tasks_changed.set()
        return result

    def query(
        self,
        collection: str,
        where: Sequence[Filter] = (),
        *,
        order_by: str | None = None,
        descending: bool = False,
        limit: int | None = None,
        after: Row | None = None,
    ) -> list[Row]:
        query = Query.checked(collection, where, order_by, descending, after)
        source, values = self._matching(query)
        columns = [_column(query.order_by), "id"] if query.order_by else ["id"]
        if query.after is not None:
            value, id = query.after
            beyond = "<" if descending else ">"
            if query.order_by:
                source += f" AND {columns[0]} {beyond}= ? AND ({columns[0]}, id) {beyond} (?, ?)"
                values += [_sort_key(value), _sort_key(value), id]
            else:
                source += f" AND id {beyond} ?"
                values.append(id)
        order = ", ".join(f"{column} DESC" if descending else column for column in columns)
        with self._database.connection() as connection:
            rows = connection.execute(
                f"SELECT id, body FROM {source} ORDER BY {order} LIMIT ?",
                [*values, -1 if limit is None else max(limit, 0)],
            )
            return [(id, from_json(body)) for id, body in rows]

    def count(self, collection: str, where: Sequence[Filter] = ()) -> int:
        source, values = self._matching(Query.checked(collection, where))
        with self._database.connection() as connection:
            return int(connection.execute(f"SELECT count(*) FROM {source}", values).fetchone()[0])

    def collections(self) -> list[str]:
        with self._database.connection() as connection:
            rows = connection.execute("SELECT DISTINCT collection FROM documents ORDER BY 1")
            return [name for (name,) in rows]

    def _matching(self, query: Query) -> tuple[str, list[str]]:
        """Return the SQL after FROM for a query, and its values.

        Names are checked, and spelt out because SQLite matches indexes by their text.
        """
        terms, values = [f"collection = '{query.collection}'"], []
        for field, comparison, value in query.where:
            if comparison == "holds":
                terms.append(
                    f"EXISTS (SELECT 1 FROM json_each(body, '$.{field}') "
                    "WHERE key IS NOT NULL AND value IN (SELECT value FROM json_each(?)))"
                )
                values.append(json.dumps(value))
                continue
            key = _sort_key(value)
            terms.append(f"{_column(field)} {_COMPARISONS[comparison]} ?")
            values.append(key)
            if comparison != "==":
                # A range holds values of one type. The plus keeps this off the index.
                terms.append(f"+substr({_column(field)}, 1, 1) = '{key[0]}'")
        if query.order_by:
            terms.append(f"{_column(query.order_by)} IS NOT NULL")
        return f"documents {self._index_for(query)} WHERE {' AND '.join(terms)}", values

    def _index_for(self, query: Query) -> str:
        compared = {field for field, comparison, _ in query.where if comparison != "holds"}
        fields = sorted(field for field in compared if field != query.order_by)
        fields += [query.order_by] if query.order_by else []
        if not fields:
            return ""
        # SQLite ignores the case of an index's name; collections and fields do not.
        name = "by_" + ",".join([query.collection, *fields]).encode().hex()
        if name not in self._indexes and not self._database.add_index(
            f"CREATE INDEX IF NOT EXISTS {name} ON documents "
            f"({', '.join(map(_column, fields))}, id) WHERE collection = '{query.collection}'"
        ):
            return ""
        self._indexes.add(name)
        return f"INDEXED BY {name}"


def _read(connection: sqlite3.Connection, collection: str, id: str) -> Doc | None:
    if not is_id(id):
        return None
    row = connection.execute(
        "SELECT body FROM documents WHERE collection = ? AND id = ?", (check_name(collection), id)
    ).fetchone()
    return None if row is None else from_json(row[0])


def _write(connection: sqlite3.Connection, collection: str, id: str, doc: Doc | None) -> bool:
    """Write or delete one document, and return whether the change queued a task."""
    if doc is None:
        changed = connection.execute(
            "DELETE FROM documents WHERE collection = ? AND id = ?", (collection, id)
        )
    else:
        keys = {
            name: _sort_key(value)
            for name, value in doc.items()
            if not isinstance(value, dict | list | bytes)
        }
        changed = connection.execute(
            "REPLACE INTO documents VALUES (?, ?, ?, ?)",
            (collection, id, json.dumps(keys), to_json(doc)),
        )
    if collection not in WATCHED or not changed.rowcount:
        return False
    change: dict[str, str | int] = {"collection": collection, "id": id}
    return insert_task(connection, Task(kind="rescore", name=uuid.uuid4().hex, payload=change))


def _column(field: str) -> str:
    return f"json_extract(sort_keys, '$.{field}')"


def _sort_key(value: Any) -> str:
    """Encode a value as text that sorts as Firestore would: null, booleans, numbers, then text."""
    if value is None:
        return "0"
    if isinstance(value, bool):
        return f"1{value:d}"
    if isinstance(value, str):
        return "3" + value.encode()[:_INDEXED_BYTES].hex()
    nearest = float(value) or 0.0  # Minus zero equals zero.
    (bits,) = struct.unpack(">Q", struct.pack(">d", nearest))
    ordered = bits ^ (2**64 - 1 if nearest < 0 else 2**63)
    # Large whole numbers share a float, and differ from it by at most 512.
    return f"2{ordered:016x}{int(value) - int(nearest) + 512:03x}"
