"""Which engine runs, and how the language models are reached and priced."""

from typing import Literal

from pydantic import AliasChoices, Field, HttpUrl, SecretStr

from claimline.settings.base import Settings


class Engines(Settings):
    engine: str | None = Field(
        None,
        description="`gemini`, `openai` or `local`. Default: Gemini if it has a key, else local.",
    )
    rank_by_meaning: bool = Field(
        True,
        description="With the `local` extra, use its small models to choose the sentences that "
        "Gemini or an OpenAI-compatible engine reads. The local engine always does.",
    )
    engine_retries: int = Field(
        2, ge=0, le=5, description="Short retries of a model call after an error that may pass."
    )


class Gemini(Settings):
    gemini_api_key: SecretStr | None = Field(
        None,
        validation_alias=AliasChoices("GEMINI_API_KEY", "CLAIMLINE_GEMINI_API_KEY"),
        description="A Gemini API key.",
    )
    gemini_base_url: HttpUrl = Field(
        HttpUrl("https://generativelanguage.googleapis.com"),
        validation_alias=AliasChoices("CLAIMLINE_GEMINI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"),
        description="Where the Gemini API is.",
    )
    gemini_model: str = Field(
        "gemini-3.8-flash", pattern=r"^[\w-][\w./-]*$", description="The Gemini model to use."
    )
    gemini_thinking: Literal["low", "medium", "high", "default"] = Field(
        "low",
        description="How hard Gemini thinks: `low`, `medium`, `high` or the model's `default`.",
    )
    gemini_window_seconds: float = Field(
        1800, ge=60, description="The longest stretch of video that Gemini cuts in one call."
    )
    gemini_input_usd: float | None = Field(
        None, ge=0, description="Dollars per million tokens sent. Default: the model's list price."
    )
    gemini_output_usd: float | None = Field(
        None,
        ge=0,
        description="Dollars per million tokens written or thought. Default: the list price.",
    )
    grounding: bool = Field(
        False,
        description="Search with Google Search grounding. Only if your terms with Google allow it.",
    )
    grounding_query_usd: float = Field(
        0.014, ge=0, description="Dollars for each Google search that a grounded call runs."
    )
    grounding_per_second: float = Field(
        2.0, gt=0, description="Grounded calls a second, over all workers."
    )
    grounding_redirect_base_url: HttpUrl = Field(
        HttpUrl("https://vertexaisearch.cloud.google.com"),
        description="Where grounding's redirect links are resolved.",
    )


class OpenAiCompatible(Settings):
    openai_base_url: HttpUrl = Field(
        HttpUrl("http://127.0.0.1:11434/v1"),
        description="An OpenAI-compatible server, up to `/v1`. The default is Ollama's address.",
    )
    openai_model: str | None = Field(None, description="The model's name on that server.")
    openai_api_key: SecretStr | None = Field(None, description="That server's key, if it has one.")
    openai_window_seconds: float = Field(
        300, ge=30, description="The longest stretch of transcript that it cuts in one call."
    )
    openai_trusted: bool | None = Field(
        None,
        description="Whether to take its stance even where the quotation's words do not show it. "
        "Default: yes, if it passes a short exam.",
    )
    openai_max_tokens: int = Field(6144, ge=64, description="The longest reply to ask it for.")
    openai_input_usd: float = Field(0.0, ge=0, description="Dollars per million tokens sent.")
    openai_output_usd: float = Field(0.0, ge=0, description="Dollars per million tokens written.")
