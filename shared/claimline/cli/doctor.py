"""`claimline doctor`: what is configured, and with `--live` what works."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import typer

from claimline.cli.console import AsJson, DataDir, Library, Offline, out, plain, print_json
from claimline.errors import BadInput, ClaimlineError
from claimline.method.constants import VERIFY_PASS_SECONDS
from claimline.method.model import Model
from claimline.method.text import counted
from claimline.pipeline.check import time_limit
from claimline.pipeline.judging import stance_of
from claimline.ports.budget import Budget
from claimline.ports.evidence import Query, SearchProvider
from claimline.settings.video import YouTube
from claimline.wiring import engines, video, web
from claimline.wiring.components import Components

# "Me at the zoo": short, public, and the least likely of any to be removed.
_KNOWN_VIDEO = "jNQXAC9IVRw"
_CLAIM = "The Alder Dam was completed in 1936."
_QUERY = "vitamin C common cold"


class Part(Model):
    kind: str
    name: str
    configured: bool
    detail: str = ""
    works: bool | None = None
    """None unless it was tried."""


Trial = Callable[[], str]


def doctor(
    live: Annotated[bool, typer.Option("--live", help="Make one small real call to each.")] = False,
    library: Library = None,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Say which engines and search providers are configured."""
    components = Components(data_dir=data_dir, offline=offline, library=library)
    parts = [
        _tried(part, trial) if live and part.configured else part
        for part, trial in (*_engines(components), *_providers(components), *_youtube(components))
    ]
    if as_json:
        print_json({"parts": [part.model_dump() for part in parts]})
    else:
        for part in parts:
            state = {None: "on" if part.configured else "off", True: "works", False: "FAILS"}
            line = f"{part.kind:<9} {part.name:<17} {state[part.works]:<6} {part.detail}"
            out.print(plain(line.rstrip()), soft_wrap=True)
    if any(part.works is False for part in parts):
        raise typer.Exit(1)


def _tried(part: Part, trial: Trial) -> Part:
    try:
        return part.but(works=True, detail=trial())
    except ClaimlineError as error:
        return part.but(works=False, detail=str(error))


def _engines(components: Components) -> Iterator[tuple[Part, Trial]]:
    def judge(name: str) -> str:
        engine = engines.engine(components.general, name)
        budget = Budget(time_limit(engine, VERIFY_PASS_SECONDS))
        stance = stance_of(engine, _CLAIM, f"{_CLAIM} It is a fictional dam.", budget)
        verdict = "rightly" if stance == "supports" else "wrongly, so expect many greys"
        return f"{engine.info.model} judged a test claim {verdict}."

    for name, configured, detail in engines.engine_status(components.general):
        yield (
            Part(kind="engine", name=name, configured=configured, detail=detail),
            partial(judge, name),
        )


def _providers(components: Components) -> Iterator[tuple[Part, Trial]]:
    def search(provider: SearchProvider) -> str:
        if provider is components.library and components.library is not None:
            components.library.refresh()
        found = provider.search(Query(text=_QUERY, language="en"), Budget(VERIFY_PASS_SECONDS))
        return f"{counted(len(found), 'result')} for a test query."

    for provider in components.providers:
        yield Part(kind="search", name=provider.name, configured=True), partial(search, provider)
    off = [(name, how) for name, configured, how in web.provider_status() if not configured]
    if components.library is None:
        off.append(("library", "Give --library DIR."))
    if engines.grounding(components.general, components.backends.limiter) is None:
        off.append(
            ("grounding", "Read docs/engines.md on its terms, then set CLAIMLINE_GROUNDING.")
        )
    for name, how in off:
        yield Part(kind="search", name=name, configured=False, detail=how), str


def _youtube(components: Components) -> Iterator[tuple[Part, Trial]]:
    def details() -> str:
        listing = video.catalogue().listing(_KNOWN_VIDEO, Budget(VERIFY_PASS_SECONDS))
        return f"Found “{listing.video.title}”."

    def captions() -> str:
        found = video.caption_source().captions(_KNOWN_VIDEO, "en", Budget(VERIFY_PASS_SECONDS))
        if found is None:
            raise BadInput("It gave no captions for a video that has them.")
        return f"{counted(len(found.segments), 'segment')} from a test video."

    online = not components.general.offline
    keyed = YouTube.load().youtube_api_key is not None
    how = "Data API" if keyed else "Titles only. Set YOUTUBE_API_KEY for lengths and descriptions."
    yield Part(kind="youtube", name="details", configured=online, detail=how), details
    yield Part(kind="youtube", name="captions", configured=online, detail="Best effort."), captions
