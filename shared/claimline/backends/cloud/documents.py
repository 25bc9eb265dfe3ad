"""Our documents and queries as Firestore's protobuf messages.

These are the bare messages: the client's wrappers convert several times slower.
"""

from typing import Any

from google.cloud.firestore_v1 import types

from claimline.backends.cloud.names import to_firestore_id
from claimline.backends.rules import EXPIRY_FIELD, FORMAT, FORMAT_FIELD, Query, check_format
from claimline.ports.storage import Doc

_Document: Any = types.Document.pb()
_StructuredQuery: Any = types.StructuredQuery.pb()
_COMPARISONS = {
    "==": "EQUAL",
    "holds": "ARRAY_CONTAINS_ANY",
    "<": "LESS_THAN",
    "<=": "LESS_THAN_OR_EQUAL",
    ">": "GREATER_THAN",
    ">=": "GREATER_THAN_OR_EQUAL",
}
# A bool is an int too, so it comes first.
_SCALARS = (
    (bool, "boolean_value"),
    (int, "integer_value"),
    (float, "double_value"),
    (str, "string_value"),
    (bytes, "bytes_value"),
)


def document_name(root: str, collection: str, id: str) -> str:
    return f"{root}/{collection}/{to_firestore_id(id)}"


def to_document(name: str, doc: Doc) -> Any:
    """Convert a document to Firestore's message.

    Each carries the format version, so that checking it costs no read.
    """
    document = _Document(name=name)
    for field, value in (doc | {FORMAT_FIELD: FORMAT}).items():
        _set_field(document.fields[field], field, value)
    return document


def from_document(document: Any) -> Doc:
    doc = {field: _value(value) for field, value in document.fields.items()}
    check_format(doc.pop(FORMAT_FIELD, FORMAT), "A Firestore document")
    return doc


def to_structured_query(root: str, query: Query, descending: bool = False) -> Any:
    message = _StructuredQuery(from_=[{"collection_id": query.collection}])
    for field, comparison, value in query.where:
        message.where.composite_filter.op = "AND"
        term = message.where.composite_filter.filters.add().field_filter
        term.field.field_path = field
        term.op = _COMPARISONS[comparison]
        _set_field(term.value, field, value)
    direction = "DESCENDING" if descending else "ASCENDING"
    for field in filter(None, (query.order_by, "__name__")):
        message.order_by.add(field={"field_path": field}, direction=direction)
    if query.after is not None:
        value, id = query.after
        if query.order_by:
            _set_field(message.start_at.values.add(), query.order_by, value)
        message.start_at.values.add(reference_value=document_name(root, query.collection, id))
    return message


def _set_field(message: Any, field: str, value: Any) -> None:
    if field == EXPIRY_FIELD and value is not None:
        # A time-to-live policy acts only on a real timestamp.
        message.timestamp_value.FromMicroseconds(round(value * 1e6))
    else:
        _set(message, value)


def _set(message: Any, value: Any) -> None:
    if value is None:
        message.null_value = 0
    elif isinstance(value, dict):
        message.map_value.SetInParent()
        for field, item in value.items():
            _set(message.map_value.fields[field], item)
    elif isinstance(value, list):
        message.array_value.SetInParent()
        for item in value:
            _set(message.array_value.values.add(), item)
    else:
        setattr(message, next(name for kind, name in _SCALARS if isinstance(value, kind)), value)


def _value(message: Any) -> Any:
    match kind := message.WhichOneof("value_type"):
        case "null_value":
            return None
        case "map_value":
            return {field: _value(item) for field, item in message.map_value.fields.items()}
        case "array_value":
            return [_value(item) for item in message.array_value.values]
        case "timestamp_value":
            return message.timestamp_value.ToMicroseconds() / 1e6
        case _:
            return getattr(message, kind)
