"""What the sender of an upload can hand on: its proof, and a commented copy of a Word draft."""

from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Base64Bytes, Field

from claimline.api.dependencies import Body, SignedIn, provided
from claimline.api.downloads import download
from claimline.hosted.reports.owners_view import OwnersView
from claimline.wiring.service import Service

router = APIRouter(prefix="/v1/analyses", tags=["analyses"])

_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_ZIP = "application/zip"


class OwnUpload(Body):
    video_id: str = Field(max_length=128)
    language: str = Field("en", max_length=40, description="Of our own words.")


class WordDraft(OwnUpload):
    document: Base64Bytes = Field(strict=False, description="The file that was checked.")


def _as_file(media_type: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


@router.post("/proof", **_as_file(_ZIP))
def proof(
    service: Annotated[Service, provided(lambda service: service)], who: SignedIn, body: OwnUpload
) -> Response:
    """Return a zip that `claimline audit` verifies anywhere. It holds each publication's text, so
    it is for the upload's sender alone."""
    from claimline.tools.proof import bundle

    report = service.owners_view.published(who, body.video_id)
    title, page = service.reports.exported(body.video_id, "html", "", language=body.language)
    zipped = bundle(report, page, service.components.policy, service.blobs)
    return download(title, ".proof.zip", zipped, _ZIP)


@router.post("/comments", **_as_file(_WORD))
def comments(
    view: Annotated[OwnersView, provided(lambda service: service.owners_view)],
    who: SignedIn,
    body: WordDraft,
) -> Response:
    """Return a copy of your Word draft with a comment on each claim. The service keeps a draft's
    words and not its file, so send the file again."""
    title, copy = view.commented(who, body.video_id, body.document, body.language)
    return download(title, ".commented.docx", copy, _WORD)
