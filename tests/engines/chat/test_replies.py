import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.engines.chat import replies, schemas
from claimline.engines.chat.calling import Answer
from claimline.errors import BadReply, CutOff
from claimline.method.report.passage import Harm, Proposal, Statement
from claimline.method.report.report import Scene, Signal
from claimline.ports.engine import Finding, WindowResult
from tests.support.engines import CASE, CLAIM
from tests.support.vendors.gemini import cut, finding, passage, proposal, scene, signal

THREE = [
    passage(0, 10, "One is 1."),
    passage(10, 20, 'Two is "2" ]}.'),
    passage(20, 30, "Trois é."),
]


def said(reply, hit_limit=False):
    return Answer([reply if isinstance(reply, str) else json.dumps(reply)], hit_limit=hit_limit)


def starts(reply):
    return [statement.start for statement in replies.cut(said(reply)).statements]


def test_every_field_of_a_first_pass_arrives():
    item = passage(
        "1:04:02",
        "1:04:30",
        "they say it leaks, nonsense",
        claim="The Arden dam does not leak.",
        summary="The speaker denies a leak.",
        speaker="Ana Vell",
        rebuttal=True,
        event_date="2024-05",
        queries=["Arden dam leak"],
        strength="emphatic",
        specific=True,
        harm={"kind": "physical", "severity": "high"},
        proposals=[proposal("Water Office", "Dam audit", "qualifies", named_by_speaker=True)],
        signals=[signal("music_against_picture", 3850, "Drums", spoken=False, note="Menace.")],
    )
    reply = cut([item], language="pt-BR", duration=4000, scenes=[scene(0, 9, "A dam.")])
    audit = Proposal(
        publisher="Water Office", title="Dam audit", stance="qualifies", named_by_speaker=True
    )
    statement = Statement(
        start=3842,
        end=3870,
        kind="fact",
        quote="they say it leaks, nonsense",
        claim="The Arden dam does not leak.",
        summary="The speaker denies a leak.",
        speaker="Ana Vell",
        rebuttal=True,
        event_date="2024-05",
        queries=("Arden dam leak",),
        strength="emphatic",
        specific=True,
        harm=Harm(kind="physical", severity="high"),
        proposals=(audit,),
    )
    drums = Signal(
        kind="music_against_picture", start=3850, excerpt="Drums", spoken=False, note="Menace."
    )
    assert replies.cut(said(reply)) == WindowResult(
        statements=(statement,),
        signals=(drums,),
        scenes=(Scene(start=0, end=9, description="A dam."),),
        language="pt-BR",
        duration=4000,
    )


def test_the_stand_in_writes_the_fields_that_the_schemas_ask_for():
    first_pass = schemas.first_pass(hears=True, sees=True)["properties"]
    fields = first_pass["passages"]["items"]["properties"]
    assert list(cut([])) == list(first_pass)
    assert list(passage(0, 1)) == list(fields)
    assert list(proposal("", "")) == list(fields["proposals"]["items"]["properties"])
    assert list(signal("", 0, "")) == list(fields["signals"]["items"]["properties"])
    assert list(scene(0, 1, "")) == list(first_pass["scenes"]["items"]["properties"])
    assert list(finding(1)) == list(schemas.JUDGE["properties"]["findings"]["items"]["properties"])


@pytest.mark.parametrize(
    "wrapping",
    [
        "Result:\n```json\nJSON\n```",
        "I used {braces} and [1] list.\n```\nJSON\n```\nAnything else?",
        '<think>Perhaps {"passages": []}.</think>JSON',
        "\ufeffJSON",
    ],
)
def test_json_is_found_inside_prose(wrapping):
    assert starts(wrapping.replace("JSON", json.dumps(cut(THREE), indent=2))) == [0, 10, 20]


def test_a_bare_list_is_the_list_that_was_asked_for():
    assert starts(f"Result:\n```json\n{json.dumps(THREE)}\n```") == [0, 10, 20]


@pytest.mark.parametrize(
    "malformed",
    [
        None,
        "text",
        passage("soon", 20),
        passage("4:75", 20),
        passage(10, 20) | {"end": float("nan")},
        passage(10, 20) | {"end": 10**400},
        passage(10, 20) | {"start": True},
        passage(10, 20, kind="rumour"),
        passage(10, 20) | {"claim": ["two", "claims"]},
        passage(10, 20, "half a pair \ud83d"),
    ],
)
def test_a_malformed_passage_is_left_out_and_said_to_be(malformed):
    result = replies.cut(said(cut([THREE[0], malformed, THREE[2]])))
    assert [statement.start for statement in result.statements] == [0, 20]
    assert result.notes == ("1 of the model's passages could not be read and went unchecked.",)


def test_broken_json_in_one_passage_does_not_lose_those_after_it():
    result = replies.cut(said(json.dumps(cut(THREE)).replace('\\"', '"')))
    assert [statement.start for statement in result.statements] == [0, 20]
    assert result.notes
    assert not result.cut_off


def test_a_malformed_detail_does_not_lose_its_passage():
    good = [proposal("Water Office", f"Report {n}") for n in range(3)]
    item = passage(
        0,
        10,
        CLAIM,
        kind=" Fact",
        claim=CLAIM,
        harm={"kind": "cosmic"},
        strength=7,
        queries=[3, "dam"],
        proposals=[proposal("Valley Post", "Unsure", "perhaps"), {"title": "Orphan"}, *good],
        signals=[signal("hypnosis", 1, "look"), signal("framing", 2, "so-called")],
    )
    result = replies.cut(said(cut([item], language="the language of poets")))
    (read,) = result.statements
    assert (read.kind, read.harm, read.strength, read.queries) == ("fact", None, "plain", ("dam",))
    assert [each.title for each in read.proposals] == ["Report 0", "Report 1"]
    assert [each.kind for each in result.signals] == ["framing"]
    assert result.language is None


