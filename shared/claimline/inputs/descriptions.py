"""The chapters and the listed sources in a video's description."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qs, urlsplit

from claimline.inputs.links import is_youtube
from claimline.inputs.times import CLOCK, seconds_of
from claimline.method.model import Model
from claimline.method.report.report import Chapter

_MAX_LINE_CHARS = 2000
_MAX_LABEL_CHARS = 300
# Lines without a time that may stand between two chapters of one list.
_MAX_LINES_BETWEEN = 3

_URL = re.compile(r"(?:https?://|(?<![\w@./-])www\.)[^\s<>\"“”\u200b]+", re.IGNORECASE)
# A description copied from the page shows only the start of each long link.
_CUT_SHORT = re.compile(r"…|\.{3}(?![\w.])")
_TIME = rf"(?<![\w:.]){CLOCK}(?![\w]|:\d| ?[ap]\.?m\b)"
_STAMP = re.compile(rf"[\[(]?({_TIME})(?: ?(?:[-–—~]|to) ?{_TIME})?[\])]?", re.IGNORECASE)
_TITLE_BELOW = re.compile(rf"^({CLOCK}) ?\r?\n(?!{CLOCK}|\s)", re.MULTILINE)
_BULLET = re.compile(r"\W*(?:\d{1,3}[.)]\W*)?")
_DIVIDER = re.compile(r"(?:\s[/|•·–—-]|[,;|])\s*$")
_TRIM = " \t\u00a0-–—:|/•·*►▶→>=,;"
_CORRECTIONS = re.compile(r"\W*(?:corrections?|errata|sources?|references?)\W*", re.IGNORECASE)

_NOT_SOURCE_SITES = (
    # Shops and tip jars
    "amzn.to amzn.eu a.co geni.us etsy.com teespring.com creator-spring.com redbubble.com "
    "myshopify.com fourthwall.com gumroad.com bookshop.org audible.com dftba.com apps.apple.com "
    "play.google.com patreon.com ko-fi.com buymeacoffee.com paypal.com paypal.me tipeee.com "
    "liberapay.com subscribestar.com gofundme.com kickstarter.com venmo.com cash.app "
    "streamlabs.com helloasso.com "
    # Social media
    "facebook.com fb.com fb.me instagram.com twitter.com x.com threads.net threads.com bsky.app "
    "mastodon.social reddit.com redd.it quora.com linkedin.com pinterest.com tumblr.com "
    "snapchat.com discord.gg discord.com t.me telegram.me whatsapp.com wa.me linktr.ee "
    # Video and audio
    "tiktok.com vimeo.com twitch.tv dailymotion.com rumble.com odysee.com bitchute.com nebula.tv "
    "fb.watch soundcloud.com spotify.com spoti.fi bandcamp.com music.apple.com "
    "podcasts.apple.com itunes.apple.com deezer.com"
)
_NOT_SOURCES = frozenset(_NOT_SOURCE_SITES.split())
_SHOP_HOST = re.compile(
    r"^(?:shop|store|merch|boutique|donate)\.|\.(?:shop|store)$"
    r"|(?:^|\.)(?:amazon|ebay|aliexpress|spreadshirt)\.(?:com?\.)?[a-z]{2,3}$"
)
_SHOP_PATH = re.compile(r"/(?:shop|store|merch|boutique|donate)(?:/|$)|/support/?$")
_PROMOTION = re.compile(
    r"\b(?:(?:video|episode) (?:is|was) (?:also )?(?:sponsored|funded)|(?:our|today's) sponsor"
    r"|(?:promo|discount|use) code|\d% off|merch|affiliate link|these supporters"
    r"|support (?:us|me|the channel))\b",
    re.IGNORECASE,
)


class ListedLink(Model):
    url: str
    label: str = ""
    """The words that the creator put with it."""
    start: float | None = None
    """The moment that it is listed for, if any."""


def chapters(description: str, duration: float | None = None) -> tuple[Chapter, ...]:
    """Find the description's list of chapters. Times in prose and corrections are not chapters."""
    lists = (
        [chapter for chapter in run if duration is None or chapter.start < duration]
        for run in _runs(description)
    )
    # Two times make a list only if it opens the video.
    likely = [run for run in lists if len(run) >= (2 if run and run[0].start == 0 else 3)]
    return tuple(max(likely, key=lambda run: (run[0].start == 0, len(run)), default=()))


def listed_links(description: str) -> tuple[ListedLink, ...]:
    """List a description's links that could be sources, each once for each moment."""
    found: dict[tuple[str, float | None], ListedLink] = {}
    for link in _links(description):
        if _could_be_a_source(link):
            found.setdefault((link.url, link.start), link)
    return tuple(found.values())


def _lines(description: str) -> list[str]:
    # JSON can spell half of a surrogate pair, which no store can write.
    whole = description.encode(errors="ignore").decode()
    return [line.strip()[:_MAX_LINE_CHARS] for line in whole.splitlines()]


