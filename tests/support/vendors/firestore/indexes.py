"""Whether the indexes of `firestore.indexes.json` can serve a query."""

import json

from grpc import StatusCode

from tests.support.grpc_server import require

NAME = "__name__"


class Indexes:
    def __init__(self, definition):
        self._composite = definition.get("indexes", [])
        self._overrides = {
            (override["collectionGroup"], override["fieldPath"]): override["indexes"]
            for override in definition.get("fieldOverrides", [])
            if "indexes" in override
        }

    def check(self, collection, equal, order):
        """`equal` is a set of fields; `order` is (field, direction) pairs, ending with the name.

        An index serves when it ends with the order and starts with some of the equal fields.
        Firestore merges several such indexes, if between them they have every equal field.
        """
        prefixes = [
            {field for field, _ in index[: -len(order)]}
            for index in self._all(collection, equal | {field for field, _ in order} - {NAME})
            if index[-len(order) :] == order
        ]
        usable = [prefix for prefix in prefixes if prefix <= equal]
        wanted = [(field, "ASCENDING") for field in sorted(equal)] + order
        if len(wanted) > 1 and wanted[-1][1] == wanted[-2][1]:
            wanted.pop()
        fields = [{"fieldPath": field, "order": direction} for field, direction in wanted]
        missing = {"collectionGroup": collection, "queryScope": "COLLECTION", "fields": fields}
        require(
            usable and set().union(*usable) == equal,
            f"The query requires an index: {json.dumps(missing)}",
            StatusCode.FAILED_PRECONDITION,
        )

    def _all(self, collection, fields):
        yield [(NAME, "ASCENDING")]
        for field in fields:
            for direction in self._single(collection, field):
                yield [(field, direction), (NAME, direction)]
        for index in self._composite:
            if index["collectionGroup"] == collection and _is_for_one_collection(index):
                columns = [(field["fieldPath"], field.get("order")) for field in index["fields"]]
                yield columns if columns[-1][0] == NAME else [*columns, (NAME, columns[-1][1])]

    def _single(self, collection, field):
        for path in (field, "*"):
            if (collection, path) in self._overrides:
                kept = filter(_is_for_one_collection, self._overrides[collection, path])
                return [index["order"] for index in kept if "order" in index]
        return ["ASCENDING", "DESCENDING"]


def _is_for_one_collection(index):
    return index.get("queryScope", "COLLECTION") == "COLLECTION"
