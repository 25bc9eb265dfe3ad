"""A hosted service with one analysed video, and what its readers and moderators do to it."""

from claimline.community.records import VOTES, vote_id
from claimline.inputs.links import watch_url
from claimline.method.constants import DAY
from claimline.method.report.report import Report
from claimline.method.scoring.conclude import conclude
from claimline.tools.audit import Auditor
from tests.support.service import Hosted, claim
from tests.support.vendors.gemini import passage

VIDEO = "DamsOfAlder"
GREEN, ORANGE, GREY = claim(0), claim(1), "Cheese exports from Norvik reached 4,000 tonnes."
CUT = ((0, 20, GREEN), (20, 40, ORANGE), (40, 60, GREY), (60, 80, ""))
# For each kind of case about a report: its claim, its remedy, and the colours before and after.
CASES = {
    "appeal": (ORANGE, "withdraw_colour", "orange", "grey"),
    "abuse": (GREY, "remove_source", "green", "grey"),
    "source_disputed": (GREEN, "withdraw_source", "green", "grey"),
    "turned_orange": (GREY, "withdraw_source", "orange", "grey"),
    "disagrees_with_colour": (ORANGE, "withdraw_colour", "orange", "grey"),
    "awaits_ruling": (ORANGE, "count_source", "grey", "green"),
}


