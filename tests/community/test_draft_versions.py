"""A ruling follows a claim into an upload's later versions, and so does its undoing."""

import pytest

from claimline.wiring import engines
from tests.support.open_claims import UNSOURCED, OpenClaims
from tests.support.service import Hosted, claim
from tests.support.vendors.gemini import finding


def colours(site, *reports):
    return [site.report(each["video"]["id"])["passages"][0]["colour"] for each in reports]


@pytest.mark.parametrize("backend", ["local", "cloud"])
@pytest.mark.parametrize("action", ["withdraw_colour", "withdraw_source"])
def test_a_withdrawal_holds_in_every_later_version_until_it_is_undone(tmp_path, backend, action):
    with Hosted(tmp_path, backend) as site:
        site.world.document(3)
        ada, mo = site.account("ada", credits=4), site.account("mo", roles=["moderator"])

        def version(text, last=None):
            return site.analysed(ada, transcript=text, since=last and last["video"]["id"])

        first = version(claim(0))
        second = version(f"{claim(0)}\n\nGoodbye.", first)
        [passage] = first["passages"]
        body = {"video_id": first["video"]["id"], "passage_id": passage["id"], "action": action}
        body |= {"source": passage["sources"][0]["id"]} if action == "withdraw_source" else {}
        ruled = site.client.post("/v1/rulings", json=body | {"reason": "Zqwrong."}, headers=mo)
        third, other = version(f"{claim(0)}\n\nFarewell.", second), version(claim(2), second)
        assert colours(site, first, second, third, other) == ["grey", "grey", "grey", "green"]
        assert "Zqwrong" in str(third["corrections"]) and other["corrections"] == []

        path = f"/v1/rulings/{ruled.json()['id']}/undone"
        site.client.put(path, json={"reason": "A slip."}, headers=mo).raise_for_status()
        assert colours(site, first, second, third) == ["green"] * 3


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A service whose library has a memo that the judge does not take for a source."""
    for embedder in ("embedder", "multilingual_embedder"):
        monkeypatch.setattr(engines, embedder, lambda _: None)
    (library := tmp_path / "library").mkdir()
    (library / "other.md").write_text("# Minutes\n\nThe committee met twice and decided nothing.")
    with OpenClaims(tmp_path, "local", LIBRARY=library, TRUST_LIBRARY=True) as site:
        site.world.gemini.judge = lambda asked: [finding(e.number, None) for e in asked.exhibits]
        yield Desk(site, library / "memo.md")


class Desk:
    SAID = "Norvik shipped four thousand tonnes of cheese abroad, by the customs ledger."

    def __init__(self, site, memo):
        self.site, self.memo, self.sent = site, memo, 0
        self.owner = site.account("owner", credits=9)
        self.write(self.SAID)

    def write(self, sentence):
        self.memo.write_text(f"# Cheese exports from Norvik\n\n{sentence}")

    def version(self, last=None, who=None):
        self.sent += 1
        text = f"{UNSOURCED}\n\nGoodbye{'!' * self.sent}"
        since = last and last["video"]["id"]
        return self.site.analysed(who or self.owner, transcript=text, since=since)

    def rule(self, report, action, who=None):
        body = {"video_id": report["video"]["id"], "passage_id": report["passages"][0]["id"]}
        body |= {"action": action, "stance": "supports", "reason": "It is in the ledger."}
        if action == "accept":
            body["nearest"] = 1
        else:
            body |= {"url": "library:memo.md", "sentence": self.SAID}
        ruled = self.site.client.post("/v1/rulings", json=body, headers=who or self.owner)
        assert ruled.is_success, ruled.text
        return ruled.json()


@pytest.mark.parametrize("action", ["add_source", "accept"])
def test_an_editors_source_passes_on_for_as_long_as_it_says_the_same(desk, action):
    first = desk.version()
    ruling = desk.rule(first, action)
    second = desk.version(first)
    desk.write("Norvik shipped four hundred tonnes of cheese abroad, by the customs ledger.")
    third = desk.version(second)
    desk.memo.unlink()
    fourth = desk.version(third)
    desk.write(desk.SAID)
    fifth = desk.version(fourth)
    assert colours(desk.site, second, third, fourth, fifth) == ["green", "grey", "grey", "green"]
    assert "has lapsed" in third["corrections"][-1]["text"]

    path = f"/v1/rulings/{ruling['id']}/undone"
    desk.site.client.put(path, json={"reason": "A slip."}, headers=desk.owner).raise_for_status()
    assert colours(desk.site, first, second, fifth) == ["grey"] * 3


def test_a_sentence_accepted_on_an_old_version_does_not_colour_one_that_has_lost_it(desk):
    first = desk.version()
    second = desk.version(first)
    desk.memo.unlink()
    third = desk.version(second)
    desk.site.clock.advance(60)
    desk.rule(first, "accept")
    assert colours(desk.site, second, third) == ["green", "grey"]


def test_a_private_document_does_not_pass_to_a_sender_who_may_not_read_the_library(desk):
    first = desk.version()
    desk.rule(first, "add_source", desk.site.account("mo", roles=["moderator"]))
    borrowed = desk.version(first, desk.site.account("eve", credits=9))
    assert colours(desk.site, desk.version(first), borrowed) == ["green", "grey"]
    assert "ledger" not in str(borrowed) and "memo" not in str(borrowed)
