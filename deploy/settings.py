"""The operator's own settings for a project, which are kept in a file beside the Terraform."""

import io
import os
import pkgutil
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from unittest import mock

from dotenv.parser import parse_stream
from pydantic import AliasChoices
from pydantic_settings import SettingsError

import claimline.settings
from claimline.errors import BadInput, NotConfigured
from claimline.method.constants import MB
from claimline.settings.backends import BackendSettings
from claimline.settings.base import Settings
from claimline.system.files import read_text

_NOT_THEIRS = {*BackendSettings.model_fields, "engine", "firebase_web_config", "offline"}


def known_settings() -> dict[str, tuple[type[Settings], str]]:
    """Each variable that the product reads, with its class and field."""
    for module in pkgutil.iter_modules(claimline.settings.__path__):
        import_module(f"claimline.settings.{module.name}")
    known = {}
    for area in Settings.__subclasses__():
        for name, field in area.model_fields.items():
            alias = field.validation_alias
            aliases = alias.choices if isinstance(alias, AliasChoices) else []
            for variable in (f"CLAIMLINE_{name.upper()}", *aliases):
                known[str(variable)] = (area, name)
    return known


def read_settings(file: Path) -> dict[str, str]:
    """`NAME=value` lines. There need be no file."""
    text = read_text(file, MB) if file.exists() else ""
    settings = {}
    for line in parse_stream(io.StringIO(text)):
        # The library's own reader skips such a line, and a spending cap could be on it.
        if line.error or (line.key and line.value is None):
            raise BadInput(f"Line {line.original.line} is not NAME=value.")
        if line.key and line.value:
            settings[line.key] = line.value
    return settings


def faults(settings: dict[str, str]) -> Iterator[str]:
    """Found now, since a function with a bad setting fails only after minutes of building."""
    known = known_settings()
    for variable, value in settings.items():
        if variable not in known:
            yield f"{variable} is not a setting. docs/settings.md lists them."
            continue
        area, name = known[variable]
        annotation = str(area.model_fields[name].annotation)
        if "SecretStr" in annotation:
            yield f"{variable} is a secret, so it must not be in this file."
        elif name in _NOT_THEIRS or "Path" in annotation or not variable.startswith("CLAIMLINE_"):
            yield f"{variable} cannot be set for a deployment."
        else:
            yield from _invalid(area, variable, value)


def _invalid(area: type[Settings], variable: str, value: str) -> Iterator[str]:
    """Loaded as a function loads it: from an environment without this shell's variables."""
    try:
        with mock.patch.dict(os.environ, {variable: value}, clear=True):
            area.load()
    except NotConfigured as error:
        yield str(error)
    except SettingsError:
        yield f"{variable} is not valid JSON."