class Community(Hosted):
    """People are named; each has an account from the first time that it is."""

    def __enter__(self):
        super().__enter__()
        self._headers, self._pages = {}, 0
        self.begin()
        return self

    def begin(self):
        # With no captions, a passage's times are whatever the first pass says.
        self.world.youtube.add(VIDEO, duration=80)
        self.world.document(2)
        self.link = watch_url(VIDEO)
        self.account("mo", roles=["moderator"])
        self.account("payer", credits=1000)
        self.cut(*CUT)
        self.analysed(self.of("payer"), url=self.link)

    def account(self, account_id, **more):
        self._headers[account_id] = super().account(account_id, **more)
        return self._headers[account_id]

    def of(self, name):
        return self._headers.get(name) or self.account(name)

    def cut(self, *claims):
        """What the next first pass will answer: (start, end, claim)."""
        self.world.gemini.first_pass = lambda _: [passage(*each) for each in claims]

    def begin_reanalysis(self, *claims):
        self.cut(*(claims or CUT))
        self.clock.advance(DAY + 1)
        started = self.start(self.of("payer"), url=self.link, reanalyse=True)
        assert started.status_code == 202, started.text
        return started.json()["id"]

    def reanalyse(self, *claims):
        id, report = self.begin_reanalysis(*claims), self.settled()
        assert self.status(id)["status"] == "complete", self.status(id)
        return report

    def settled(self):
        """The report when no task is left, which must be what the method gives."""
        self.pump()
        report = self.report(VIDEO)
        assert conclude(Report.model_validate(report)).model_dump(mode="json") == report
        return report

    def passage(self, said):
        return next(p for p in self.report(VIDEO)["passages"] if p["claim"] == (said or None))

    def source(self, source_id):
        return {source["id"]: source for source in sources_of(self.settled())}.get(source_id)

    def page(self, *sentences, site="news.example"):
        self._pages += 1
        url = f"http://{site}/articles/{self._pages}"
        self.world.web.article(url, f"Article number {self._pages}", *sentences)
        return url

    def suggest(self, name, said, url, stance="supports", key=None):
        body = {"video_id": VIDEO, "passage_id": self.passage(said)["id"], "url": url}
        headers = self.of(name) | ({"Idempotency-Key": key} if key else {})
        return self.client.post("/v1/suggestions", json=body | {"stance": stance}, headers=headers)

    def suggested(self, said, text=None, stance="supports", by="author"):
        """The id of a new source that is accepted."""
        answer = self.suggest(by, said, self.page(text or said), stance)
        assert answer.status_code == 201, answer.text
        return answer.json()["id"]

    def vote(self, name, source_id, value):
        path = f"/v1/votes/{source_id}"
        return self.client.put(path, json={"value": value}, headers=self.of(name))

    def votes(self, source_id, value, names):
        for name in names:
            self.vote(name, source_id, value).raise_for_status()

    def get(self, name, path, **params):
        return self.client.get(path, params=params, headers=self.of(name)).raise_for_status().json()

    def switch(self, path, on=True, reason="It was looked into."):
        body = {"on": on, "reason": reason}
        self.client.put(
            f"/v1/moderation/{path}", json=body, headers=self.of("mo")
        ).raise_for_status()

    def correct(self, said, key=None, **edit):
        path = f"/v1/moderation/videos/{VIDEO}/passages/{self.passage(said)['id']}/corrections"
        headers = self.of("mo") | ({"Idempotency-Key": key} if key else {})
        return self.client.post(path, json=edit | {"reason": "Misheard."}, headers=headers)

    def rule(self, said, action, key=None, by="mo", **fields):
        body = {"video_id": VIDEO, "passage_id": self.passage(said)["id"], "action": action}
        headers = self.of(by) | ({"Idempotency-Key": key} if key else {})
        body |= {"reason": "It was looked into."} | fields
        return self.client.post("/v1/rulings", json=body, headers=headers)

    def undo(self, ruling):
        """`ruling` is an id, or the answer that made one."""
        id = ruling if isinstance(ruling, str) else ruling.raise_for_status().json()["id"]
        path = f"/v1/rulings/{id}/undone"
        return self.client.put(path, json={"reason": "Too hasty."}, headers=self.of("mo"))

    def audit(self):
        auditor = Auditor(self.service.policy, self.service.blobs, lambda _: None)
        return auditor.audit(Report.model_validate(self.settled())).differences

    def appeal(self, name, key=None, **about):
        body = {"video_id": VIDEO, "capacity": "viewer", "text": "This looks wrong."} | about
        headers = self.of(name) | ({"Idempotency-Key": key} if key else {})
        return self.client.post("/v1/appeals", json=body, headers=headers)

    def decide(self, case_id, outcome, **more):
        body = {"outcome": outcome, "reply": "Thank you."} | more
        path = f"/v1/moderation/cases/{case_id}/decision"
        return self.client.put(path, json=body, headers=self.of("mo"))

    def cases(self):
        return self.get("mo", "/v1/moderation/queue")["cases"]

    def log(self):
        return self.get("mo", "/v1/moderation/log", limit=100)["actions"]

    def case_of(self, kind):
        """Does what raises a case of one of the `CASES`, and gives it as the queue has it."""
        said = CASES[kind][0]
        if kind == "awaits_ruling":
            self.rule(said, "withdraw_colour").raise_for_status()
        if kind == "appeal":
            self.appeal("ada", passage_id=self.passage(said)["id"])
        elif kind == "source_disputed":
            self.votes(self.passage(said)["sources"][0]["id"], -1, "abc")
        else:
            against = (said.replace("4,000", "900"), "contradicts")
            source = self.suggested(said, *(against if kind == "turned_orange" else ()))
            self.votes(source, 1, "a")
            if kind == "abuse":
                self.appeal("ada", source_id=source, abuse=True)
        self.settled()
        [case] = [each for each in self.cases() if each["kind"] == kind]
        return case

    def voting_group(self, names):
        """Has them vote as one among many strangers, and gives their sources. Needs `standing`."""
        sources = self.earn_standing(names, videos=5)
        usual = VOTES.get(self.service.store, vote_id(sources[0], names[0]))
        for n in range(1500):
            elsewhere = {"account_id": f"reader {n}", "source_id": f"s{n}", "video_id": VIDEO}
            VOTES.put(self.service.store, f"other{n}", usual.but(**elsewhere))
        self.weighed()
        return sources

    def earn_standing(self, names, videos=3):
        """Gives the sources that they voted on: one a day, each in a video of its own."""
        self.world.gemini.first_pass = type(self.world.gemini)().first_pass
        sources = []
        for _ in range(videos):
            report = self.analysed(self.of("payer"), url=self.world.video(1))
            sources.append(report["passages"][0]["sources"][0]["id"])
            self.votes(sources[-1], 1, names)
            self.clock.advance(DAY)
        self.clock.advance(14 * DAY)
        return sources

    def weighed(self):
        self.upkeep(after=DAY)
        self.settled()

    def hand_over(self):
        """From here on, changes go out as Firestore's own events, to the rescore function."""
        self.cloud.firestore.listeners.remove(self._changed)
        self.queue.waiting.clear()
        self.cloud.trigger.courier.pause(False)

    def lose_tasks(self):
        self.pump("no such kind")
        self.queue.waiting.clear()


def sources_of(report):
    placed = (s for p in report["passages"] if not p["repeat_of"] for s in p["sources"])
    return [*placed, *report["unplaced_sources"]]


def refusal(answer):
    return answer.status_code, answer.json().get("code")
