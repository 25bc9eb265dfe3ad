"""A report in the forms that people take elsewhere."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from claimline.errors import BadInput

if TYPE_CHECKING:
    from claimline.method.report.batch import Batch
    from claimline.method.report.report import Report
    from claimline.render.words import View


class Format(NamedTuple):
    media_type: str
    ending: str
    """With its dot."""


FORMATS = {
    "html": Format("text/html; charset=utf-8", ".html"),
    "markdown": Format("text/markdown; charset=utf-8", ".md"),
    "csv": Format("text/csv; charset=utf-8", ".csv"),
    "vtt": Format("text/vtt; charset=utf-8", ".vtt"),
    "claimreview": Format("application/ld+json", ".jsonld"),
    "json": Format("application/json", ".json"),
    "sources": Format("text/plain; charset=utf-8", ".txt"),
}


def export(
    report: "Report",
    format: str,
    *,
    teen: bool = False,
    frame: Callable[[str], bytes | None] | None = None,
    page_url: str | None = None,
    language: str = "en",
    organisation: str | None = None,
    video_title: str | None = None,
    video_url: str | None = None,
) -> bytes:
    """Render a report in one of the export formats, leaving out what only its owner may see.

    `frame` gives a frame's JPEG by its SHA-256, for the HTML page. `page_url` is where the report
    is published, and `organisation` who publishes it, for ClaimReview. A file has no title or
    address of its own, so they can be given.

    `language` is that of our own words: claims and quotations stay as they are, and so does `json`,
    whose sentences have codes.
    """
    from claimline.method.views.sharing import for_others
    from claimline.method.views.teen import teen_view
    from claimline.render.locales import speaking

    named = {"title": video_title, "url": _address(video_url)}
    report = for_others(report)
    report = report.but(video=report.video.but(**{k: v for k, v in named.items() if v}))
    with speaking(language):
        view = teen_view(report) if teen else report
        text = _written(view, format, frame, page_url, organisation)
    # Half a character from a damaged page must not cost the whole export.
    return text.encode(errors="replace")


def summary(batch: "Batch", format: str) -> bytes:
    """Render each video's figures and the claims that recur, as "html" or "csv"."""
    from claimline.render import _html, _summary

    if format not in ("html", "csv"):
        raise BadInput("A summary is html or csv.", code="unknown_format")
    text = _summary.table(batch) if format == "csv" else _html.rendered("summary.html", batch=batch)
    return text.encode(errors="replace")


def _address(url: str | None) -> str | None:
    from claimline.render._outside import web_link

    if url and not web_link(url):
        raise BadInput("The video's address must start with https:// or http://.")
    return url


def _written(
    view: "View",
    format: str,
    frame: Callable[[str], bytes | None] | None,
    page_url: str | None,
    organisation: str | None,
) -> str:
    from claimline.method.messages import message

    match format:
        case "html":
            from claimline.render._html import page

            return page(view, frame)
        case "markdown":
            from claimline.render._markdown import document

            return document(view)
        case "csv":
            from claimline.render._csv import table

            return table(view)
        case "vtt":
            from claimline.render._vtt import track

            return track(view)
        case "claimreview":
            from claimline.render._claimreview import reviews

            return reviews(view, page_url, organisation)
        case "sources":
            from claimline.render._sources import source_list

            return source_list(view)
        case "json":
            import json

            return json.dumps(view.model_dump(mode="json"), indent=1) + "\n"
    names = ", ".join(FORMATS)
    why = message("unknown_format", "There is no such format. Choose from {names}.", names=names)
    raise BadInput(why, code="unknown_format")
