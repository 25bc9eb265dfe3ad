"""One collection's documents, and queries over them."""

import heapq
import operator
from collections import defaultdict

from google.cloud.firestore_v1.types import StructuredQuery
from grpc import StatusCode

from tests.support.grpc_server import require
from tests.support.vendors.firestore.indexes import NAME
from tests.support.vendors.firestore.values import sort_key, split_name

_Operator = StructuredQuery.FieldFilter.Operator
_RANGES = {
    _Operator.LESS_THAN: operator.lt,
    _Operator.LESS_THAN_OR_EQUAL: operator.le,
    _Operator.GREATER_THAN: operator.gt,
    _Operator.GREATER_THAN_OR_EQUAL: operator.ge,
}


def supported(condition, what):
    require(condition, f"This test server does not do {what}.", StatusCode.UNIMPLEMENTED)


class Plan:
    """A checked query."""

    def __init__(self, query):
        asked = {field.name for field, _ in query.ListFields()}
        supported(asked <= {"from_", "where", "order_by", "start_at", "limit"}, f"all of {asked}")
        self.equal, self.ranges, self.held = [], [], []
        for term in _terms(query.where):
            if term.op == _Operator.ARRAY_CONTAINS_ANY:
                wanted = {sort_key(each) for each in term.value.array_value.values}
                require(0 < len(wanted) <= 30 and not self.held, "Too many array filters.")
                self.held.append((term.field.field_path, wanted))
                continue
            field, key = term.field.field_path, sort_key(term.value)
            if term.op == _Operator.EQUAL:
                self.equal.append((field, key))
            else:
                supported(term.op in _RANGES, "this operator")
                self.ranges.append((field, _RANGES[term.op], key))
        self.order = self._order(query)
        self.descending = self.order[0][1] == "DESCENDING"
        self.limit = query.limit.value if query.HasField("limit") else None
        self.start = None
        if query.HasField("start_at"):
            values = query.start_at.values
            supported(len(values) == len(self.order) and not query.start_at.before, "this cursor")
            split_name(values[-1].reference_value)
            self.start = tuple(map(sort_key, values))

    def _order(self, query):
        order = [
            (by.field.field_path, "DESCENDING" if by.direction == 2 else "ASCENDING")
            for by in query.order_by
        ]
        direction = order[-1][1] if order else "ASCENDING"
        supported(all(other == direction for _, other in order), "mixed directions")
        implied = [*sorted({field for field, _, _ in self.ranges}), NAME]
        order += [(field, direction) for field in implied if field not in dict(order)]
        require(order[-1][0] == NAME, "No field can be ordered after the name.")
        require(not dict(order).keys() & dict(self.equal), "An ordered field has an equality.")
        return order


def _terms(where):
    match where.WhichOneof("filter_type"):
        case None:
            return []
        case "field_filter":
            return [where.field_filter]
        case kind:
            supported(kind == "composite_filter" and where.composite_filter.op == 1, "this filter")
            return [term for part in where.composite_filter.filters for term in _terms(part)]


class Collection:
    def __init__(self):
        self.documents = {}
        self._keys = {}
        self._having = defaultdict(set)

    def write(self, id, document):
        """None deletes."""
        self.documents.pop(id, None)
        for entry in self._keys.pop(id, {}).items():
            self._having[entry].discard(id)
            if not self._having[entry]:
                del self._having[entry]
        if document is not None:
            keys = {field: sort_key(value) for field, value in document.fields.items()}
            self.documents[id] = document
            self._keys[id] = keys | {NAME: (6, document.name)}
            for entry in self._keys[id].items():
                self._having[entry].add(id)

    def matching(self, plan):
        ids = self.documents.keys()
        if plan.equal:
            sets = sorted((self._having.get(entry, set()) for entry in plan.equal), key=len)
            ids = set.intersection(*sets)
        for field, wanted in plan.held:
            lists = ((id, self.documents[id].fields.get(field)) for id in ids)
            ids = [id for id, v in lists if v and wanted & {*map(sort_key, v.array_value.values)}]
        for field, _ in plan.order[:-1]:
            ids = [id for id in ids if field in self._keys[id]]
        for field, compare, bound in plan.ranges:
            keyed = ((id, self._keys[id][field]) for id in ids)
            ids = [id for id, key in keyed if key[0] == bound[0] and compare(key, bound)]
        return ids

    def run(self, plan):
        fields = [field for field, _ in plan.order]
        rows = [(tuple(map(self._keys[id].get, fields)), id) for id in self.matching(plan)]
        if plan.start is not None:
            beyond = operator.lt if plan.descending else operator.gt
            rows = [row for row in rows if beyond(row[0], plan.start)]
        first = heapq.nlargest if plan.descending else heapq.nsmallest
        limit = len(rows) if plan.limit is None else plan.limit
        return [self.documents[id] for _, id in first(limit, rows)]
