import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.method.scoring.independence import fingerprint, independent, is_copy
from claimline.method.scoring.selection import select
from tests.method.scoring.test_assessment import any_source
from tests.support.samples.records import source


def prose(seed, length):
    return " ".join(f"word{n}" for n in random.Random(seed).choices(range(400), k=length))


@pytest.mark.parametrize("shared", [{"work": "doi:10.1/a"}, {"voice": "courier.example"}])
def test_one_work_or_one_publisher_counts_once(shared):
    assert len(independent([source(**shared), source(**shared)])) == 1


def test_distinct_papers_in_one_journal_count_separately():
    papers = [source(publisher="J", work=doi, voice=doi) for doi in ("doi:10.1/a", "doi:10.1/b")]
    assert independent(papers) == papers


@pytest.mark.parametrize("length", [20, 60, 400, 3000])
def test_a_syndicated_copy_is_known_under_new_boilerplate(length):
    story = prose(1, length)
    one, other = (f"{prose(seed, length // 8)} {story} {prose(-seed, 3)}" for seed in (2, 3))
    assert is_copy(fingerprint(one), fingerprint(other))
    assert not is_copy(fingerprint(one), fingerprint(prose(4, length)))


def test_a_trimmed_copy_is_a_copy():
    story = prose(1, 900)
    assert is_copy(fingerprint(story), fingerprint(story[: len(story) // 3]))


def test_two_pages_that_share_one_short_sentence_are_independent():
    pages = (f"The Alder Dam was completed in 1936. {prose(seed, 30)}" for seed in (1, 2))
    assert not is_copy(*map(fingerprint, pages))


def test_the_same_long_sentence_in_two_papers_is_one_voice():
    first, second = source(), source()
    receipt = first.receipt.but(quote=prose(1, 20))
    assert len(independent([first.but(receipt=receipt), second.but(receipt=receipt)])) == 1


@pytest.mark.parametrize(
    ("backing", "against", "kept", "dissent"),
    [
        (3, 0, "SS", 0),
        (1, 1, "SC", 0),
        (2, 1, "SC", 0),
        (3, 1, "SS", 1),
        (1, 3, "CC", 1),
        (5, 2, "SC", 0),
    ],
)
def test_each_side_is_kept_unless_outnumbered_three_to_one(backing, against, kept, dissent):
    found = [source() for _ in range(backing)] + [source("contradicts") for _ in range(against)]
    sources, trail = select(found)
    assert "".join(s.stance[0].upper() for s in sources) == kept
    assert [entry.reason for entry in trail].count("dissent") == dissent


def test_copies_do_not_make_a_majority():
    copies = [source(voice="wire.example") for _ in range(3)]
    sources, _ = select([*copies, source("contradicts")])
    assert {s.stance for s in sources} == {"supports", "contradicts"}


def test_a_fact_check_ranks_first_and_then_the_study_that_the_speaker_named():
    official, study, check = source(tier=1), source(), source(fact_checker=True)
    assert select([official, study, check], named={study.id})[0] == [check, study]


def test_a_publishers_later_page_stands_for_it():
    old = source(voice="a", date="2019-01-01")
    new = source("contradicts", voice="a", date="2024-01-01")
    assert select([old, new])[0] == [new]


@given(st.lists(any_source, max_size=8))
def test_two_sources_and_one_for_context_are_kept_and_the_rest_are_in_the_trail(found):
    sources, trail = select(found)
    assert sum(s.tier < 3 for s in sources) == min(2, sum(s.tier < 3 for s in found))
    assert sum(s.tier == 3 for s in sources) == min(1, sum(s.tier == 3 for s in found))
    assert sorted(x.url for x in (*sources, *trail)) == sorted(s.url for s in found)
