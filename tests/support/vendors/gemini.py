"""A stand-in for the Gemini API on loopback, in the wire format of the recorded replies.

    with FakeGemini(first_pass=lambda asked: [passage(0, 60, "The dam is 90 m tall.")]) as gemini:
        run_the_product(env=gemini.env)
        assert [asked.task for asked in gemini.asked] == ["first_pass", "judge"]

`first_pass`, `moment`, `judge` and `search` are functions of an `Asked`, and can be replaced at any
time. Each returns a list of items (for `search`, of addresses), a whole reply as a dict, raw text,
an `Ending`, or an HTTP `Reply` such as `error(503)`. `delay` is seconds, or a function of the
`Asked`. `fail` sees every call first, and a `Reply` from it is sent in place of the answer.
"""

import io
import json
import time
from base64 import urlsafe_b64decode
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote as escape
from urllib.parse import unquote

from claimline.language.sentences import sentences
from claimline.language.text import words
from claimline.ports.engine import NumberedDocument
from tests.support.loopback import Loopback, Reply, Request

KEY = "stand-in-gemini-key"
REDIRECTS = "/grounding-api-redirect/"
LISTS = {"first_pass": "passages", "moment": "claims", "judge": "findings"}
TYPES = {
    "video": "mp4 mpeg mpg mov avi x-flv webm wmv 3gpp",
    "audio": "wav mp3 aiff aac ogg flac mpeg m4a l16 opus alaw mulaw webm",
}
CHUNK_CHARS = 2000


def stamp(time_in_seconds):
    """As a model writes a time; text is left as it is."""
    if isinstance(time_in_seconds, str) or time_in_seconds < 0:
        return time_in_seconds
    minutes, rest = divmod(round(time_in_seconds, 2), 60)
    return f"{int(minutes)}:{rest:05.2f}".removesuffix(".00")


def seconds(clock):
    return sum(float(part) * 60**place for place, part in enumerate(reversed(clock.split(":"))))


def passage(start, end, quote="", *, kind=None, claim=None, **more):
    """With words, a fact whose claim is those words; with none, a stretch with nothing to check."""
    kind = kind or ("fact" if quote or claim else "none")
    claim = claim or (quote if kind == "fact" else "")
    return {
        "start": stamp(start),
        "end": stamp(end),
        "quote": quote,
        "speaker": "",
        "summary": f"The speaker says: {quote or claim}" if quote or claim else "Nobody speaks.",
        "kind": kind,
        "rebuttal": False,
        "claim": claim,
        "event_date": "",
        "queries": [claim] if claim else [],
        "strength": "plain",
        "specific": any(character.isdigit() for character in claim),
        "harm": None,
        "proposals": [],
        "signals": [],
    } | more


def proposal(publisher, title, stance="supports", **more):
    """For `passage(..., proposals=[...])`."""
    fields = {"publisher": publisher, "title": title, "note": "", "stance": stance}
    return fields | {"named_by_speaker": False, "url": ""} | more


def signal(kind, start, excerpt, **more):
    """For `passage(..., signals=[...])`."""
    fields = {"kind": kind, "start": stamp(start), "spoken": True, "excerpt": excerpt, "note": ""}
    return fields | more


def scene(start, end, description):
    return {"description": description, "start": stamp(start), "end": stamp(end)}


def cut(passages, *, language="en", duration="", scenes=()):
    """A whole first-pass reply, for when the list of passages is not enough."""
    fields = {"language": language, "duration": stamp(duration)}
    return fields | {"passages": list(passages), "scenes": list(scenes)}


def finding(number, stance="supports", quote="", **more):
    return {
        "number": number,
        "excluded": "none",
        "quote": quote,
        "also": [],
        "stance": stance or "none",
        "note": f"It states: {quote}" if quote else "",
        "live_debate": False,
    } | more


@dataclass
class Ending:
    """A reply that ends for some other reason than STOP: `Ending("MAX_TOKENS")` has no parts."""

    reason: str | None
    text: str = ""


def cut_off(passages):
    """These passages whole, and then the output limit in the middle of another."""
    whole = "".join(json.dumps(item) + "," for item in passages)
    return Ending("MAX_TOKENS", f'{{"language":"en","passages":[{whole}{{"start":"9:0')


def error(code, status="UNAVAILABLE", message="The model is overloaded.", details=()):
    body = {"code": code, "message": message, "status": status, "details": list(details)}
    return Reply({"error": body}, status=code)


def quota_error(per="Minute", retry_delay="37s"):
    """`per` is "Minute" or "Day"."""
    quota = {"quotaId": f"GenerateRequestsPer{per}PerProjectPerModel-FreeTier"}
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [quota]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": retry_delay},
    ]
    return error(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota.", details)


def bad_key_error():
    details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}]
    return error(400, "INVALID_ARGUMENT", "API key not valid.", details)


