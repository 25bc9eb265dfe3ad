"""Each function's peak memory, while a four-hour video is analysed, read and voted on."""

import json
from collections.abc import Iterator

from bench.harness import INFRA, Row, analyse, deployment, peak_mb
from claimline.inputs.links import watch_url
from claimline.method.constants import MAX_VIDEO_SECONDS
from tests.support.functions import Deployed
from tests.support.service import World, claim
from tests.support.vendors.gemini import Asked, passage

_LIMIT_MB = 256
_VIDEO = "FourHourDam"
_SECONDS_PER_CUE = 3
_CUES_PER_CLAIM = 10
_CLAIMS = MAX_VIDEO_SECONDS // _SECONDS_PER_CUE // _CUES_PER_CLAIM
_CHATTER = "and then we walked along the shore for a while"
_PARAGRAPH = "The survey team measured each wall twice and recorded the weather on day {}. " * 4


def memory() -> Iterator[Row]:
    with deployment(concurrency=INFRA["verify_pass"]["concurrency"]) as (world, service):
        _add_video(world)
        payer = service.account("payer", credits=100)
        _, report = analyse(service, payer, url=watch_url(_VIDEO))
        assert report["score"]["checkable"] == _CLAIMS
        _use(world, service, payer, report)
        for name, process in service.processes.items():
            peak = peak_mb(process)
            what = f"Memory on a four-hour video: {name}"
            yield Row(what, f"{peak:.0f} MB", "", f"≤ {_LIMIT_MB} MB", peak <= _LIMIT_MB)


def _cues() -> Iterator[tuple[int, int, str]]:
    for number, start in enumerate(range(0, MAX_VIDEO_SECONDS, _SECONDS_PER_CUE)):
        nth, within = divmod(number, _CUES_PER_CLAIM)
        yield start, start + _SECONDS_PER_CUE, _CHATTER if within else claim(nth)


def _add_video(world: World) -> None:
    def cut(asked: Asked) -> list[dict]:
        length = _SECONDS_PER_CUE * _CUES_PER_CLAIM
        first, last = (round(time / length) for time in (asked.start, asked.end))
        return [passage(n * length, (n + 1) * length, claim(n)) for n in range(first, last)]

    world.gemini.first_pass = cut
    world.youtube.add(_VIDEO, captions=list(_cues()), duration=MAX_VIDEO_SECONDS)
    prose = [_PARAGRAPH.format(*[day] * 4) for day in range(30)]
    for n in range(_CLAIMS):
        url = world.web.article(f"http://water.example/dams/{n}", f"Dam {n}", claim(n), *prose)
        world.providers.nominate(url, f"Dam {n}", when=f"number {1000 + n}")


def _use(world: World, service: Deployed, payer: dict[str, str], report: dict) -> None:
    def call(method: str, path: str, headers: dict = payer, **body: object):
        answer = service.request(method, path, headers=headers, json=body or None)
        assert answer.is_success, f"{path}: {answer.text}"
        return answer

    segments = [{"start": start, "end": end, "text": text} for start, end, text in _cues()]
    call("POST", "/v1/analyses/estimate", transcript=json.dumps({"segments": segments}))
    call("POST", "/v1/checks/claims", video_id=_VIDEO, at=MAX_VIDEO_SECONDS / 2)
    call("POST", "/v1/checks", claim=claim(7))
    for part in ("stages/observed", "stages/verified", "export/html", "export/csv"):
        call("GET", f"/v1/videos/{_VIDEO}/{part}")
    url = world.web.article("http://news.example/dam", "The first dam", claim(0))
    where = {"video_id": _VIDEO, "passage_id": report["passages"][0]["id"]}
    source = call("POST", "/v1/suggestions", **where, url=url, stance="supports").json()
    call("PUT", f"/v1/votes/{source['id']}", service.account("voter"), value=1)
    call("GET", "/v1/me/export")
    service.cloud.settle()
    service.upkeep()
