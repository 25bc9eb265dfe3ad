"""A video's title and channel with no key. oEmbed knows no length, date or description."""

from pydantic import BaseModel, ValidationError

from claimline.errors import BadInput
from claimline.inputs.links import watch_url
from claimline.inputs.youtube import _http
from claimline.method.messages import message
from claimline.method.report.report import Video
from claimline.ports.budget import Budget
from claimline.ports.platform import Listing


class _Embed(BaseModel):
    title: str
    author_name: str | None = None


class OEmbedCatalogue:
    def __init__(self, base_url: str) -> None:
        self._url = f"{base_url.rstrip('/')}/oembed"

    def listing(self, youtube_id: str, budget: Budget) -> Listing:
        url = watch_url(youtube_id)
        video = Video(id=youtube_id, youtube_id=youtube_id, url=url, duration_source="model")
        reply = _http.get(self._url, {"url": url, "format": "json"}, budget)
        if reply.status_code in (400, 404):
            raise BadInput(
                message(
                    "youtube.gone", "The video {id} was removed, or never existed.", id=youtube_id
                ),
                code="video_unavailable",
            )
        # A public video that may not be embedded gets these too, and so can a client that a
        # firewall or YouTube turns away. Neither is a reason to refuse the video.
        if reply.status_code in (401, 403):
            return Listing(video=video)
        try:
            embed = _Embed.model_validate_json(reply.content)
        except ValidationError:
            raise _http.unreadable(reply) from None
        return Listing(video=video.but(title=embed.title, channel=embed.author_name))
