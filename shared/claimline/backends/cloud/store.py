"""Documents in Firestore.

This uses the library's lower client. The upper one begins, commits and rolls back a transaction
with no timeout, retries it five times without a pause, and not at all when a read is aborted.
"""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from google.api_core import exceptions
from google.cloud.firestore_v1 import types
from google.cloud.firestore_v1.services.firestore import FirestoreClient
from google.cloud.firestore_v1.services.firestore.transports import FirestoreGrpcTransport
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    wait_random_exponential,
)

from claimline.backends.cloud.calls import (
    CALL,
    CALL_SECONDS,
    PASSING,
    READ_IN_THE_CALLER,
    emulator_channel,
    reaching,
    repeated,
)
from claimline.backends.cloud.documents import (
    document_name,
    from_document,
    to_document,
    to_structured_query,
)
from claimline.backends.cloud.names import from_firestore_id
from claimline.backends.rules import PendingWrites, Query, check_name, is_id
from claimline.errors import Unavailable
from claimline.ports.storage import Doc, Filter, Name, Row, T, Transaction

_CONTENTION_SECONDS = 30
_ATTEMPTS_WHEN_DOWN = 4
_TURN_SECONDS = 3
_MAX_LIMIT = 2**31 - 1


class _Transaction(PendingWrites):
    def __init__(self, read: Callable[[Sequence[Name]], list[Doc | None]]) -> None:
        super().__init__(lambda *name: read([name])[0])
        self._read_together = read

    def get_together(self, names: Sequence[Name]) -> list[Doc | None]:
        self._check_may_read()
        return self._read_together(names)


