"""What is particular to Firestore: cost, failures, names and events."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from google.auth.credentials import AnonymousCredentials
from google.events.cloud.firestore import DocumentEventData
from grpc import StatusCode
from hypothesis import given
from hypothesis import strategies as st

from claimline.backends.cloud import documents
from claimline.backends.cloud.events import changed_document
from claimline.backends.cloud.names import from_firestore_id, to_firestore_id
from claimline.backends.cloud.store import FirestoreStore
from claimline.errors import BadInput, ClaimlineError, Unavailable
from claimline.hosted.analyses.leases import Leases
from tests.support.delivery import wait_until
from tests.support.vendors.firestore.events import Trigger
from tests.support.vendors.firestore.values import split_name

FUNCTION = """
import json, functions_framework
from claimline.backends.cloud.events import changed_document
@functions_framework.cloud_event
def rescore(event):
    print(json.dumps(changed_document(event.data, event["datacontenttype"])))
"""
# In a process of its own, because loading a function changes the import path and the logging.
POSTS_AN_EVENT = """
import json, sys, functions_framework
app = functions_framework.create_app("rescore", sys.argv[1])
app.test_client().post("/", data=sys.stdin.buffer.read(), headers=json.loads(sys.argv[2]))
"""

ids = st.text('_./!01 \x00"-aé', max_size=6) | st.text(max_size=100)


@pytest.fixture
def store(firestore):
    return FirestoreStore("demo-x", "(default)", firestore.host)


def increment(tx):
    tx.put("things", "counter", {"n": (tx.get("things", "counter") or {"n": 0})["n"] + 1})


@given(st.lists(ids, unique=True))
def test_escaped_ids_are_valid_reversible_and_in_the_same_order(some):
    names = [to_firestore_id(id) for id in sorted(some)]
    assert [from_firestore_id(name) for name in sorted(names)] == sorted(some)
    for name in names:
        assert split_name(f"projects/p/databases/d/documents/things/{name}")[1] == name


def test_a_get_is_one_call_and_one_read_and_a_count_reads_no_documents(store, firestore):
    store.get("things", "a")
    assert (firestore.calls, firestore.reads) == ({"BatchGetDocuments": 1}, {"things": 1})
    store.transact(lambda tx: [tx.put("others", str(n), {}) for n in range(30)])
    assert store.count("others") == 30
    assert (firestore.reads["others"], firestore.writes["others"]) == (1, 30)


def test_expiry_is_stored_as_a_timestamp(store, firestore):
    store.put("things", "a", {"expires_at": 1_800_000_000.5})
    stored = firestore.documents("things")["a"].fields["expires_at"]
    assert stored.timestamp_value.ToMilliseconds() == 1_800_000_000_500


def test_a_newer_format_is_refused(store, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(documents, "FORMAT", 2)
        store.put("things", "a", {})
    for read in (lambda: store.get("things", "a"), lambda: store.query("things")):
        with pytest.raises(ClaimlineError, match=r"newer Claimline \(format 2"):
            read()


@pytest.mark.parametrize(
    ("method", "code"),
    [
        ("BatchGetDocuments", StatusCode.UNAVAILABLE),
        ("BatchGetDocuments", StatusCode.ABORTED),
        ("BatchGetDocuments", StatusCode.DEADLINE_EXCEEDED),
        ("Commit", StatusCode.ABORTED),
    ],
)
def test_a_transaction_that_surely_failed_runs_again(store, firestore, method, code):
    firestore.faults.once(method, code)
    store.transact(increment)
    assert (firestore.faults.struck, store.get("things", "counter")) == (1, {"n": 1})


def test_a_commit_whose_answer_is_lost_does_not_run_again(store, firestore):
    firestore.faults.once("Commit", StatusCode.DEADLINE_EXCEEDED, after=True)
    with pytest.raises(Unavailable, match="did not confirm"):
        store.transact(increment)
    assert store.get("things", "counter") == {"n": 1}


def test_a_lease_whose_taking_was_not_confirmed_is_still_ours(store, firestore):
    firestore.faults.once("Commit", StatusCode.DEADLINE_EXCEEDED, after=True)
    with Leases(store, time.time, 60).named("work") as lease:
        lease.commit(increment)
    assert (firestore.faults.struck, lease.had_lapsed) == (1, False)
    assert (store.get("things", "counter"), store.count("leases")) == ({"n": 1}, 0)


def test_a_deployment_opens_its_channel_with_the_librarys_own_options(firestore, monkeypatch):
    opened = {}

    def on_loopback(host, credentials, options, **_):
        opened.update(options, host=host)
        return grpc.insecure_channel(firestore.host, [*options, ("grpc.enable_http_proxy", 0)])

    monkeypatch.setattr("google.auth.default", lambda **_: (AnonymousCredentials(), None))
    monkeypatch.setattr("google.api_core.grpc_helpers.create_channel", on_loopback)
    store = FirestoreStore("demo-x", "(default)")
    store.transact(increment)
    assert store.get("things", "counter") == {"n": 1}
    assert opened["host"] == "firestore.googleapis.com:443"
    assert opened["grpc.max_receive_message_length"] == -1


@pytest.mark.slow
def test_random_faults_never_lose_or_double_a_confirmed_transaction(store, firestore):
    def confirmed(_):
        try:
            store.transact(increment)
        except Unavailable:
            return False
        return True

    firestore.faults.at_random(0.1, seed=1)
    with ThreadPoolExecutor(4) as pool:
        count = sum(pool.map(confirmed, range(40)))
    firestore.faults.at_random(0)
    assert firestore.faults.struck
    assert 0 < count <= store.get("things", "counter")["n"] <= 40


def test_every_method_reports_an_outage(store, firestore):
    firestore.faults.down = True
    calls = [
        lambda: store.get("things", "a"),
        lambda: store.put("things", "a", {}),
        lambda: store.put_if_new("things", "a", {}),
        lambda: store.query("things"),
        lambda: store.count("things"),
        lambda: store.transact(increment),
        store.collections,
    ]
    with ThreadPoolExecutor(len(calls)) as pool:
        errors = [future.exception() for future in list(map(pool.submit, calls))]
    assert [type(error) for error in errors] == [Unavailable] * len(calls)


def test_a_missing_index_is_named(store):
    with pytest.raises(Unavailable, match=r'requires an index.*"colour".*"n"'):
        store.query("things", [("colour", "==", "grey")], order_by="n")


def test_events_name_the_document_in_protobuf_and_in_json(store, firestore):
    events = []
    trigger = Trigger(firestore, ["votes"], events.append)
    store.put("votes", "__a/é__", {"value": 1})
    store.put("votes", "__a/é__", {"value": -1})
    store.delete("votes", "__a/é__")
    wait_until(lambda: len(events) == 3)
    trigger.courier.close()
    for event in events:
        as_json = DocumentEventData.to_json(DocumentEventData.deserialize(event.body)).encode()
        assert changed_document(event.body, "application/protobuf") == ("votes", "__a/é__")
        assert changed_document(as_json, "application/json; charset=utf-8") == ("votes", "__a/é__")


@pytest.mark.parametrize("content_type", ["application/protobuf", "application/json"])
@pytest.mark.parametrize("body", [b"", b"\xff\xff", b"{}", b"[1]", b"3", b'{"value":{"name":"a"}}'])
def test_a_body_that_is_no_event_is_bad_input(body, content_type):
    with pytest.raises(BadInput):
        changed_document(body, content_type)


def test_the_functions_framework_hands_an_event_over_whole(store, firestore, tmp_path):
    events = []
    trigger = Trigger(firestore, ["votes"], events.append)
    store.put("votes", "a b/é", {"value": 1})
    (event,) = wait_until(lambda: events)
    trigger.courier.close()
    (tmp_path / "main.py").write_text(FUNCTION)
    printed = subprocess.check_output(
        [sys.executable, "-c", POSTS_AN_EVENT, tmp_path / "main.py", json.dumps(event.headers)],
        input=event.body,
    )
    assert json.loads(printed) == ["votes", "a b/é"]
