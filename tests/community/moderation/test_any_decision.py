"""Seeded runs of votes, cases, decisions, rulings, undoings and new analyses.

The model holds only what the answers said was done. Colours are worked out from that by hand, and
after each step the report, the log, the feed and the public figures must all agree with it.
"""

import random
from collections import Counter
from dataclasses import dataclass
from xml.etree import ElementTree

import pytest

from tests.support.community import CASES, CUT, GREEN, GREY, ORANGE, VIDEO, Community, sources_of
from tests.support.service import claim

CLAIMS = (GREEN, ORANGE, GREY)
AGAINST = {GREEN: claim(0, 7), ORANGE: claim(1, 7), GREY: GREY.replace("4,000", "900")}
STEPS = 30


@dataclass
class Change:
    id: str
    does: str
    said: str | None = None
    source: str | None = None
    undone: bool = False


@dataclass
class Cited:
    said: str
    supports: bool
    by_a_reader: bool


class Desk:
    def __init__(self, site, seed):
        self.site, self.chance = site, random.Random(seed)
        self.changes, self.votes, self.appeals, self.upheld = [], {}, {}, set()
        self.sources = {
            site.passage(said)["sources"][0]["id"]: Cited(said, said == GREEN, False)
            for said in (GREEN, ORANGE)
        }

    def standing(self, *kinds):
        return [each for each in self.changes if each.does in kinds and not each.undone]

    def shown(self, said=None):
        gone = {each.source for each in self.standing("remove_source")}
        return {i: s for i, s in self.sources.items() if i not in gone and said in (None, s.said)}

    def colour(self, said):
        sources, withdrawn, out, ruled = self.shown(said), False, set(), []
        machines = {id for id, each in sources.items() if not each.by_a_reader}
        for change in self.standing("withdraw_colour", "withdraw_source", "count_source"):
            if change.said != said:
                continue
            if change.does == "withdraw_colour":
                withdrawn = True
            elif change.does == "withdraw_source":
                out.add(change.source)
            else:
                out = (out | {*machines, *ruled} if withdrawn else out) - {change.source}
                withdrawn, ruled = False, [*ruled, change.source]
        voted = {id for id in sources if sum(self.votes.get(id, {}).values()) >= 1}
        deciding = ({*machines, *ruled} & sources.keys()) - out or voted - out
        if withdrawn or not deciding:
            return "grey"
        return "green" if all(sources[id].supports for id in deciding) else "orange"

    def suggest(self, said=None):
        said = said or self.chance.choice(CLAIMS)
        # Readers' pages share a publisher, so each claim's take one side: they count once.
        supports = said == ORANGE
        page = (said, "supports") if supports else (AGAINST[said], "contradicts")
        id = self.site.suggested(said, *page)
        self.sources[id] = Cited(said, supports, True)
        self.vote(id, 1)

    def vote(self, id=None, value=None):
        if not self.shown():
            return
        id = id or self.chance.choice(list(self.shown()))
        value = value or self.chance.choice([-1, -1, 0, 1])
        self.site.votes(id, value, "abc")
        self.votes[id] = dict.fromkeys("abc", value)

    def appeal(self):
        about = {"passage_id": self.site.passage(self.chance.choice(CLAIMS))["id"]}
        self.appeals[self.site.appeal("ada", **about).json()["id"]] = "open"

    def report_abuse(self):
        source = self.chance.choice([None, *self.shown()])
        self.site.appeal("bo", source_id=source, abuse=True).raise_for_status()

    def decide(self):
        if not (cases := self.site.cases()):
            return
        # The kinds that have not been upheld yet come first.
        self.chance.shuffle(cases)
        case = min(cases, key=lambda each: each["kind"] in self.upheld)
        remedy = case["remedies"][0]
        if case["kind"] in self.upheld:
            remedy = self.chance.choice([*case["remedies"], None])
        named = {} if remedy == case["remedies"][0] else {"remedy": remedy}
        public = {"correction": "It was wrong."} if remedy else {}
        public |= {"no_change_because": "It is so."} if remedy == "no_change" else {}
        outcome = "upheld" if remedy else "rejected"
        answer = self.site.decide(case["id"], outcome, **named, **public).raise_for_status().json()
        assert (answer["remedy"], answer["outcome"]) == (remedy, outcome)
        if case["kind"] == "appeal":
            self.appeals[case["id"]] = outcome
        if remedy:
            self.upheld.add(case["kind"])
            said = case["now"] and case["now"]["claim"]
            self.changes.append(Change(answer["ruling_id"], remedy, said, case["source_id"]))
        if remedy == "take_down":
            assert self.site.client.get(f"/v1/videos/{VIDEO}").status_code == 410
            assert self.site.client.get("/v1/corrections").json()["corrections"] == []
            self.undo(self.changes[-1])

    def rule(self):
        said = self.chance.choice(CLAIMS)
        does, fields = "correct_times", {"start": 20 * CLAIMS.index(said) + self.chance.random()}
        fields["end"] = fields["start"] + 15
        if self.colour(said) != "grey":
            does, fields = "withdraw_colour", {}
        answer = self.site.rule(said, does, **fields).raise_for_status().json()
        self.changes.append(Change(answer["id"], does, said))

    def undo(self, change=None):
        if not (change or self.changes):
            return
        change = change or self.chance.choice(self.changes)
        assert self.site.undo(change.id).status_code == (422 if change.undone else 200)
        change.undone = True

    def reanalyse(self):
        shift = self.chance.choice([0, 1, 3])
        self.site.reanalyse(*((start + shift, end, said) for start, end, said in CUT))

    def check(self):
        site, report = self.site, self.site.settled()
        colours = {p["claim"]: p["colour"] for p in report["passages"] if p["claim"]}
        assert colours == {said: self.colour(said) for said in CLAIMS}
        assert report["score"]["coloured"] == sum(each != "grey" for each in colours.values())
        assert {each["id"] for each in sources_of(report)} == self.shown().keys()

        undone = {each.id: each.undone for each in self.changes}
        log = {line["id"]: line for line in site.log()}
        assert {id: not log[id]["in_force"] for id in undone} == undone
        assert {id for id, line in log.items() if line["in_force"]} <= undone.keys()
        public = {each.id: each.undone for each in self.changes if each.does != "take_down"}
        marks = {c["id"]: c for c in report["corrections"]}
        assert {id: c["undone"] for id, c in marks.items() if id == c["ruling_id"]} == public
        assert len(marks) == len(public) + sum(public.values())
        assert {id: log[id]["correction"] for id in marks} == {
            i: c["text"] for i, c in marks.items()
        }
        feed = ElementTree.fromstring(site.client.get("/v1/corrections/feed.atom").text)
        assert {
            entry.findtext("{*}id").rpartition(":")[2]: entry.findtext("{*}content")
            for entry in feed.iterfind("{*}entry")
        } == {id: "[Since undone] " * c["undone"] + c["text"] for id, c in marks.items()}

        figures = site.client.get("/v1/transparency").json()
        totals = Counter()
        for quarter in figures["quarters"]:
            totals.update({key: quarter[key] for key in ("upheld", "rejected", "open", "lapsed")})
        assert +totals == Counter(self.appeals.values())
        assert sum(quarter["appeals"] for quarter in figures["quarters"]) == len(self.appeals)
        cited = Counter(s["publisher"] for s in sources_of(report) if not s.get("withdrawn"))
        assert {each["publisher"]: each["citations"] for each in figures["publishers"]} == cited

        cases = site.cases()
        challenged = {c["now"]["claim"] for c in cases if c["kind"] == "disagrees_with_colour"}
        waiting = {p["claim"] for p in report["passages"] if p["challenge"] == "awaiting_review"}
        assert waiting == challenged

    def script(self):
        """Raises and upholds a case of each kind, so that no run passes by missing one."""
        own = next(iter(self.sources))
        for step in (
            lambda: self.vote(own, -1),
            lambda: self.suggest(ORANGE),
            lambda: self.suggest(ORANGE),
            lambda: self.suggest(GREY),
            self.report_abuse,
            self.appeal,
        ):
            yield from (step, self.decide)
        moves = [self.suggest, self.vote, self.appeal, self.report_abuse, self.rule, self.reanalyse]
        yield from self.chance.choices([*moves, *[self.decide] * 4, *[self.undo] * 3], k=STEPS)


@pytest.mark.parametrize(("backend", "seed"), [("local", 1), ("cloud", 3)])
def test_the_report_log_feed_and_figures_agree_with_every_answer(tmp_path, backend, seed):
    with Community(tmp_path, backend) as site:
        desk = Desk(site, seed)
        for step in desk.script():
            step()
            desk.check()
        assert (desk.upheld, site.audit()) == (set(CASES), ())
