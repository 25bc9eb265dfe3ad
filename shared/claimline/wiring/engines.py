"""Builds the engine, the embedder and grounded search from the settings. Loads no model."""

from collections.abc import Callable
from functools import cache
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import HttpUrl, SecretStr

from claimline.errors import BadInput, NotConfigured
from claimline.evidence.ranking import MeaningModels, SentenceRanker
from claimline.method.ids import digest
from claimline.ports.engine import Embedder, Engine
from claimline.ports.evidence import RateLimiter, SearchProvider
from claimline.ports.storage import Blobs
from claimline.settings import extras
from claimline.settings.base import General
from claimline.settings.engines import Engines, Gemini, OpenAiCompatible

if TYPE_CHECKING:
    from claimline.engines.gemini.model import GeminiModel


def engine(
    general: General,
    name: str | None = None,
    *,
    gemini_key: str | None = None,
    blobs: Callable[[], Blobs] | None = None,
) -> Engine:
    """Build the named engine, or else the configured one.

    `gemini_key` is a user's own key, and `blobs` gives where the result of a model's exam is kept.
    """
    chosen = (name or _default_name(general, gemini_key)).strip().lower().replace("-", "_")
    if chosen == "gemini":
        return _gemini(general, gemini_key)
    if chosen in ("openai", "openai_compatible"):
        return _openai(general, blobs)
    if chosen == "local":
        return _local(general)
    raise BadInput(f"There is no engine called {chosen[:40]!r}. Choose gemini, openai or local.")


def setup_of(engine: Engine) -> str:
    """Return a hash of the rules, prompts and settings that affect an engine's stances, to key
    stored results by.
    """
    if engine.info.name != "openai":
        return _shared_rules()
    settings = OpenAiCompatible.load()
    return digest(_shared_rules(), settings.openai_trusted, str(settings.openai_base_url))


@cache
def _shared_rules() -> str:
    """Return a hash of the safeguards, their packs, the prompts and the exam."""
    package = Path(__file__).parents[1]
    patterns = (
        "figures/*.py",
        "language/**/*.py",
        "language/**/*.toml",
        "engines/chat/**/*.md",
        "engines/chat/*.toml",
    )
    files = sorted(file for pattern in patterns for file in package.glob(pattern))
    return digest(*(file.read_text(encoding="utf-8") for file in files))


def embedder(general: General) -> Embedder | None:
    """Build the English embedder, or return None without the `local` extra."""
    if not extras.is_installed("local"):
        return None
    from claimline.engines.local.models.embedder import embedder

    return embedder(general.model_dir, "english")


def multilingual_embedder(general: General) -> Embedder | None:
    """Build the embedder for other languages, or return None without the `local` extra.

    Its model is downloaded only when something is embedded.
    """
    if not extras.is_installed("local"):
        return None
    from claimline.engines.local.models.embedder import embedder

    return embedder(general.model_dir, "multilingual")


def ranker(general: General, engine: Engine) -> SentenceRanker:
    """Build the ranker that picks which sentences a chat model is shown: by meaning if it can, or
    else by words.

    The local judge ranks whole pages itself, and so has no use for this one's models.
    """
    english, multilingual = embedder(general), multilingual_embedder(general)
    wanted = not engine.info.runs_here and Engines.load().rank_by_meaning
    if not (english and multilingual and wanted):
        return SentenceRanker()
    from claimline.engines.local.models.reranker import reranker

    return SentenceRanker(
        MeaningModels(english, reranker(general.model_dir, "english")),
        MeaningModels(multilingual, reranker(general.model_dir, "multilingual")),
    )


def grounding(general: General, limiter: RateLimiter) -> SearchProvider | None:
    """Build the provider for Gemini's Google Search, or return None unless the operator has turned
    it on.
    """
    settings = Gemini.load()
    if general.offline or not settings.grounding:
        return None
    if settings.gemini_api_key is None:
        raise NotConfigured("CLAIMLINE_GROUNDING needs a key: set GEMINI_API_KEY.")
    from claimline.engines.gemini.grounding import Grounding

    return Grounding(settings, _sendable(settings.gemini_api_key, "GEMINI_API_KEY"), limiter)


