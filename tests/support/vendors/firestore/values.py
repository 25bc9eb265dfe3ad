"""Firestore's rules for names and values: what is allowed, how big it is, how it sorts."""

import re

from tests.support.grpc_server import require

_RESERVED = re.compile(r"__.*__", re.DOTALL)
_RANKS = {
    "null_value": 0,
    "boolean_value": 1,
    "integer_value": 2,
    "double_value": 2,
    "timestamp_value": 3,
    "string_value": 4,
    "bytes_value": 5,
    "reference_value": 6,
    "array_value": 8,
    "map_value": 9,
}


def split_name(name):
    """(The database's root and the collection, the document's id.)"""
    parts = name.split("/")
    require(len(parts) == 7 and parts[4] == "documents", f"Not a top-level document: {name}")
    for part in parts[5:]:
        require(part not in ("", ".", ".."), f"Invalid id: {name}")
        require(not _RESERVED.fullmatch(part), f"Reserved id: {name}")
        require(len(part.encode()) <= 1500, "An id is over 1,500 bytes.")
    return "/".join(parts[:6]), parts[6]


def check_document(document):
    name_size = sum(len(part.encode()) + 1 for part in document.name.split("/")[5:]) + 16
    require(name_size + _fields_size(document.fields, 0) + 32 <= 2**20, "A document is over 1 MiB.")


def _fields_size(fields, depth):
    for name in fields:
        require(name and not _RESERVED.fullmatch(name), f"Invalid field name: {name}")
    return sum(len(name.encode()) + 1 + _size(value, depth + 1) for name, value in fields.items())


def _size(value, depth):
    require(depth <= 20, "A document nests over 20 deep.")
    match value.WhichOneof("value_type"):
        case "map_value":
            return _fields_size(value.map_value.fields, depth)
        case "array_value":
            items = value.array_value.values
            require(not any(item.HasField("array_value") for item in items), "Nested arrays.")
            return sum(_size(item, depth + 1) for item in items)
        case "string_value":
            return len(value.string_value.encode()) + 1
        case "bytes_value":
            return len(value.bytes_value)
        case kind:
            require(kind, "A value has no type.")
            return 1 if kind in ("null_value", "boolean_value") else 8


def sort_key(value):
    kind = value.WhichOneof("value_type")
    content = getattr(value, kind)
    match kind:
        case "timestamp_value":
            content = content.ToMicroseconds()
        case "string_value":
            content = content.encode()[:1500]
        case "bytes_value":
            content = content[:1500]
        case "array_value":
            content = tuple(map(sort_key, content.values))
        case "map_value":
            content = tuple(sorted((name, sort_key(v)) for name, v in content.fields.items()))
    return _RANKS[kind], content