def _runs(description: str) -> Iterator[list[Chapter]]:
    """Yield each run of neighbouring lines in a description that give times, as possible chapters
    in time order.
    """
    run: dict[float, Chapter] = {}
    between, ignoring, last, layout = 0, False, 0, (1, True)
    for number, line in enumerate(_lines(_TITLE_BELOW.sub(r"\1 ", description))):
        entries = _entries(_URL.sub("", line))
        if not entries:
            if line and not _URL.search(line):
                ignoring = bool(_CORRECTIONS.fullmatch(line))
                between += 1
            continue
        # An earlier time stays in the list if it is spaced and written like the line above it.
        above, layout = layout, (number - last if run else 1, line.endswith(entries[-1].title))
        for entry in () if ignoring else entries:
            strays = entry.start < next(reversed(run), 0) and (between or layout != above)
            if strays or entry.start in run or between > _MAX_LINES_BETWEEN:
                yield [run[start] for start in sorted(run)]
                run = {}
            run[entry.start] = entry
            between, last = 0, number
    yield [run[start] for start in sorted(run)]


def _entries(line: str) -> list[Chapter]:
    stamps = list(_STAMP.finditer(line))
    if not stamps:
        return []
    before = line[: stamps[0].start()]
    if _BULLET.fullmatch(before) or (len(stamps) > 2 and before.rstrip().endswith(":")):
        # A later time starts a chapter only after a divider: `4:10 Reading John 3:16` is one.
        # The exception is a whole list that has lost its line breaks.
        if len(stamps) < 3 or seconds_of(stamps[0][1]) > 0:
            stamps[1:] = [s for s in stamps[1:] if _DIVIDER.search(line[: s.start()][-9:])]
        stops = [stamp.start() for stamp in stamps[1:]] + [len(line)]
        titles = [line[stamp.end() : stop] for stamp, stop in zip(stamps, stops, strict=True)]
    elif not line[stamps[-1].end() :].strip(_TRIM):
        stamps[:-1] = [s for s in stamps[:-1] if line[s.end() :].lstrip()[:1] in "/|•·,;"]
        starts = [0] + [stamp.end() for stamp in stamps[:-1]]
        titles = [line[start : stamp.start()] for stamp, start in zip(stamps, starts, strict=True)]
    else:
        return []
    return [
        Chapter(start=seconds_of(stamp[1]), title=title.strip(_TRIM))
        for stamp, title in zip(stamps, titles, strict=True)
        if title.strip(_TRIM)
    ]


def _links(description: str) -> Iterator[ListedLink]:
    """Yield a description's links with their labels and times.

    A link alone on its line belongs to the words above it, up to a blank line.
    """
    heading = ""
    for line in _lines(description):
        urls = list(_URL.finditer(line))
        if not urls:
            heading = line
            continue
        starts = [0] + [url.end() for url in urls[:-1]]
        line_start = _moment(_URL.sub("", line))
        for url, start in zip(urls, starts, strict=True):
            if _CUT_SHORT.search(url[0]):
                continue
            after = line[url.end() :] if len(urls) == 1 else ""
            label = _label(f"{line[start : url.start()]} {after}")
            moment = _moment(line[start : url.start()])
            moment = line_start if moment is None else moment
            yield ListedLink(
                url=_address(url[0]),
                label=label or _label(heading),
                start=_moment(heading) if moment is None else moment,
            )
        if line_start is not None:
            heading = _URL.sub("", line)


def _moment(text: str) -> float | None:
    stamp = _STAMP.search(text)
    return seconds_of(stamp[1]) if stamp else None


def _label(text: str) -> str:
    label = " ".join(_STAMP.sub("", text, count=1).split()).strip(_TRIM + "([")
    return label[:_MAX_LABEL_CHARS] if any(map(str.isalpha, label)) else ""


def _address(written: str) -> str:
    url = _without_punctuation(written)
    url = f"https://{url}" if url.lower().startswith("www.") else url
    if is_youtube(url) and (address := urlsplit(url)).path == "/redirect":
        return parse_qs(address.query).get("q", [url])[0]
    return url


def _without_punctuation(url: str) -> str:
    """Trim the punctuation after an address.

    A closing bracket stays if the address opened it, as Wikipedia's and DOIs do.
    """
    while True:
        url = url.rstrip(".,;:!?'’»*")
        opener = {")": "(", "]": "["}.get(url[-1])
        if opener is None or url.count(opener) >= url.count(url[-1]):
            return url
        url = url[:-1]


def _could_be_a_source(link: ListedLink) -> bool:
    try:
        address = urlsplit(link.url)
    except ValueError:
        return False
    host = (address.hostname or "").rstrip(".")
    labels = host.split(".")
    return not (
        address.scheme not in ("http", "https")
        or len(labels) < 2
        or is_youtube(link.url)
        or any(".".join(labels[at:]) in _NOT_SOURCES for at in range(len(labels)))
        or _SHOP_HOST.search(host)
        or _SHOP_PATH.match(address.path)
        or _PROMOTION.search(link.label)
    )
