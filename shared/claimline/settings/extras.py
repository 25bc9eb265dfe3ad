"""Tells which of the package's extras are installed, and how to install one that is not."""

from importlib.util import find_spec
from typing import Literal, NamedTuple

from claimline.errors import NotConfigured
from claimline.method.messages import message

Feature = Literal["local", "media", "decoding", "mcp"]


class _Needs(NamedTuple):
    what: str
    extra: str
    modules: tuple[str, ...]


_MEDIA = "Reading sound, video and pictures"
_NEEDS: dict[Feature, _Needs] = {
    "local": _Needs(
        "The local engine",
        "local",
        # A function's bundle leaves the engine's own code out.
        (
            "claimline.engines.local",
            *"huggingface_hub onnx onnxruntime safetensors textblob tokenizers".split(),
        ),
    ),
    "media": _Needs(
        _MEDIA, "media", tuple("av faster_whisper rapidocr safetensors scenedetect yt_dlp".split())
    ),
    # All that a cloud function has of `media`, and enough to prepare a file for Gemini.
    "decoding": _Needs(_MEDIA, "media", ("av",)),
    "mcp": _Needs("The MCP server", "mcp", ("mcp",)),
}


def is_installed(feature: Feature) -> bool:
    """Return whether a feature's packages are there. Imports none of them."""
    return all(map(find_spec, _NEEDS[feature].modules))


def require(feature: Feature, otherwise: str = "") -> None:
    """Raise `NotConfigured`, with the command to run, unless the feature is installed."""
    if not is_installed(feature):
        what, extra, _ = _NEEDS[feature]
        raise NotConfigured(
            f"{what} needs the `{extra}` extra. {otherwise} To add it, {command_for(feature)}"
        )


def command_for(feature: Feature) -> str:
    """Return the words that tell a user which command installs a feature."""
    command = f'pip install ".[{_NEEDS[feature].extra}]"'
    return message("to_install", "in Claimline's folder, run: {command}", command=command)
