import os
import uuid

import pytest

from claimline.backends.cloud.store import FirestoreStore
from claimline.backends.local.database import Database
from claimline.backends.local.store import SqliteStore
from tests.support.backends import LoopbackCloud
from tests.support.vendors.firestore.server import FirestoreServer

INDEXES = {
    "indexes": [
        {
            "collectionGroup": "things",
            "fields": [
                {"fieldPath": "kind", "order": "ASCENDING"},
                {"fieldPath": "n", "order": direction},
            ],
        }
        for direction in ("ASCENDING", "DESCENDING")
    ]
}


@pytest.fixture
def database(tmp_path):
    database = Database(tmp_path / "state" / "claimline.db")
    yield database
    database.close()


@pytest.fixture
def firestore():
    with FirestoreServer(INDEXES) as server:
        yield server


@pytest.fixture(params=["sqlite", "firestore"])
def store(request):
    if request.param == "sqlite":
        return SqliteStore(request.getfixturevalue("database"))
    host = os.environ.get("FIRESTORE_EMULATOR_HOST") or request.getfixturevalue("firestore").host
    # A project of its own keeps each test apart on a shared emulator.
    return FirestoreStore(f"demo-{uuid.uuid4().hex[:12]}", "(default)", host)


@pytest.fixture
def cloud():
    with LoopbackCloud() as cloud:
        yield cloud
