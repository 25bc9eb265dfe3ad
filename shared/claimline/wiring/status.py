"""Each engine, search provider and platform, on or off, with the call that would try it."""

from collections.abc import Iterator
from functools import partial

from claimline.method.constants import MINUTE
from claimline.settings.engines import Gemini
from claimline.settings.payments import PaymentSettings
from claimline.settings.video import YouTube
from claimline.settings.web import Providers
from claimline.tools import doctor
from claimline.tools.doctor import Part, Trial
from claimline.wiring import engines, payments, video, web
from claimline.wiring.components import Components


def status(components: Components) -> Iterator[tuple[Part, Trial]]:
    general = components.general

    def try_engine(name: str) -> str:
        return doctor.try_engine(engines.engine(general, name, blobs=lambda: components.blobs))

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


def questions(components: Components) -> Iterator[tuple[Part, Trial]]:
    """Yield a trial for each open question of docs/live-services.md whose service is configured."""

    def asked(service: str, question: str, trial: Trial) -> tuple[Part, Trial]:
        return Part(kind=service, name=question, configured=True), trial

    on = {name for name, configured, _ in engines.engine_status(components.general) if configured}
    if "gemini" in on:
        from claimline.engines.gemini import questions as gemini

        model = engines.gemini_model(components.general)
        for question, ask in {
            "Where do a clip's times count from?": gemini.clip_times,
            "Is a clip of a link billed for the whole video's sound?": gemini.clip_billing,
            "Is a call with a few seconds left accepted?": gemini.short_deadline,
            "Does a large file go through the Files API?": gemini.upload,
        }.items():
            yield asked("gemini", question, partial(ask, model, doctor.VIDEO))
    if "openai" in on:
        trial = partial(
            doctor.try_long_prompt,
            engines.engine(components.general, "openai", blobs=lambda: components.blobs),
        )
        yield asked("openai", "Does its context hold a first pass?", trial)
    for provider in components.providers:
        if provider.scope in ("web", "specialist") and provider.name != "grounding":
            trial = partial(doctor.try_no_match, provider)
            yield asked(provider.name, "Is no match an answer, and not an error?", trial)


def cost_usd(components: Components) -> float:
    """Estimate what it costs to try every service and ask every question."""
    from claimline.engines.gemini.questions import TOKENS

    general, searches = components.general, {each.name for each in components.providers}
    on = {name for name, configured, _ in engines.engine_status(general) if configured}
    cost = 2 * Providers.load().perplexity_price_usd * ("perplexity" in searches)
    cost += 2 * Gemini.load().grounding_query_usd * ("grounding" in searches)
    if "gemini" in on:
        cost += engines.gemini_model(general).price.of(TOKENS)
    if "openai" in on:
        cost += engines.engine(general, "openai").estimate_usd(2 * MINUTE, watching=False)
    return round(cost, 3)