def engine_status(general: General) -> list[tuple[str, bool, str]]:
    """List each engine's name, whether it is configured, and its model or how to turn it on."""
    builders: dict[str, Callable[[General], Engine]] = {
        "gemini": _gemini,
        "openai": _openai,
        "local": _local,
    }
    status = []
    for name, build in builders.items():
        try:
            status.append((name, True, build(general).info.model))
        except NotConfigured as error:
            status.append((name, False, str(error)))
    return status


def _default_name(general: General, gemini_key: str | None) -> str:
    # Someone who brings a key is not charged, so their work must not run on another engine.
    if gemini_key is not None:
        return "gemini"
    if configured := Engines.load().engine:
        return configured
    return "gemini" if not general.offline and Gemini.load().gemini_api_key else "local"


def _gemini(general: General, own_key: str | None = None) -> Engine:
    model = gemini_model(general, own_key)
    from claimline.engines.chat.engine import ChatEngine

    return ChatEngine(model, Engines.load().engine_retries)


def gemini_model(general: General, own_key: str | None = None) -> "GeminiModel":
    if general.offline:
        raise NotConfigured("Gemini needs the network. Drop --offline, or use --engine local.")
    settings = Gemini.load()
    if own_key is not None:
        key = _sendable(SecretStr(own_key), "Your Gemini key")
    elif settings.gemini_api_key is not None:
        key = _sendable(settings.gemini_api_key, "GEMINI_API_KEY")
    else:
        raise NotConfigured("Gemini needs a key: set GEMINI_API_KEY.")
    from claimline.engines.gemini.model import GeminiModel

    return GeminiModel(settings, key)


def _openai(general: General, blobs: Callable[[], Blobs] | None = None) -> Engine:
    settings = OpenAiCompatible.load()
    if not settings.openai_model:
        raise NotConfigured(
            "The OpenAI-compatible engine needs a model: set CLAIMLINE_OPENAI_MODEL, "
            "and CLAIMLINE_OPENAI_BASE_URL unless the server is Ollama on this machine."
        )
    on_this_machine = _is_loopback(settings.openai_base_url)
    if general.offline and not on_this_machine:
        raise NotConfigured(
            "CLAIMLINE_OPENAI_BASE_URL is not on this machine. "
            "Drop --offline, or use --engine local."
        )
    from claimline.engines.chat.engine import ChatEngine
    from claimline.engines.chat.exam import Exam
    from claimline.engines.openai_compatible.model import OpenAiModel

    secret = settings.openai_api_key
    key = _sendable(secret, "CLAIMLINE_OPENAI_API_KEY") if secret else None
    model = OpenAiModel(settings, settings.openai_model, key, use_proxy=not on_this_machine)
    rules = (
        (lambda window, budget: _local(general).cut(window, budget))
        if extras.is_installed("local")
        else None
    )
    retries = Engines.load().engine_retries
    exam = Exam(f"{settings.openai_base_url} {settings.openai_model}", blobs)
    trusted = exam if settings.openai_trusted is None else settings.openai_trusted
    return ChatEngine(model, retries, trusted=trusted, rules=rules)


def _local(general: General) -> Engine:
    extras.require("local", otherwise="Gemini does not: set GEMINI_API_KEY to use it.")
    from claimline.engines.local.engine import LocalEngine

    return LocalEngine(general.model_dir)


def _is_loopback(url: HttpUrl) -> bool:
    host = (url.host or "").strip("[]")
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _sendable(secret: SecretStr, name: str) -> SecretStr:
    """Return a key without the white space and quotes of a paste, or refuse one that cannot be a
    header.

    An HTTP library that meets a bad header puts it in its error, so none may get that far.
    """
    key = secret.get_secret_value().strip().strip("\"'")
    if not key or not all("!" <= character <= "~" for character in key):
        raise NotConfigured(f"{name} is empty, or holds a space or a character that no key has.")
    return SecretStr(key)
