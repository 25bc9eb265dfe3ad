"""The calls that we make with google-genai."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from google.genai import Client, types
from pydantic import SecretStr

from claimline.engines.chat.model import Ask, Clip, Piece, Tokens
from claimline.engines.gemini import failures
from claimline.engines.gemini.uploads import Uploads, within
from claimline.errors import ClaimlineError
from claimline.method.constants import FRAMES_PER_SECOND
from claimline.ports.budget import Budget
from claimline.settings.engines import Gemini
from claimline.system.tls import trusted_roots

_Result = TypeVar("_Result")

# The SDK's default is v1, but every recorded call with a YouTube link uses v1beta.
_API_VERSION = "v1beta"
_MAX_OUTPUT_TOKENS = 65_536
_ROOM_TO_THINK = 12_000
_ROOM_TO_WRITE = 3


@dataclass(frozen=True)
class Grounded:
    links: list[str]
    queries: int
    """How many searches Google ran, each of them billed."""
    tokens: Tokens | None
    failure: ClaimlineError | None


class Connection:
    def __init__(self, settings: Gemini, key: SecretStr) -> None:
        self._settings = settings
        self._key = key
        options = types.HttpOptions(
            base_url=str(settings.gemini_base_url),
            api_version=_API_VERSION,
            client_args={"verify": trusted_roots()},
            # For its WebSocket client, which it sets up although we never use it.
            async_client_args={"ssl": trusted_roots()},
        )
        # Without `vertexai=False`, a variable set for another program could send us elsewhere.
        self._client = Client(api_key=key.get_secret_value(), vertexai=False, http_options=options)
        self._uploads = Uploads(self._client)

    def stream(self, ask: Ask, budget: Budget) -> Generator[Piece, None, None]:
        parts = [types.Part(text=ask.material)]
        if ask.clip is not None:
            # Gemini does best with the video before the words.
            parts.insert(0, self._guarded(partial(self._media, ask.clip, budget), with_media=True))
        config = self._config(ask.instructions, ask.expected.written, budget)
        config.response_mime_type = "application/json"
        config.response_json_schema = ask.schema
        if ask.clip is not None:
            config.media_resolution = types.MediaResolution.MEDIA_RESOLUTION_LOW
        return self._pieces(parts, config, with_media=ask.clip is not None)

    def search(self, instructions: str, material: str, budget: Budget) -> Grounded:
        """Ask Gemini to search Google, in one call.

        It has no schema: with one, some models skip the search.
        """
        config = self._config(instructions, 0, budget)
        config.tools = [types.Tool(google_search=types.GoogleSearch())]
        response = self._guarded(
            lambda: self._client.models.generate_content(
                model=self._settings.gemini_model, contents=material, config=config
            )
        )
        found = response.candidates[0].grounding_metadata if response.candidates else None
        found = found or types.GroundingMetadata()
        links = [c.web.uri for c in found.grounding_chunks or () if c.web and c.web.uri]
        queries = len(found.web_search_queries or ()) or min(1, len(links))
        return Grounded(
            links, queries, _tokens(response), failures.of_response(response, self._key)
        )

    def close(self) -> None:
        self._uploads.delete_all()
        self._client.close()

    def _config(
        self, instructions: str, expected: int, budget: Budget
    ) -> types.GenerateContentConfig:
        config = types.GenerateContentConfig(
            system_instruction=instructions,
            max_output_tokens=min(_MAX_OUTPUT_TOKENS, _ROOM_TO_THINK + _ROOM_TO_WRITE * expected),
            http_options=within(budget),
            # Each continuation would be billed and timed anew, outside our budget.
            automatic_continuation=False,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        if self._settings.gemini_thinking != "default":
            level = types.ThinkingLevel(self._settings.gemini_thinking.upper())
            config.thinking_config = types.ThinkingConfig(thinking_level=level)
        return config

    def _media(self, clip: Clip, budget: Budget) -> types.Part:
        media = clip.media
        if media.path is not None:
            part = self._uploads.part(media.path, media.mime_type, budget)
        else:
            part = types.Part(
                file_data=types.FileData(file_uri=media.url, mime_type=media.mime_type)
            )
        if clip.has_picture:
            # Any other mode ignores the frame rate and offsets, and may skip parts of the video.
            part.media_processing = types.MediaProcessing.STATIC
            part.video_metadata = types.VideoMetadata(
                fps=FRAMES_PER_SECOND,
                start_offset=None if clip.start is None else f"{math.floor(clip.start)}s",
                end_offset=None if clip.end is None else f"{math.ceil(clip.end)}s",
            )
        return part

    def _pieces(
        self, parts: list[types.Part], config: types.GenerateContentConfig, *, with_media: bool
    ) -> Generator[Piece, None, None]:
        responses = self._client.models.generate_content_stream(
            model=self._settings.gemini_model,
            contents=types.Content(role="user", parts=parts),
            config=config,
        )
        while response := self._guarded(lambda: next(responses, None), with_media=with_media):
            at_the_limit = failures.finish_reason(response) in failures.AT_THE_LIMIT
            yield Piece(_text(response), _tokens(response), at_the_limit)
            if failure := failures.of_response(response, self._key):
                raise failure

    def _guarded(self, step: Callable[[], _Result], *, with_media: bool = False) -> _Result:
        try:
            return step()
        except Exception as error:
            failure = failures.of_exception(error, self._key, with_media=with_media)
        raise failure


def _tokens(response: types.GenerateContentResponse) -> Tokens | None:
    counts = response.usage_metadata
    if counts is None or not counts.prompt_token_count:
        return None
    return Tokens(
        sent=counts.prompt_token_count + (counts.tool_use_prompt_token_count or 0),
        written=(counts.candidates_token_count or 0) + (counts.thoughts_token_count or 0),
    )


def _text(response: types.GenerateContentResponse) -> str:
    content = response.candidates[0].content if response.candidates else None
    parts = content.parts if content else None
    return "".join(part.text for part in parts or () if part.text and not part.thought)