class FirestoreStore:
    def __init__(self, project: str, database: str, emulator: str | None = None) -> None:
        self._database = f"projects/{project}/databases/{database}"
        self._root = f"{self._database}/documents"
        metadata = [("google-cloud-resource-prefix", self._database)]
        transport: Any = partial(FirestoreGrpcTransport, channel=_channel)
        if emulator:
            transport = FirestoreGrpcTransport(channel=emulator_channel(emulator))
            # Google's emulator applies the security rules to all but this made-up token.
            metadata.append(("authorization", "Bearer owner"))
        with reaching("Firestore"):
            self._client = FirestoreClient(transport=transport)
        self._call: dict[str, Any] = CALL | {"metadata": metadata}
        self._turn = threading.Lock()

    def get(self, collection: str, id: str) -> Doc | None:
        return self.get_many(collection, [id])[0]

    def get_many(self, collection: str, ids: Sequence[str]) -> list[Doc | None]:
        return self.get_together([(collection, id) for id in ids])

    def get_together(self, names: Sequence[Name]) -> list[Doc | None]:
        with reaching("Firestore"):
            return repeated(lambda: self._read(names))

    def put_if_new(self, collection: str, id: str, doc: Doc) -> bool:
        pending = PendingWrites(self.get)
        pending.put(collection, id, doc)
        with reaching("Firestore"):
            try:
                repeated(lambda: self._commit(pending, b"", current_document={"exists": False}))
            except exceptions.AlreadyExists:
                return False
        return True

    def put(self, collection: str, id: str, doc: Doc) -> None:
        self.transact(lambda transaction: transaction.put(collection, id, doc))

    def delete(self, collection: str, id: str) -> None:
        self.transact(lambda transaction: transaction.delete(collection, id))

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
        message = to_structured_query(self._root, query, descending)
        if limit is not None:
            if limit <= 0:
                return []
            message.limit.value = min(limit, _MAX_LIMIT)
        request = {"parent": self._root, "structured_query": message}
        with reaching("Firestore"):
            replies = repeated(lambda: _bare(self._client.run_query(request, **self._call)))
        documents = [reply.document for reply in replies if reply.HasField("document")]
        return [
            (from_firestore_id(document.name.rpartition("/")[2]), from_document(document))
            for document in documents
        ]

    def count(self, collection: str, where: Sequence[Filter] = ()) -> int:
        counting = {
            "structured_query": to_structured_query(self._root, Query.checked(collection, where)),
            "aggregations": [{"alias": "n", "count": {}}],
        }
        request = {"parent": self._root, "structured_aggregation_query": counting}
        with reaching("Firestore"):
            replies = repeated(
                lambda: _bare(self._client.run_aggregation_query(request, **self._call))
            )
        return sum(reply.result.aggregate_fields["n"].integer_value for reply in replies)

    def collections(self) -> list[str]:
        request = {"parent": self._root}
        with reaching("Firestore"):
            return repeated(lambda: sorted(self._client.list_collection_ids(request, **self._call)))

    def transact(self, work: Callable[[Transaction], T]) -> T:
        attempts = Retrying(
            retry=retry_if_exception_type(PASSING),
            wait=wait_random_exponential(multiplier=0.05, max=2),
            stop=_should_give_up,
            reraise=True,
        )
        with reaching("Firestore"):
            result: T = attempts(self._attempt_in_turn, work, [])
        return result

    def _attempt_in_turn(self, work: Callable[[Transaction], T], earlier: list[bytes]) -> T:
        """Run one attempt at a transaction.

        Second tries go one at a time, so that this process's threads stop aborting each other.

        The wait is bounded: one stuck call must not hold up the rest.
        """
        has_turn = bool(earlier) and self._turn.acquire(timeout=_TURN_SECONDS)
        try:
            return self._attempt(work, earlier)
        finally:
            if has_turn:
                self._turn.release()

    def _attempt(self, work: Callable[[Transaction], T], earlier: list[bytes]) -> T:
        """Run `work` once and commit its writes.

        The transaction begins at the first read, since writes alone are atomic without one.
        """
        transaction = b""

        def begun(id: bytes) -> None:
            nonlocal transaction
            transaction = earlier[-1] = id

        def read(names: Sequence[Name]) -> list[Doc | None]:
            if not transaction:
                earlier.append(b"")
                if len(earlier) == 1 and any(is_id(id) for _, id in names):
                    # The first read begins it, which saves a round trip. A retry begins apart,
                    # so as to have its id, and its place in the line, even if that read is aborted.
                    return self._read(names, begun=begun)
                begun(self._begin(next(filter(None, reversed(earlier)), b"")))
            return self._read(names, transaction)

        pending = _Transaction(read)
        try:
            result = work(pending)
            self._commit(pending, transaction)
        except BaseException:
            if transaction:
                self._roll_back(transaction)
            raise
        return result

    def _begin(self, previous: bytes) -> bytes:
        # Naming the aborted attempt keeps its place in the line for locks.
        options = {"read_write": {"retry_transaction": previous}}
        request = {"database": self._database, "options": options}
        return self._client.begin_transaction(request, **self._call).transaction

    def _read(
        self,
        names: Sequence[Name],
        transaction: bytes = b"",
        begun: Callable[[bytes], None] | None = None,
    ) -> list[Doc | None]:
        """Read several documents in one call.

        With `begun`, the read starts a transaction and passes on its id as soon as it comes.
        """
        paths = {
            (collection, id): document_name(self._root, check_name(collection), id)
            for collection, id in names
            if is_id(id)
        }
        if not paths:
            return [None] * len(names)
        request: dict[str, Any] = {"database": self._database, "documents": list(paths.values())}
        if transaction:
            request["transaction"] = transaction
        elif begun:
            request["new_transaction"] = {"read_write": {}}
        found = {}
        for message in self._client.batch_get_documents(request, **self._call):
            reply = type(message).pb(message)
            if begun and reply.transaction:
                begun(reply.transaction)
            if reply.HasField("found"):
                found[reply.found.name] = reply.found
        return [from_document(found[paths[n]]) if paths.get(n) in found else None for n in names]

    def _commit(self, pending: PendingWrites, transaction: bytes, **condition: Any) -> None:
        writes = []
        for (collection, id), doc in pending.writes.items():
            name = document_name(self._root, collection, id)
            write = {"delete": name} if doc is None else {"update": to_document(name, doc)}
            writes.append(types.Write(write | condition))
        if not writes and not transaction:
            return
        request = {"database": self._database, "writes": writes, "transaction": transaction}
        try:
            self._client.commit(request, **self._call)
        except PASSING as error:
            if not transaction or not writes or isinstance(error, exceptions.Aborted):
                raise
            # It may have gone through, and running the work again could then charge twice.
            raise Unavailable(
                f"Firestore did not confirm a transaction: {type(error).__name__}."
            ) from None

    def _roll_back(self, transaction: bytes) -> None:
        """Abandon a transaction to free its locks now.

        Should this fail, Firestore frees them within a minute.
        """
        request = {"database": self._database, "transaction": transaction}
        briefly: dict[str, Any] = self._call | {"timeout": 2.0}
        with suppress(exceptions.GoogleAPIError):
            self._client.rollback(request, **briefly)


def _channel(host: str, *, options: list[tuple[str, int]], **more: Any) -> Any:
    return FirestoreGrpcTransport.create_channel(
        host, options=[*options, READ_IN_THE_CALLER], **more
    )


def _bare(replies: Any) -> list[Any]:
    return [type(reply).pb(reply) for reply in replies]


def _should_give_up(state: RetryCallState) -> bool:
    """Return whether to stop retrying a transaction.

    Contention is worth waiting out; an outage is reported soon.
    """
    error = state.outcome.exception() if state.outcome else None
    spent = state.seconds_since_start or 0
    if isinstance(error, exceptions.Aborted):
        return spent >= _CONTENTION_SECONDS
    return spent >= CALL_SECONDS or state.attempt_number >= _ATTEMPTS_WHEN_DOWN
