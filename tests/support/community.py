"""A hosted service with one analysed video, and what its readers and moderators do to it."""

from claimline.method.conclude import conclude
from claimline.method.constants import DAY
from claimline.method.report import Report
from claimline.tools.audit import Auditor
from claimline.video.links import watch_url
from tests.support.gemini import passage
from tests.support.service import Hosted, claim

VIDEO = "DamsOfAlder"
GREEN, ORANGE, GREY = claim(0), claim(1), "Cheese exports from Norvik reached 4,000 tonnes."
CUT = ((0, 20, GREEN), (20, 40, ORANGE), (40, 60, GREY), (60, 80, ""))


class Community(Hosted):
    """People are named; each has an account from the first time that it is."""

    def __enter__(self):
        super().__enter__()
        self._headers, self._pages = {}, 0
        # With no captions, a passage's times are whatever the first pass says.
        self.world.youtube.add(VIDEO, duration=80)
        self.world.document(2)
        self.link = watch_url(VIDEO)
        self.account("mo", roles=["moderator"])
        self.account("payer", credits=1000)
        self.cut(*CUT)
        self.analysed(self.of("payer"), url=self.link)
        return self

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
        path = f"/v1/rulings/{ruling.raise_for_status().json()['id']}/undone"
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
