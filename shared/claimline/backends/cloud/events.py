"""Firestore's change events, as Eventarc delivers them."""

from google.events.cloud.firestore import DocumentEventData
from google.protobuf.json_format import ParseError
from google.protobuf.message import DecodeError

from claimline.backends.cloud.names import from_firestore_id
from claimline.errors import BadInput


def changed_document(data: bytes, content_type: str) -> tuple[str, str]:
    """Return the collection and id that a Firestore event names.

    Events come late and twice, so the contents that they carry are not used.
    """
    try:
        if "json" in content_type.lower():
            event = DocumentEventData.from_json(data, ignore_unknown_fields=True)
        else:
            event = DocumentEventData.deserialize(data)
    except (DecodeError, ParseError, ValueError, TypeError):
        raise BadInput("The body is not a Firestore event.", code="bad_event") from None
    # A delete has only the old value.
    match (event.value.name or event.old_value.name).split("/"):
        case ["projects", _, "databases", _, "documents", collection, name]:
            return collection, from_firestore_id(name)
    raise BadInput("The event names no top-level document.", code="bad_event")
