"""schema.org ClaimReview: one for each claim that sources with receipts gave a colour."""

import json
import re
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from claimline.errors import BadInput
from claimline.method.messages import message
from claimline.method.report.passage import Passage
from claimline.method.report.report import Video
from claimline.method.report.source import Source
from claimline.method.report.speakers import is_numbered
from claimline.method.scoring.assessment import counted_sources
from claimline.render import words
from claimline.render._outside import moment_link, source_link, web_link
from claimline.render.locales import t, told

_LINKING_WORDS = re.compile(
    r"^(?:(?:and|but|so|yet|also|et|mais|donc),? |(?:however|meanwhile|then|finally|first|next|plus"
    r"|in fact|of course|by contrast|for example|pourtant|ensuite|enfin), )+",
    re.IGNORECASE,
)
_LEANING = re.compile(r"(?:he|she|they|his|her|its|their|this|these|those|elles?|ils) ", re.I)
# "It rained in May" stands alone, so these lean only where there are earlier words to lean on.
_MAY_LEAN = re.compile(r"(?:(?:it|that|il|ce|cela|ça|son|sa|ses)\b|c['’])", re.I)
_Node = dict[str, Any]
# The result is made to be pasted into a <script> element, which `</script>` would end.
_SAFE_IN_A_PAGE = str.maketrans({"<": r"\u003c", ">": r"\u003e", "&": r"\u0026"})


def reviews(view: words.View, page_url: str | None, organisation: str | None = None) -> str:
    page = web_link(page_url)
    if page_url and not page:
        raise BadInput(
            message("bad_page_url", "The page's address must start with https:// or http://.")
        )
    coloured = (p for p in view.passages if p.colour != "grey" and not p.repeat_of)
    nodes = [
        _review(view, passage, page, organisation) for passage in coloured if _publishable(passage)
    ]
    return json.dumps(nodes, indent=1, ensure_ascii=False).translate(_SAFE_IN_A_PAGE) + "\n"


def _publishable(passage: Passage) -> bool:
    """Return whether a passage can be a public review: it stands alone, and rests on none of the
    user's own documents.
    """
    sources = counted_sources(passage)
    private = any(source.receipt and source.receipt.private for source in sources)
    return bool(sources) and not private and _standing_alone(passage) is not None


def _standing_alone(passage: Passage) -> str | None:
    """Return the claim as a search engine could show it by itself, or None if it needs what was
    said before it.
    """
    claim = _LINKING_WORDS.sub("", passage.claim or "")
    if passage.unknown_subject or not claim or _LEANING.match(claim):
        return None
    if passage.context and _MAY_LEAN.match(claim):
        return None
    return claim[0].upper() + claim[1:] if claim != passage.claim else claim


def _review(
    view: words.View, passage: Passage, page: str | None, organisation: str | None
) -> _Node:
    return {"@context": "https://schema.org"} | _node(
        "ClaimReview",
        url=page and _own_address(page, passage),
        datePublished=view.analysed_at.date().isoformat(),
        dateModified=max((c.at.date().isoformat() for c in passage.corrections), default=None),
        correction=[told(each.wording) for each in passage.corrections] or None,
        author=_node("Organization", name=organisation or t("Claimline (automated)")),
        claimReviewed=_standing_alone(passage),
        itemReviewed=_claim(view, passage),
        # The method has labels and no scale, so there is no ratingValue to give.
        reviewRating=_node(
            "Rating",
            alternateName=words.label(passage),
            ratingExplanation=told(passage.explanation),
        ),
        reviewBody=" ".join([*words.warnings(view), words.colophon(view)]),
        citation=[_citation(source) for source in counted_sources(passage)],
    )


def _own_address(page: str, passage: Passage) -> str:
    """Add a passage's id to the query of the report's address, so that each review has its own.

    Google takes one review a page, and does not count what follows a `#`.
    """
    parts = urlsplit(page)
    query = urlencode(dict(parse_qsl(parts.query)) | {"passage": passage.id}, errors="replace")
    # The video's id stays after the `#`, where no server sees it. The web client reads both.
    anchor = parts.fragment or quote(passage.id, errors="replace")
    return parts._replace(query=query, fragment=anchor).geturl()


def _claim(view: words.View, passage: Passage) -> _Node:
    name = passage.speaker
    said = [p for p in view.passages if passage.id in (p.id, p.repeat_of)]
    return _node(
        "Claim",
        description=words.context(passage) or None,
        author=_node("Person", name=name) if name and not is_numbered(name) else None,
        datePublished=view.video.published,
        appearance=[_clip(view.video, each) for each in said],
    )


def _clip(video: Video, passage: Passage) -> _Node:
    return _node(
        "Clip",
        name=video.title,
        url=moment_link(video, passage.start) or web_link(video.url),
        # A draft's times are only estimates.
        startOffset=None if passage.line else passage.start,
        endOffset=None if passage.line else passage.end,
        publisher=video.channel and _node("Organization", name=video.channel),
    )


def _citation(source: Source) -> _Node:
    receipt = source.receipt
    return _node(
        "CreativeWork",
        name=source.title,
        url=web_link(source.url),
        publisher=_node("Organization", name=source.publisher),
        datePublished=source.date,
        hasPart=receipt
        and _node(
            "Quotation", text=receipt.whole, url=source_link(source), inLanguage=receipt.language
        ),
    )


def _node(kind: str, **properties: object) -> _Node:
    known = {name: value for name, value in properties.items() if value not in (None, "")}
    return {"@type": kind, **known}