def events(responses):
    """An HTTP reply that streams these responses."""
    body = (f"data: {json.dumps(response)}\r\n\r\n".encode() for response in responses)
    return Reply(body, headers={"Content-Type": "text/event-stream"})


def response(text, reason=None, usage=None, **more):
    content = {"role": "model"} | ({"parts": [{"text": text}]} if text else {})
    candidate = {"content": content, "index": 0} | ({"finishReason": reason} if reason else {})
    return {"candidates": [candidate | more]} | ({"usageMetadata": usage} if usage else {})


class Asked:
    """One model call. `task` is first_pass, moment, judge or search; times are seconds."""

    def __init__(self, request: Request):
        self.request = request
        self.key = request.headers.get("x-goog-api-key")
        self.model = request.path.rpartition("/")[2].partition(":")[0]
        self.body = body = request.json
        self.instructions = body["systemInstruction"]["parts"][0]["text"]
        *media, text = body["contents"][0]["parts"]
        self.media = _camel(media[0]) if media else None
        self.video_url = (self.media or {}).get("fileData", {}).get("fileUri")

        self.material = material = json.loads(text["text"])
        self.task = material["task"]
        self.video = material.get("video", {})
        self.feedback = material.get("fault_in_last_attempt")
        self.earlier_claims = material.get("earlier_claims", [])
        self.transcript = [(seconds(at), said) for at, said, *_ in material.get("transcript", [])]
        stretch = material.get("stretch", {"from": "0", "to": "the end"})
        self.start = seconds(stretch["from"])
        self.end = None if stretch["to"] == "the end" else seconds(stretch["to"])
        self.claim = material.get("claim")
        self.exhibits = [NumberedDocument(**document) for document in material.get("documents", [])]
        self.query = material.get("query") or material.get("title")


def _camel(value):
    """The SDK sends some nested keys in snake case, and Gemini takes either."""
    if not isinstance(value, dict):
        return value
    renamed = {}
    for name, inner in value.items():
        first, *rest = name.split("_")
        renamed[first + "".join(word.title() for word in rest)] = _camel(inner)
    return renamed


def passage_per_line(asked):
    """Each line of the transcript is a passage, and a fact if it holds a digit.

    With no transcript, each minute is a passage with nothing to check; a video of unknown length
    runs for two minutes more.
    """
    end = asked.start + 120 if asked.end is None else asked.end
    lines = asked.transcript or [(at, "") for at in range(int(asked.start), int(end), 60)]
    starts = [asked.start, *(at for at, _ in lines[1:])]
    passages = [
        passage(start, until, said, kind="fact" if any(map(str.isdigit, said)) else "none")
        for start, until, (_, said) in zip(starts, [*starts[1:], end], lines, strict=False)
    ]
    return cut(passages, duration=asked.video.get("length") or (end if asked.end is None else ""))


def facts_of_the_lines(asked):
    return [item for item in passage_per_line(asked)["passages"] if item["kind"] == "fact"]


def best_sentence(claim, exhibit):
    """The exhibit's sentence that shares most words with the claim, and the share that it has."""
    wanted = set(words(claim))
    scored = [
        (sentence, len(wanted & set(words(sentence))) / max(1, len(wanted)))
        for excerpt in exhibit.excerpts
        for sentence in sentences(excerpt)
    ]
    return max(scored, key=lambda pair: pair[1], default=("", 0.0))


def quote_best_sentences(asked, stance=None):
    """Quotes each exhibit's best sentence, if that has half of the claim's words.

    Unless `stance` is given, it contradicts when it has figures and lacks one of the claim's, or
    when only one of the two is negated. Otherwise it supports.
    """
    findings = []
    for exhibit in asked.exhibits:
        sentence, share = best_sentence(asked.claim, exhibit)
        if share < 0.5:
            findings.append(finding(exhibit.number, None))
        else:
            taken = stance or _stance(asked.claim, sentence)
            findings.append(finding(exhibit.number, taken, sentence))
    return findings


def _stance(claim, sentence):
    claimed, stated = set(words(claim)), set(words(sentence))
    ours, theirs = ({word for word in side if word[0].isdigit()} for side in (claimed, stated))
    negations = {"not", "no", "never"}
    differs = (theirs and ours - theirs) or bool(claimed & negations) != bool(stated & negations)
    return "contradicts" if differs else "supports"


