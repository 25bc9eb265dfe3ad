"""The parts of an approved site that hold no citable work, known by the shape of the address.

Only whole labels and whole path segments match, so an article about a video is still an article.
"""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from claimline.method.report.source import Publisher, Reason


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_MEDIA_FILE = re.compile(
    r"\.(?:mp[34]|m4[abv]|m3u8?|mpd|mpe?g|mov|avi|wm[av]|mkv|webm|flv|og[agv]|opus|wav|flac|aac"
    r"|3gp|vtt|srt)$"
)
_MEDIA = _words("video videos vidéo vidéos audio audios podcast podcasts webcast webcasts webtv")
_MEDIA_LABELS = _MEDIA | _words(
    "tv radio player play watch listen stream streaming vod mediaspace mediasite multimedia"
    " videocast audiovisual panopto kaltura"
)
_MEDIA_SEGMENTS = _MEDIA | _words(
    "watch listen player embed livestream live-tv live-video live-news-stream replay replay-jt"
    " replay-radio replay-magazine balado balados tv-shows episode episodes"
    " mediathek video-clips videoclips audio-video video-audio video-and-audio video_and_audio"
)

_POSTS = _words("blog blogs blogue blogues weblog weblogs forum forums")
_USER_LABELS = _POSTS | _words(
    "community communities communaute discuss discussion discussions discourse comments answers"
    " boards wiki wikis wordpress lists listserv mailman groups petition petitions people personal"
    " perso pagesperso homepage homepages users user members sites student students"
)
_USER_SEGMENTS = _POSTS | _words(
    "comment comments commentaires user users contributor contributors pipermail mailman"
    " viewtopic.php showthread.php rapid-responses eletters sponsored sponsored-content"
    " paid-content paidpost partner-content brandstudio advertorial"
)
_UNIVERSITY_PERSONAL = _words("people person personal perso staff faculty homes homepages afs")
_READERS_RESPONSE = re.compile(r"rr(?:-\d+)?")
# Only for news sites: a court's opinions and a journal's letters are works in their own right.
_OPINION = _words(
    "opinion opinions opinión opiniao commentisfree commentary op-ed op-eds oped column columns"
    " columnist columnists editorial editorials letters letters-to-the-editor voices idees idées"
    " tribune tribunes chronique chroniques debats débats editos editoriaux idees-et-debats"
    " idees-debats courrier-des-lecteurs meinung kommentar press-release press-releases"
    " humor humour satire"
)

_HOME = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/(?:index|default|home|accueil)(?:\.\w+)?)?")
_SEARCH = _words("search recherche rechercher suche buscar site-search search-results dosearch")
_SEARCH_PARAMETERS = _words("q s query search term keyword keywords")
_INDEXES = _words("tag tags tagged mot-cle mots-cles category categorie author authors auteur")

_WIKI_NAMESPACE = re.compile(
    r"(?:user|talk|draft|wikip[eé]dia|utilisat(?:eur|rice)|discussion|[^:]*[_ ]talk)[_ ]*:"
    # In any language: a colon in an article's title has a space after it, a namespace's has none.
    r"|[^\d:]+:[^_ ]"
)


class Address(NamedTuple):
    """A canonical URL, taken apart as a server would read it."""

    host: str
    segments: tuple[str, ...]
    parameters: frozenset[str]

    @classmethod
    def parse(cls, canonical: str) -> "Address":
        parts = urlsplit(canonical)
        written = re.split(r"[/\\]", unquote(parts.path).lower())
        segments = (segment.partition(";")[0].strip() for segment in written)
        names = parse_qs(parts.query.lower(), keep_blank_values=True)
        return cls(parts.hostname or "", tuple(filter(None, segments)), frozenset(names))

    @property
    def path(self) -> str:
        return "".join(f"/{segment}" for segment in self.segments)

    @property
    def is_home(self) -> bool:
        return not self.parameters - {"lang", "hl"} and bool(_HOME.fullmatch(self.path))

    @property
    def is_media_file(self) -> bool:
        return bool(_MEDIA_FILE.search(self.path))


def excluded_area(address: Address, publisher: Publisher, approved: Address) -> Reason | None:
    """Say why a page of an approved site cannot be a source, or return None.

    `approved` is the part of it that the list names.
    """
    labels = set(address.host.removesuffix(approved.host).split("."))
    segments = address.segments[len(approved.segments) :]
    if address.is_media_file or labels & _MEDIA_LABELS:
        return "audio_or_video"
    if labels & _USER_LABELS:
        return "user_content"
    if publisher.domain == "wikipedia.org":
        return _on_wikipedia(address)
    if _MEDIA_SEGMENTS.intersection(segments):
        return "audio_or_video"
    if _is_user_content(segments, publisher) or (_is_news(publisher) and labels & _OPINION):
        return "user_content"
    if address.is_home or "search" in labels or _is_listing(segments, address.parameters):
        return "no_publisher"
    return None


def _is_news(publisher: Publisher) -> bool:
    return publisher.tier == 2 and not publisher.fact_checker


def _is_user_content(segments: tuple[str, ...], publisher: Publisher) -> bool:
    return bool(
        _USER_SEGMENTS.intersection(segments)
        or any(segment.startswith(("~", "user:", "talk:", "user_talk:")) for segment in segments)
        or (_is_news(publisher) and _OPINION.intersection(segments))
        or (publisher.journal and any(map(_READERS_RESPONSE.fullmatch, segments)))
        or (publisher.tier == 3 and _UNIVERSITY_PERSONAL.intersection(segments[:1]))
    )


def _is_listing(segments: tuple[str, ...], parameters: frozenset[str]) -> bool:
    if len(segments) > 2 and segments[-2] == "page" and segments[-1].isdigit():
        segments = segments[:-2]
    return bool(
        _INDEXES.intersection(segments[-2:])
        # Only at the end: in French, a section called "recherche" is about research.
        or any(last.partition(".")[0] in _SEARCH for last in segments[-1:])
        or segments[:1] == ("search",)
        or (not segments and parameters & _SEARCH_PARAMETERS)
    )


def _on_wikipedia(address: Address) -> Reason | None:
    title = "/".join(address.segments[1:])
    if address.is_home or title in ("", "main_page") or "search" in address.parameters:
        return "no_publisher"
    # A parameter can select any old revision, or another page than the path names.
    if address.segments[0] != "wiki" or address.parameters or _WIKI_NAMESPACE.match(title):
        return "user_content"
    return None