@pytest.mark.parametrize(
    ("written", "seconds"),
    [("6:20", 380), ("75:00", 4500), ("00:04:02.5", 242.5), ("242", 242), (242, 242), (-5, -5)],
)
def test_a_time_is_passed_on_however_impossible(written, seconds):
    assert starts(cut([passage(0, 1) | {"start": written}], duration=300)) == [seconds]


def test_a_reply_cut_at_any_character_yields_exactly_its_whole_passages():
    text = json.dumps(cut(THREE))
    ends = [text.index(json.dumps(item)) + len(json.dumps(item)) for item in THREE]
    whole = replies.cut(said(text)).statements
    for length in range(len(text)):
        answer = said(text[:length], hit_limit=True)
        if count := sum(end <= length for end in ends):
            result = replies.cut(answer)
            assert result.statements == whole[:count]
            assert result.cut_off == (length <= ends[-1])
        else:
            with pytest.raises(CutOff):
                replies.cut(answer)


def test_a_reply_that_is_cut_off_keeps_its_signals_and_says_that_scenes_are_missing():
    first = passage(0, 10, CLAIM, signals=[signal("framing", 2, "so-called")])
    text = json.dumps(cut([first, THREE[1]], scenes=[scene(0, 9, "A dam.")]))
    result = replies.cut(said(text[: text.index("Two")], hit_limit=True), with_scenes=True)
    assert len(result.signals) == 1
    assert result.notes == ("The model's reply ended early, so some scenes are not described.",)


@pytest.mark.parametrize("reply", ["", "I cannot help.", {}, cut([]), cut([{}]), "[" * 100_000])
def test_a_first_pass_without_passages_is_never_no_claims(reply):
    with pytest.raises(BadReply) as caught:
        replies.cut(said(reply))
    assert caught.value.code == "bad_reply"


def test_a_moment_offers_at_most_five_facts():
    items = [passage(0, 1, "Lovely.", kind="opinion")]
    items += [passage(n, n + 1, f"It is {n}.") for n in range(1, 8)]
    assert [claim.start for claim in replies.claims(said({"claims": items}))] == [1, 2, 3, 4, 5]


def test_a_moment_has_no_claims_only_when_the_model_says_so():
    assert replies.claims(said({"claims": []})) == ()
    with pytest.raises(CutOff):
        replies.claims(said('{"claims": [', hit_limit=True))
    with pytest.raises(BadReply):
        replies.claims(said({"claims": [{"claim": CLAIM}]}))


def test_findings_are_passed_on_as_written_unknown_numbers_too():
    items = [
        finding(99, "qualifies", "  An  altered quote", note="", live_debate=True),
        finding(2, None, excluded="echo_of_speaker"),
    ]
    assert replies.findings(said({"findings": items}), CASE) == (
        Finding(number=99, stance="qualifies", quote="  An  altered quote", live_debate=True),
        Finding(number=2, stance=None, excluded="echo_of_speaker"),
    )


@pytest.mark.parametrize(
    "malformed",
    [
        finding(2, "mostly true", CLAIM),
        finding(True, "supports", CLAIM),
        finding("second", "supports", CLAIM),
        finding(2, "supports", CLAIM, excluded="advertisement"),
        {"number": 2, "quote": CLAIM},
    ],
)
def test_a_malformed_finding_is_dropped_not_guessed_at(malformed):
    reply = said({"findings": [malformed, finding(1, "supports", CLAIM)]})
    assert [each.number for each in replies.findings(reply, CASE)] == [1]
    with pytest.raises(BadReply):
        replies.findings(said({"findings": [malformed]}), CASE)


@pytest.mark.parametrize("reply", ["", "supports", {}, {"findings": None}, {"verdict": "TRUE"}])
def test_an_unusable_judgement_is_never_no_findings(reply):
    with pytest.raises(BadReply):
        replies.findings(said(reply), CASE)


def test_a_judge_that_stopped_before_the_last_document_decides_nothing():
    text = json.dumps(
        {"findings": [finding(1, "supports", CLAIM), finding(2, "contradicts", "No")]}
    )
    with pytest.raises(CutOff):
        replies.findings(said(text[:-20], hit_limit=True), CASE)
    assert len(replies.findings(said(text[:-2], hit_limit=True), CASE)) == 2


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@given(st.dictionaries(st.sampled_from([*passage(0, 1), *finding(1)]), ANY_JSON, max_size=4))
def test_whatever_a_field_holds_the_other_items_survive_and_can_be_stored(changes):
    result = replies.cut(said(cut([THREE[0] | changes, THREE[1]])))
    assert result.statements[-1].start == 10
    assert WindowResult.model_validate_json(result.model_dump_json()) == result
    found = replies.findings(said({"findings": [finding(1) | changes, finding(2)]}), CASE)
    assert found[-1].number == 2


@pytest.mark.parametrize(
    "given",
    [
        {"quote": "The myth.", "also": ["This is false."]},
        {"quote": "The myth.\n[…] This is false."},
    ],
)
def test_sentences_that_lie_apart_are_separate_quotations(given):
    [found] = replies.findings(said({"findings": [finding(1, "contradicts", **given)]}), CASE)
    assert (found.quote, found.also) == ("The myth.", ("This is false.",))


@pytest.mark.parametrize("space", [" ", "\n", "\x1d", "\u2003"])
def test_any_kind_of_space_around_a_time_is_ignored(space):
    assert starts(cut([passage(0, 1) | {"start": f"{space}1:00{space}"}])) == [60]
