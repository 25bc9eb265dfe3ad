"""The calls of google.firestore.v1.Firestore that the store makes."""

import json
import math
import threading
import time
from collections import Counter, defaultdict

from google.cloud.firestore_v1 import types
from google.protobuf.empty_pb2 import Empty
from grpc import StatusCode

from tests.support.grpc_server import GrpcServer, require
from tests.support.public_data import ROOT
from tests.support.vendors.firestore.collection import Collection, Plan, supported
from tests.support.vendors.firestore.indexes import Indexes
from tests.support.vendors.firestore.locks import Locks
from tests.support.vendors.firestore.values import check_document, split_name


def _reply(method, **fields):
    return getattr(types, f"{method}Response").pb()(**fields)


class FirestoreServer(GrpcServer):
    """`with FirestoreServer() as server:` then give `server.host` to the client.

    `indexes` defaults to the project's `firestore.indexes.json`. `reads` and `writes` count
    billed operations by collection. Each of `listeners` gets (old, new) for every real change.
    Firestore frees a silent transaction's locks after 60 s; `idle_seconds` keeps drills short.
    """

    def __init__(self, indexes=None, idle_seconds=5.0):
        if indexes is None:
            indexes = json.loads((ROOT / "firestore.indexes.json").read_text())
        self.reads, self.writes = Counter(), Counter()
        self.listeners = []
        self._indexes = Indexes(indexes)
        self._collections = defaultdict(Collection)
        self._condition = threading.Condition()
        self._locks = Locks(self._condition, idle_seconds)
        methods = {
            "BeginTransaction": (self._begin, False),
            "Commit": (self._commit, False),
            "Rollback": (self._roll_back, False),
            "ListCollectionIds": (self._list_collections, False),
            "BatchGetDocuments": (self._get, True),
            "RunQuery": (self._query, True),
            "RunAggregationQuery": (self._count, True),
        }
        super().__init__(
            "google.firestore.v1.Firestore",
            {
                name: (getattr(types, f"{name}Request").pb(), self._alone(function), streams)
                for name, (function, streams) in methods.items()
            },
        )

    def documents(self, collection):
        """The stored messages, by Firestore's id."""
        with self._condition:
            return {
                id: document
                for path, found in self._collections.items()
                if _last(path) == collection
                for id, document in found.documents.items()
            }

    def _alone(self, function):
        def call(request):
            with self._condition:
                return function(request)

        return call

    def _begin(self, request):
        id = self._locks.begin(request.options.read_write.retry_transaction)
        return _reply("BeginTransaction", transaction=id)

    def _roll_back(self, request):
        self._locks.end(request.transaction)
        return Empty()

    def _list_collections(self, request):
        names = [
            _last(path)
            for path, found in self._collections.items()
            if found.documents and path.startswith(request.parent + "/")
        ]
        return _reply("ListCollectionIds", collection_ids=names)

    def _get(self, request):
        transaction, replies = request.transaction, []
        if request.HasField("new_transaction"):
            supported(request.new_transaction.HasField("read_write"), "read-only transactions")
            transaction = self._locks.begin(request.new_transaction.read_write.retry_transaction)
            replies.append(_reply("BatchGetDocuments", transaction=transaction))
        if transaction:
            self._locks.read(transaction, request.documents)
        # Firestore promises no order, and answers a repeated name once.
        for name in sorted(set(request.documents), reverse=True):
            path, id = split_name(name)
            self.reads[_last(path)] += 1
            found = self._collections[path].documents.get(id)
            answer = {"missing": name} if found is None else {"found": found}
            replies.append(_reply("BatchGetDocuments", **answer))
        return replies

    def _commit(self, request):
        """Writes travel only in the commit, which ends the transaction: no read can follow one."""
        transaction = request.transaction or self._locks.begin()
        try:
            require(len(request.writes) <= 500, "A commit holds at most 500 writes.")
            require(request.ByteSize() <= 10 * 2**20, "A request is over 10 MiB.")
            changes = [_checked(write) for write in request.writes]
            self._locks.make_way(transaction, {name for name, _ in changes})
            for write in request.writes:
                self._check_condition(write)
            for name, document in changes:
                self._apply(name, document)
        finally:
            self._locks.end(transaction)
        return _reply("Commit", write_results=[{}] * len(changes))

    def _check_condition(self, write):
        if write.HasField("current_document"):
            condition = write.current_document
            supported(condition.HasField("exists") and not condition.exists, "this precondition")
            path, id = split_name(write.delete or write.update.name)
            new = id not in self._collections[path].documents
            require(new, "Document already exists.", StatusCode.ALREADY_EXISTS)

    def _apply(self, name, new):
        path, id = split_name(name)
        self.writes[_last(path)] += 1
        old = self._collections[path].documents.get(id)
        if old is new or (old is not None and new is not None and old.fields == new.fields):
            return  # A write that changes nothing raises no event.
        if new is not None:
            new.update_time.FromMicroseconds(time.time_ns() // 1000)
            new.create_time.CopyFrom(new.update_time if old is None else old.create_time)
        self._collections[path].write(id, new)
        for listener in self.listeners:
            listener(old, new)

    def _planned(self, request, query):
        supported(not request.transaction, "queries in a transaction")
        (source,) = query.from_
        supported(not source.all_descendants, "collection groups")
        plan = Plan(query)
        self._indexes.check(source.collection_id, set(dict(plan.equal)), plan.order)
        return (
            source.collection_id,
            self._collections[f"{request.parent}/{source.collection_id}"],
            plan,
        )

    def _query(self, request):
        name, collection, plan = self._planned(request, request.structured_query)
        found = collection.run(plan)
        self.reads[name] += max(1, len(found))
        # An empty result is one reply with no document.
        return [_reply("RunQuery", document=document) for document in found or [None]]

    def _count(self, request):
        counting = request.structured_aggregation_query
        (aggregation,) = counting.aggregations
        supported(aggregation.HasField("count"), "sums or averages")
        name, collection, plan = self._planned(request, counting.structured_query)
        supported(plan.limit is None and plan.start is None, "counts of a page")
        count = len(collection.matching(plan))
        self.reads[name] += max(1, math.ceil(count / 1000))
        result = {"aggregate_fields": {aggregation.alias: {"integer_value": count}}}
        return [_reply("RunAggregationQuery", result=result)]


def _checked(write):
    parts = {field.name for field, _ in write.ListFields()} - {"current_document"}
    supported(parts in ({"update"}, {"delete"}), "masks or transforms")
    name = write.delete or write.update.name
    split_name(name)
    if write.delete:
        return name, None
    check_document(write.update)
    return name, write.update


def _last(path):
    return path.rpartition("/")[2]
