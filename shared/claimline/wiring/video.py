"""Builds the adapters for videos. Each is imported when asked for, to keep cold starts short."""

from claimline.errors import NotConfigured
from claimline.ports.media import MediaLab
from claimline.ports.platform import CaptionSource, Catalogue, Playlists
from claimline.settings import extras
from claimline.settings.base import General
from claimline.settings.video import YouTube


def catalogue() -> Catalogue:
    settings = YouTube.load()
    if settings.youtube_api_key is None:
        from claimline.inputs.youtube.oembed import OEmbedCatalogue

        return OEmbedCatalogue(settings.youtube_url)
    from claimline.inputs.youtube.data_api import DataApiCatalogue

    return DataApiCatalogue(settings.youtube_api_url, settings.youtube_api_key)


def playlists() -> Playlists:
    settings = YouTube.load()
    if settings.youtube_api_key is None:
        raise NotConfigured("A playlist or a channel needs YOUTUBE_API_KEY.")
    from claimline.inputs.youtube.data_api import DataApiCatalogue

    return DataApiCatalogue(settings.youtube_api_url, settings.youtube_api_key)


def caption_source() -> CaptionSource:
    from claimline.inputs.youtube.captions import YouTubeCaptions

    return YouTubeCaptions(YouTube.load().youtube_url)


def media_lab(general: General) -> MediaLab:
    extras.require("media")
    from claimline.inputs.media.lab import LocalMediaLab

    return LocalMediaLab(general.model_dir)
