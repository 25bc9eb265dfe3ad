"""The loopback Firestore refuses what the real one does, asked through Google's usual client."""

import pytest
from google.api_core.exceptions import Aborted, FailedPrecondition, InvalidArgument
from google.auth.credentials import AnonymousCredentials
from google.cloud.firestore import Client, FieldFilter

from tests.support.vendors.firestore.server import FirestoreServer

CALL = {"timeout": 10, "retry": None}
UP, DOWN = "ASCENDING", "DESCENDING"


def composite(*fields):
    columns = [{"fieldPath": field, "order": order} for field, order in fields]
    return {"collectionGroup": "things", "queryScope": "COLLECTION", "fields": columns}


INDEXES = {
    "indexes": [
        composite(("a", UP), ("n", DOWN)),
        composite(("b", UP), ("n", DOWN)),
        composite(("c", UP), ("d", UP), ("n", UP)),
    ],
    "fieldOverrides": [
        {"collectionGroup": "things", "fieldPath": "body", "indexes": []},
        {"collectionGroup": "things", "fieldPath": "up", "indexes": [{"order": UP}]},
        {"collectionGroup": "bare", "fieldPath": "*", "indexes": []},
    ],
}


@pytest.fixture(scope="module")
def client():
    with FirestoreServer(INDEXES, idle_seconds=0.1) as server, pytest.MonkeyPatch.context() as env:
        env.setenv("FIRESTORE_EMULATOR_HOST", server.host)
        client = Client("demo-x", AnonymousCredentials())
        env.undo()
        yield client


@pytest.mark.parametrize(
    ("collection", "equal", "order", "served"),
    [
        ("things", [], None, True),
        ("things", [], ("__name__", DOWN), False),
        ("things", ["x", "y"], None, True),
        ("things", [], ("n", DOWN), True),
        ("things", ["a"], ("n", DOWN), True),
        ("things", ["a"], ("n", UP), False),
        ("things", ["a", "b"], ("n", DOWN), True),
        ("things", ["a", "x"], ("n", DOWN), False),
        ("things", ["d", "c"], ("n", UP), True),
        ("things", ["c"], ("n", UP), False),
        ("things", ["body"], None, False),
        ("things", [], ("up", UP), True),
        ("things", [], ("up", DOWN), False),
        ("others", ["a"], ("n", DOWN), False),
        ("bare", ["x"], None, False),
    ],
)
def test_a_query_needs_an_index(client, collection, equal, order, served):
    query = client.collection(collection).limit(1)
    for field in equal:
        query = query.where(filter=FieldFilter(field, "==", 1))
    if order:
        query = query.order_by(order[0], direction=order[1])
    if served:
        assert query.get(**CALL) == []
    else:
        with pytest.raises(FailedPrecondition, match="requires an index"):
            query.get(**CALL)


@pytest.mark.parametrize(
    "docs",
    [
        {"__aB3dEfG__": {}},
        {"a": {"lists": [[1]]}},
        {"a": {"data": b"x" * 2**20}},
        {str(n): {} for n in range(501)},
    ],
)
def test_a_commit_past_a_limit_is_refused_whole(client, docs):
    batch = client.batch()
    for id, doc in ({"first": {}} | docs).items():
        batch.set(client.document("refused", id), doc)
    with pytest.raises(InvalidArgument):
        batch.commit(**CALL)
    assert client.collection("refused").get(**CALL) == []


def test_the_locks_of_a_killed_process_run_out(client):
    api, database = client._firestore_api, client._database_string
    held = api.begin_transaction({"database": database}, **CALL).transaction
    name = f"{database}/documents/locked/a"
    request = {"database": database, "transaction": held}
    list(api.batch_get_documents(request | {"documents": [name]}, **CALL))
    client.document("locked/a").set({"n": 1}, **CALL)
    with pytest.raises(Aborted):
        api.commit(request, **CALL)
