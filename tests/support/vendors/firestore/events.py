"""Eventarc: Firestore's changes as binary-mode CloudEvents with a protobuf body."""

import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import quote

from google.events.cloud.firestore import DocumentEventData

from tests.support.delivery import Courier, post


@dataclass(frozen=True)
class Event:
    headers: dict[str, str]
    body: bytes


def event_for(old, new):
    data = DocumentEventData.pb()()
    for part, document in ((data.old_value, old), (data.value, new)):
        if document is not None:
            part.ParseFromString(document.SerializeToString())
    _, project, _, database, _, path = (data.value.name or data.old_value.name).split("/", 5)
    headers = {
        "Content-Type": "application/protobuf",
        "ce-specversion": "1.0",
        "ce-id": str(uuid.uuid4()),
        "ce-time": datetime.now(UTC).isoformat(),
        "ce-type": "google.cloud.firestore.document.v1.written",
        "ce-source": f"//firestore.googleapis.com/projects/{project}/databases/{database}",
        "ce-subject": f"documents/{quote(path)}",
        "ce-document": quote(path),
        "ce-project": project,
        "ce-database": database,
    }
    return Event(headers, data.SerializeToString())


class Trigger:
    """`target` is a loopback URL or a function of an `Event`; `sign(url)` gives a bearer token."""

    def __init__(self, server, collections, target, chaos=None, sign=None):
        self.target = target
        self.courier = Courier(chaos)
        self._collections = collections
        self._sign = sign
        server.listeners.append(self._changed)

    def _changed(self, old, new):
        if (old if new is None else new).name.split("/")[5] in self._collections:
            event = event_for(old, new)
            self.courier.add(lambda _retries: self._deliver(event))

    def _deliver(self, event):
        if callable(self.target):
            self.target(event)
            return
        signed = {"Authorization": f"Bearer {self._sign(self.target)}"} if self._sign else {}
        post(self.target, event.body, event.headers | signed, timeout=540)