class FakeGemini(Loopback):
    def __init__(
        self,
        first_pass=passage_per_line,
        judge=quote_best_sentences,
        moment=facts_of_the_lines,
        search=lambda asked: [],
        delay=0.0,
        fail=lambda asked: None,
    ):
        super().__init__(self._route)
        self.first_pass, self.judge, self.moment, self.search = first_pass, judge, moment, search
        self.delay, self.fail = delay, fail
        self.asked: list[Asked] = []
        self.uploads: dict[str, bytes] = {}
        """Every file that was uploaded, by name."""
        self.deleted: list[str] = []
        self.upload_state = "ACTIVE"
        """What an upload turns into after PROCESSING."""
        self.env = {
            "GEMINI_API_KEY": KEY,
            "CLAIMLINE_GEMINI_BASE_URL": self.url,
            "CLAIMLINE_GROUNDING_REDIRECT_BASE_URL": self.url,
        }

    def calls(self, task):
        return [asked for asked in self.asked if asked.task == task]

    def use(self, monkeypatch):
        """Point this process's settings at the stand-in."""
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)
        return self

    def _route(self, request):
        if (deadline := int(request.headers.get("X-Server-Timeout", 10))) < 10:
            said = (
                f"Manually set deadline {deadline}s is too short. Minimum allowed deadline is 10s."
            )
            return error(400, "INVALID_ARGUMENT", said)
        if request.path.startswith(REDIRECTS):
            target = unquote(request.path.removeprefix(REDIRECTS))
            return Reply(status=302, headers={"Location": target})
        if "/models/" not in request.path:
            return self._files(request)
        asked = Asked(request)
        self.asked.append(asked)
        time.sleep(self.delay(asked) if callable(self.delay) else self.delay)
        answer = _refusal(asked) or self.fail(asked) or getattr(self, asked.task)(asked)
        if isinstance(answer, Reply):
            return answer
        return _grounded(asked, answer) if asked.task == "search" else _streamed(asked, answer)

    def _files(self, request):
        """The resumable upload as the SDK speaks it; there is no recording of this."""
        command = request.headers.get("X-Goog-Upload-Command", "")
        if command == "start":
            name = f"files/upload-{len(self.uploads)}"
            self.uploads[name] = b""
            return Reply({}, headers={"x-goog-upload-url": f"{self.url}/upload/{name}"})
        name = "files/" + request.path.rpartition("/")[2]
        file = {"name": name, "uri": f"{self.url}/v1beta/{name}"}
        if command:
            self.uploads[name] += request.body
            status = {"x-goog-upload-status": "final" if "finalize" in command else "active"}
            return Reply({"file": file | {"state": "PROCESSING"}}, headers=status)
        if request.method == "DELETE":
            self.deleted.append(name)
            return Reply({})
        return Reply(file | {"state": self.upload_state})


def _refusal(asked):
    """Of media whose type is not in the SDK's list, or that is called a film and has no frames."""
    media = asked.media or {}
    part = media.get("inlineData") or media.get("fileData") or {"mimeType": "audio/wav"}
    kind, name = part["mimeType"].split("/")
    if name not in TYPES[kind].split():
        return error(400, "INVALID_ARGUMENT", f"Unsupported MIME type: {kind}/{name}")
    if kind == "video" and "data" in part:
        import av

        with suppress(av.FFmpegError), av.open(io.BytesIO(urlsafe_b64decode(part["data"]))) as file:
            if file.streams.audio and not file.streams.video:
                return error(400, "INVALID_ARGUMENT", "The video is corrupted. 0 Frames found.")
    return None


def _usage(asked, text):
    sent, written, thought = len(json.dumps(asked.material)) // 4 + 1500, len(text) // 4, 100
    return {
        "promptTokenCount": sent,
        "candidatesTokenCount": written,
        "thoughtsTokenCount": thought,
        "totalTokenCount": sent + written + thought,
    }


def _streamed(asked, answer):
    if isinstance(answer, list):
        answer = cut(answer) if asked.task == "first_pass" else {LISTS[asked.task]: answer}
    if isinstance(answer, dict):
        answer = json.dumps(answer, ensure_ascii=False)
    if isinstance(answer, str):
        answer = Ending("STOP", answer)
    text = answer.text
    return events(
        response(
            text[at : at + CHUNK_CHARS],
            answer.reason if at + CHUNK_CHARS >= len(text) else None,
            _usage(asked, text[: at + CHUNK_CHARS]),
        )
        for at in range(0, max(1, len(text)), CHUNK_CHARS)
    )


def _grounded(asked, urls):
    host = "https://vertexaisearch.cloud.google.com"
    chunks = [{"web": {"uri": host + REDIRECTS + escape(url, safe="")}} for url in urls]
    metadata = {"webSearchQueries": [asked.query], "groundingChunks": chunks}
    text = "Here is what the search found."
    return Reply(response(text, "STOP", _usage(asked, text), groundingMetadata=metadata))
