"""Every correction to a public report, newest first, as those reports now show them."""

from functools import cache

from claimline.community.records import ACTIONS
from claimline.hosted.errors import NotFound
from claimline.hosted.storage import documents
from claimline.method.model import Model
from claimline.method.report.report import Video
from claimline.method.rulings.correction import Correction
from claimline.ports.storage import Row, Store

_LOG_PAGE = 200


class PublicCorrection(Model):
    video_id: str
    title: str
    correction: Correction


class _Corrected(Model):
    """The few fields of a report that the list of corrections needs. The rest is not parsed."""

    video: Video
    corrections: tuple[Correction, ...] = ()


def public_corrections(
    store: Store, limit: int, after: Row | None
) -> tuple[list[PublicCorrection], str | None]:
    """Return a page of corrections to public reports, and the cursor of the next page.

    The log gives the order, and the reports say what is public.
    """

    @cache
    def shown(video_id: str) -> dict[str | None, PublicCorrection]:
        try:
            published = documents.read(store, video_id)
        except NotFound:
            return {}
        if not published.listed:
            return {}
        report = _Corrected.model_validate_json(published.json())
        about = {"video_id": video_id, "title": report.video.title}
        return {c.id: PublicCorrection(**about, correction=c) for c in report.corrections}

    found: list[PublicCorrection] = []
    while actions := ACTIONS.query(
        store, order_by="at", descending=True, limit=_LOG_PAGE, after=after
    ):
        for action in actions:
            public = action.notice or action.ruling or action.ruling_id
            if public and action.video_id and (each := shown(action.video_id).get(action.id)):
                if len(found) == limit:
                    return found, found[-1].correction.id
                found.append(each)
        after = actions[-1].id, {"at": actions[-1].at}
    return found, None
