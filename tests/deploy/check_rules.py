"""firestore.rules as a client meets them. Only Google's emulator can evaluate them:

firebase emulators:exec --only firestore --project demo-claimline "pytest THIS_FILE"
"""

import os

import httpx
import jwt
import pytest

from claimline.backends.cloud.store import FirestoreStore
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import ACCOUNTS, Account, VideoRecord
from claimline.method.report.report import Video
from tests.support.backends import PROJECT
from tests.support.delivery import is_loopback

# The emulator takes an unsigned token for a signed-in user.
ADA = jwt.encode({"sub": "ada", "user_id": "ada", "aud": PROJECT}, None, "none")
PUBLIC = ("reports/public", "report_chunks/public.1")
PRIVATE = ("reports/unlisted", "report_chunks/unlisted.1", "accounts/ada", "votes/none")


@pytest.fixture(scope="module")
def emulator():
    host = os.environ["FIRESTORE_EMULATOR_HOST"]
    assert is_loopback(f"http://{host}")
    store = FirestoreStore(PROJECT, "(default)", host)
    for name, listed in (("public", True), ("unlisted", False)):
        two_chunks = documents.Published(bytes(1_000_001), "etag", listed, complete=True)
        documents.write(store, VideoRecord(video=Video(id=name), listed=listed), two_chunks)
    ACCOUNTS.put(store, "ada", Account(id="ada"))
    return f"http://{host}/v1/projects/{PROJECT}/databases/(default)/documents/"


@pytest.fixture(params=[{}, {"Authorization": f"Bearer {ADA}"}], ids=["stranger", "signed in"])
def client(request, emulator):
    with httpx.Client(base_url=emulator, headers=request.param, trust_env=False) as client:
        yield client


@pytest.mark.parametrize("path", PUBLIC)
def test_anyone_can_get_a_public_report(client, path):
    assert client.get(path).status_code == 200


def test_a_listener_can_wait_for_a_report_that_is_not_there_yet(client):
    assert client.get("reports/later").status_code == 404


@pytest.mark.parametrize("path", [*PRIVATE, "reports", "report_chunks", "accounts"])
def test_nothing_else_can_be_got_or_listed(client, path):
    assert client.get(path).status_code == 403


@pytest.mark.parametrize("path", [*PUBLIC, *PRIVATE, "reports/new"])
def test_clients_write_nothing(client, path):
    listed = {"fields": {"listed": {"booleanValue": True}}}
    assert client.patch(path, json=listed).status_code == 403
    assert client.delete(path).status_code == 403
