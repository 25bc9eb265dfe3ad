"""Each engine, search provider and platform, on or off, with the call that would try it."""

from collections.abc import Iterator
from functools import partial

from claimline.settings.payments import PaymentSettings
from claimline.settings.video import YouTube
from claimline.tools import doctor
from claimline.tools.doctor import Part, Trial
from claimline.wiring import engines, payments, video, web
from claimline.wiring.components import Components


def status(components: Components) -> Iterator[tuple[Part, Trial]]:
    general = components.general

    def try_engine(name: str) -> str:
        return doctor.try_engine(engines.engine(general, name))

    def try_library() -> str:
        components.index_library()
        return doctor.try_search(components.providers[0])

    for name, on, detail in engines.engine_status(general):
        yield (
            Part(kind="engine", name=name, configured=on, detail=detail),
            partial(try_engine, name),
        )
    for provider in components.providers:
        trial = (
            try_library if provider is components.library else partial(doctor.try_search, provider)
        )
        yield Part(kind="search", name=provider.name, configured=True), trial
    off = [(name, how) for name, on, how in web.provider_status() if not on]
    if components.library is None:
        off.append(("library", "Give --library DIR."))
    if engines.grounding(general, components.backends.limiter) is None:
        off.append(
            ("grounding", "Read docs/engines.md on its terms, then set CLAIMLINE_GROUNDING.")
        )
    for name, how in off:
        yield Part(kind="search", name=name, configured=False, detail=how), str

    keyed = YouTube.load().youtube_api_key is not None
    how = "Data API" if keyed else "Titles only. Set YOUTUBE_API_KEY for lengths and descriptions."
    details = Part(kind="youtube", name="details", configured=not general.offline, detail=how)
    yield details, lambda: doctor.try_details(video.catalogue())
    captions = details.but(name="captions", detail="Best effort.")
    yield captions, lambda: doctor.try_captions(video.caption_source())
    yield payments.status(PaymentSettings.load(), offline=general.offline)
