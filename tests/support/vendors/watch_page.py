"""A stand-in for YouTube's watch page, with what extension/src/page/youtube.js assumes of it.

Its captions are marked `exp=xpe`, and given only to a request with the player's token, as
YouTube's now are. The player shows the first track, whatever its language.
"""

import io
import json
import wave
from html import escape

from tests.support.loopback import Loopback, Reply
from tests.support.vendors.youtube import player_response

_PAGE = """<!doctype html><html lang="en"><title>A talk - YouTube</title>
<link rel="icon" href="data:,">
<style>
body { margin: 24px; background: #fff; font-family: sans-serif; }
@media (prefers-color-scheme: dark) { body { background: #0f0f0f; color: #f1f1f1; } }
.player { position: relative; width: 760px; height: 428px; overflow: hidden; background: #23343f; }
.ytp-progress-bar { position: absolute; inset: auto 12px 48px; height: 4px; background: #fff6; }
.ytp-right-controls { position: absolute; right: 12px; bottom: 0; height: 48px; }
.ytp-subtitles-button { height: 100%; border: 0; background: none; color: #fff; }
</style>
<div class="player" id="PLAYER"><video muted></video><div class="ytp-progress-bar"></div>
<div class="ytp-right-controls">
<button class="ytp-subtitles-button" aria-pressed="false">CC</button>
</div></div><h2>A fictional talk, on a stand-in for the watch page</h2>
<script>var ytInitialPlayerResponse = RESPONSE;var meta = {};</script>
<script>
const [video, toggle] = ["video", ".ytp-subtitles-button"].map((s) => document.querySelector(s));
const id = () => new URLSearchParams(location.search).get("v") ?? location.pathname.split("/")[2];
async function load() {
  video.src = URL.createObjectURL(await (await fetch(`/media?v=${id()}`)).blob());
  document.dispatchEvent(new Event("yt-navigate-finish"));
}
function navigate(to) {
  history.pushState(null, "", `/watch?v=${to}`);
  return load();
}
toggle.onclick = () => {
  toggle.ariaPressed = toggle.ariaPressed !== "true";
  const track = `/api/timedtext?v=${id()}&track=0&exp=xpe&pot=token&c=WEB`;
  if (toggle.ariaPressed === "true") fetch(track).then((answer) => answer.text());
};
load();
</script>"""
_OTHER_SITE = """<!doctype html><html lang="en"><title>{title}</title>
<link rel="icon" href="data:,">
<video src="/media?v={id}" muted><track kind="captions" src="/track?v={id}"></video>"""


class WatchPage(Loopback):
    """Shows the videos of a `tests.support.vendors.youtube.YouTube`, as silence of their length."""

    def __init__(self, youtube):
        super().__init__(self._answer)
        self._videos = youtube.videos

    def _answer(self, request):
        if request.path == "/watch" or request.path.startswith("/shorts/"):
            player = "movie_player" if request.path == "/watch" else "shorts-player"
            video = self._videos[request.query.get("v") or request.path.rpartition("/")[2]]
            listed = json.dumps(player_response(video, "", "&exp=xpo,xpe"))
            return Reply(_PAGE.replace("PLAYER", player).replace("RESPONSE", listed))
        video = self._videos[request.query["v"]]
        cues = video.tracks[int(request.query.get("track", 0))].cues if video.tracks else []
        if request.path == "/lecture":
            return Reply(_OTHER_SITE.format(id=video.id, title=escape(video.title)))
        if request.path == "/track":
            blocks = (f"00:{start:02}.000 --> 00:{end:02}.000\n{text}" for start, end, text in cues)
            return Reply("\n\n".join(["WEBVTT", *blocks]), headers={"Content-Type": "text/vtt"})
        if request.path == "/media":
            return Reply(silence(video.duration), headers={"Content-Type": "audio/wav"})
        events = [
            {
                "tStartMs": 1000 * start,
                "dDurationMs": 1000 * (end - start),
                "segs": [{"utf8": text}],
            }
            for start, end, text in cues
        ]
        if video.blocked:
            return Reply("Too Many Requests", 429)
        return Reply(json.dumps({"events": events}) if {"pot", "c"} <= set(request.query) else "")


def silence(seconds):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * seconds)
    return sound.getvalue()
