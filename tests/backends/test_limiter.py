from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count, pairwise, repeat
from unittest.mock import Mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claimline.backends.cloud.store import FirestoreStore
from claimline.backends.limiter import StoreRateLimiter
from claimline.backends.local.store import SqliteStore

START = 1_800_000_000.3


def after_meeting_rivals(store, clock):
    """A limiter that found its next two slots taken, a few seconds before START."""
    now = [lambda: START - 5]
    *rivals, limiter = (StoreRateLimiter(store, lambda: now[0]()) for _ in range(3))
    for each in (*rivals, limiter):
        assert each.reserve("index", 200, 1) is not None
    now[0] = clock
    return limiter


def test_simultaneous_workers_each_get_their_own_turn(store):
    def reserve(_):
        return StoreRateLimiter(store, lambda: START).reserve("index", 2, max_wait=30)

    with ThreadPoolExecutor(12) as pool:
        waits = list(pool.map(reserve, range(12)))
    assert None not in waits
    assert all(later - earlier > 0.499 for earlier, later in pairwise(sorted(waits)))


@pytest.mark.parametrize("per_second", [10, 1000])
def test_a_store_slower_than_the_limit_still_books(store, per_second):
    ticks = count(START, 0.25)
    assert StoreRateLimiter(store, lambda: next(ticks)).reserve("index", per_second, 30) is not None


def test_a_fast_limit_is_booked_many_requests_at_a_time_and_still_shared(store):
    ours, theirs = (StoreRateLimiter(store, lambda: START) for _ in range(2))
    waits = [limiter.reserve("index", 200, 5) for limiter in (ours, theirs) * 20]
    assert store.count("rate_slots") == 2
    assert all(later - earlier > 0.0049 for earlier, later in pairwise(sorted(waits)))


def test_a_worker_looks_before_it_books_only_while_it_remembers_rivals(store):
    now = [START]
    limiter = after_meeting_rivals(store, lambda: now[0])
    store.get_many = Mock(wraps=store.get_many)
    limiter.reserve("index", 200, 5)
    assert store.get_many.call_count == 1
    now[0] += 10
    waits = [limiter.reserve("index", 200, 5) for _ in range(60)]
    assert waits == pytest.approx([number / 200 for number in range(60)], abs=1e-3)
    assert store.get_many.call_count == 1


def test_a_worker_never_takes_its_own_booking_for_a_rival(store):
    # Its first slot passes while it is being booked, so it books one that is still ahead.
    ticks = chain([START + 0.03] * 5, repeat(START + 0.12))
    limiter = after_meeting_rivals(store, lambda: next(ticks))
    waits = [limiter.reserve("index", 200, 5) for _ in range(60)]
    assert waits == pytest.approx([0.08 + number / 200 for number in range(60)], abs=1e-3)


def test_a_refusal_books_nothing_and_limits_are_apart(store):
    limiter = StoreRateLimiter(store, lambda: START)
    assert limiter.reserve("index", 0.2, max_wait=0) == 0
    assert limiter.reserve("index", 0.2, max_wait=4) is None
    assert limiter.reserve("other", 0.2, max_wait=0) == 0
    assert limiter.reserve("index", 0.2, max_wait=5) == pytest.approx(5)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rate=st.floats(0.1, 500), gaps=st.lists(st.floats(0, 2), max_size=20), data=st.data())
def test_bookings_are_never_closer_than_the_limit_allows(database, rate, gaps, data):
    with database.transaction() as connection:
        connection.execute("DELETE FROM documents")
    now, moments = [START], []
    limiter = StoreRateLimiter(SqliteStore(database), lambda: now[0])
    for gap in gaps:
        now[0] += gap / rate
        max_wait = data.draw(st.floats(0, 3))
        if (wait := limiter.reserve("index", rate, max_wait)) is not None:
            assert wait <= max_wait + 1e-3
            moments.append(now[0] + wait)
    assert bool(moments) == bool(gaps)
    assert all(later - earlier >= 1 / rate - 1e-3 for earlier, later in pairwise(sorted(moments)))


def test_a_slot_from_an_earlier_lap_is_free(store):
    now = [START]
    limiter = StoreRateLimiter(store, lambda: now[0])
    limiter.reserve("index", 1, 0)
    now[0] += 4096
    assert limiter.reserve("index", 1, 0) == 0
    assert store.count("rate_slots") == 1


def test_nothing_is_booked_while_the_store_is_down(firestore):
    limiter = StoreRateLimiter(FirestoreStore("demo-x", "(default)", firestore.host))
    firestore.faults.down = True
    assert limiter.reserve("index", 100, 10) is None


def test_a_slow_look_at_the_slots_does_not_put_the_request_off(store):
    now, look = [START], store.get_many

    def slowly(*arguments):
        now[0] += 0.25
        return look(*arguments)

    limiter = after_meeting_rivals(store, lambda: now[0])
    store.get_many = slowly
    assert limiter.reserve("index", 200, 5) == 0
    assert now[0] > START
