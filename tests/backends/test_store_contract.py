"""What every `Store` does. Set FIRESTORE_EMULATOR_HOST to run the Firestore half elsewhere."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from claimline.method.constants import MB

AWKWARD_IDS = [
    *("", ".", "..", ".0", "/", "a/b", "a.1b", "__aB3dEfG__", "_", "_.", "__id7__", "!", "!00"),
    *(" ", "a\x00b", "A", "a", "a-b", "a_b", "é", "\uffff", "😀", "%2F", "'; --", " " * 400),
]


def ids(rows):
    return [id for id, _ in rows]


def fill(store, docs, collection="things"):
    store.transact(lambda tx: [tx.put(collection, id, doc) for id, doc in docs.items()])


def paged(store, where=(), **options):
    rows = []
    while page := store.query(
        "things", where, limit=2, after=rows[-1] if rows else None, **options
    ):
        rows += page
    return ids(rows)


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


def test_a_document_reads_back_with_its_types(store):
    doc = {
        "a.b `c`": [1, 1.0, True, None, "1", b"1", {"list": [{}], "bytes": b"\x00\xff"}],
        "big": 2**63 - 1,
        "empty": [],
        "text": "naïve\x00\n😀",
        "zero": 0,
    }
    store.put("things", "a", doc)
    found = store.get("things", "a")
    assert found == doc
    assert list(map(type, found["a.b `c`"])) == list(map(type, doc["a.b `c`"]))


def test_a_put_replaces_the_whole_document(store):
    store.put("things", "a", {"old": 1})
    store.put("things", "a", {})
    assert store.get("things", "a") == {}
    assert store.count("things", [("old", "==", 1)]) == 0


def test_a_delete_can_be_repeated_and_leaves_no_collection(store):
    store.put("things", "a", {})
    store.put("others", "a", {})
    store.delete("things", "a")
    store.delete("things", "a")
    assert store.get("things", "a") is None
    assert store.collections() == ["others"]


def test_any_id_round_trips_and_sorts_by_its_bytes(store):
    fill(store, {id: {"id": id} for id in AWKWARD_IDS})
    assert store.get_many("things", AWKWARD_IDS) == [{"id": id} for id in AWKWARD_IDS]
    assert paged(store) == sorted(AWKWARD_IDS, key=str.encode)


@pytest.mark.parametrize("id", ["x" * 401, "\ud800"], ids=["long", "half a character"])
def test_an_impossible_id_is_never_found_and_cannot_be_written(store, id):
    assert store.get("things", id) is None
    assert store.transact(lambda tx: tx.get("things", id)) is None
    assert store.query("things", [("kind", "==", id)], after=(id, {})) == []
    with pytest.raises(ValueError, match="400 bytes"):
        store.put("things", id, {})


def test_get_many_answers_in_the_order_asked(store):
    fill(store, {"a": {"n": 1}, "b": {"n": 2}})
    assert store.get_many("things", ["a", "x", "b", "a"]) == [{"n": 1}, None, {"n": 2}, {"n": 1}]
    assert store.get_many("things", []) == []


def test_the_largest_and_deepest_documents_fit(store):
    docs = {" " * 400: {"data": b"\xff" * (MB - 1600)}, "deep": nested(20)}
    fill(store, docs)
    assert dict(store.query("things")) == docs


@pytest.mark.parametrize(
    "doc",
    [
        {"data": b"x" * MB},
        {"text": "é" * (MB // 2)},
        {"lists": [[1]]},
        {"n": 2**63},
        {"n": float("nan")},
        {"inner": {"__name__": 1}},
        {"": 1},
        {1: 1},
        {"_format": 1},
        {"set": {1}},
        {"text": "\ud800"},
        {"expires_at": "soon"},
        nested(21),
    ],
)
def test_what_firestore_would_refuse_is_refused(store, doc):
    with pytest.raises(ValueError):
        store.put("things", "a", doc)
    assert store.collections() == []


def test_a_filter_matches_only_its_own_type(store):
    values = {"int": 1, "float": 1.0, "true": True, "text": "1", "null": None, "list": [1]}
    fill(store, {id: {"n": value} for id, value in values.items()} | {"absent": {}})
    assert ids(store.query("things", [("n", "==", 1)])) == ["float", "int"]
    assert ids(store.query("things", [("n", "==", True)])) == ["true"]
    assert ids(store.query("things", [("n", "<", 5)])) == ["float", "int"]
    assert ids(store.query("things", [("n", ">=", "")])) == ["text"]


def test_order_is_by_value_then_id_and_leaves_out_documents_without_the_field(store):
    values = [None, False, True, -1e30, -2, -0.5, 0, 0, 0, 0.1, 10, 2**62, 2**62 + 1, "", "Z", "é"]
    names = [f"{place:02}" for place in range(len(values))]
    fill(store, {id: {"n": n} for id, n in zip(names, values, strict=True)} | {"absent": {}})
    assert paged(store, order_by="n") == names
    assert paged(store, order_by="n", descending=True) == names[::-1]


def test_filters_order_pages_and_counts_combine(store):
    fill(store, {f"t{9 - n}": {"kind": "ab"[n % 2], "n": n, "on": n < 5} for n in range(10)})
    where = [("kind", "==", "a"), ("n", ">", 0), ("n", "<=", 6)]
    assert paged(store, where) == ["t7", "t5", "t3"]
    assert paged(store, where, order_by="n", descending=True) == ["t3", "t5", "t7"]
    assert paged(store, where[:1], order_by="kind", descending=True)[:2] == ["t9", "t7"]
    assert store.count("things", where) == 3
    assert store.count("things", [("kind", "==", "b"), ("on", "==", True)]) == 2
    assert (store.count("things"), store.count("others")) == (10, 0)
    assert store.query("things", limit=0) == []


def test_paging_goes_on_after_the_last_row_is_deleted(store):
    fill(store, {id: {"n": 1} for id in "abc"})
    (first,) = store.query("things", order_by="n", limit=1)
    store.delete("things", "a")
    assert ids(store.query("things", order_by="n", after=first)) == ["b", "c"]


@pytest.mark.parametrize(
    "options",
    [
        {"where": [("a", ">", 1), ("b", ">", 1)]},
        {"where": [("a", ">", 1)], "order_by": "b"},
        {"where": [("a') OR 1 --", "==", 1)]},
        {"descending": True},
    ],
)
def test_a_query_that_one_store_cannot_answer_is_refused_by_both(store, options):
    with pytest.raises(ValueError):
        store.query("things", **options)


def test_expiry_reads_back_as_seconds_and_can_be_queried(store):
    moments = {"old": 1_700_000_000.123456, "new": 1_900_000_000, "never": None}
    fill(store, {id: {"expires_at": at} for id, at in moments.items()} | {"kept": {}})
    due = [("expires_at", "<=", 1_800_000_000)]
    assert store.query("things", due) == [("old", {"expires_at": moments["old"]})]
    assert store.count("things", due) == 1
    assert paged(store, [("expires_at", ">", 0)]) == ["old", "new"]


def test_a_transaction_that_raises_writes_nothing_and_holds_nothing(store):
    def work(tx):
        tx.get("things", "a")
        tx.put("things", "a", {})
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        store.transact(work)
    assert store.get("things", "a") is None
    store.put("things", "a", {"n": 1})
    assert store.transact(lambda tx: tx.get("things", "a")) == {"n": 1}


def test_a_read_after_a_write_is_refused(store):
    with pytest.raises(ValueError, match="before its first write"):
        store.transact(lambda tx: (tx.delete("things", "a"), tx.get("things", "b")))


def test_a_transaction_holds_500_writes(store):
    with pytest.raises(ValueError, match="500"):
        fill(store, {str(n): {} for n in range(501)})
    fill(store, {str(n): {} for n in range(500)})
    assert store.count("things") == 500


def test_fifty_simultaneous_transactions_on_one_document_all_count(store):
    def increment(tx):
        n = (tx.get("things", "counter") or {"n": 0})["n"] + 1
        tx.put("things", "counter", {"n": n})
        return n

    with ThreadPoolExecutor(50) as pool:
        assert sorted(pool.map(store.transact, [increment] * 50)) == list(range(1, 51))


def test_transactions_that_write_different_documents_still_see_each_other(store):
    def take_the_only_seat(mine):
        def work(tx):
            if not any(tx.get("things", id) for id in "abcdefgh"):
                tx.put("things", mine, {"seated": True})

        store.transact(work)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(take_the_only_seat, "abcdefgh"))
    assert store.count("things") == 1


def test_a_list_is_found_by_any_text_that_it_holds(store):
    for id, words in {"a": ["lake", "é"], "b": ["dam"], "c": [], "d": "lake"}.items():
        store.put("things", id, {"words": words})
    assert [id for id, _ in store.query("things", [("words", "holds", ("dam", "é"))])] == ["a", "b"]
    assert store.count("things", [("words", "holds", ("lake",))]) == 1
    with pytest.raises(ValueError):
        store.query("things", [("words", "holds", ())])


def test_documents_of_several_collections_are_read_together_in_the_order_asked(store):
    store.put("things", "a", {"n": 1})
    store.put("others", "a", {"n": 2})
    names = [("others", "a"), ("things", "b"), ("things", "\ud800"), ("things", "a")] * 2
    expected = [{"n": 2}, None, None, {"n": 1}] * 2
    assert store.get_together(names) == expected
    assert store.transact(lambda tx: tx.get_together(names)) == expected
    with pytest.raises(ValueError, match="before its first write"):
        store.transact(lambda tx: (tx.delete("things", "a"), tx.get_together(names)))


def test_of_many_that_put_a_new_document_one_does(store):
    with ThreadPoolExecutor(8) as pool:
        did = list(pool.map(lambda n: store.put_if_new("things", "a", {"n": n}), range(8)))
    assert did.count(True) == 1
    assert store.get("things", "a") == {"n": did.index(True)}
