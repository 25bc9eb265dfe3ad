"""How settings are read, and the few that every area needs."""

from pathlib import Path
from typing import Any, Self

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from claimline.errors import NotConfigured


class Settings(BaseSettings):
    """The base of each group of settings, read from environment variables.

    A field's description is its entry in the manual, and API keys are `SecretStr`.
    """

    model_config = SettingsConfigDict(
        env_prefix="CLAIMLINE_",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        validate_by_name=True,
        defer_build=True,
    )

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        """Read the environment; an override that is not None wins over it."""
        try:
            return cls(**{name: value for name, value in overrides.items() if value is not None})
        except ValidationError as error:
            # The value is left out of the message because it may be a key.
            first = error.errors()[0]
            name = str(first["loc"][0]).upper() if first["loc"] else "*"
            variable = name if name.startswith("CLAIMLINE_") else f"CLAIMLINE_{name}"
            raise NotConfigured(f"{variable} is not valid: {first['msg']}.") from None
        except SettingsError as error:
            name = next((name for name in cls.model_fields if f'"{name}"' in str(error)), "*")
            raise NotConfigured(f"CLAIMLINE_{name.upper()} is not valid JSON.") from None


class General(Settings):
    data_dir: Path = Field(
        default_factory=lambda: user_data_path("claimline"),
        description="Holds all state but the models. Default: the user's data folder.",
    )
    model_dir: Path = Field(
        default_factory=lambda: user_cache_path("claimline") / "models",
        description="Holds the local models. Default: the user's cache folder.",
    )
    offline: bool = Field(False, description="Use no network but the one-time model download.")
    library: Path | None = Field(None, description="A folder of documents to search.")
    trust_library: bool = Field(
        False, description="Count the library's documents that state no address as sources."
    )
    publishers_file: Path | None = Field(None, description="A `publishers.toml` to add.")
    contact: str | None = Field(
        None, description="The operator's e-mail address: shown to readers, sent to open indexes."
    )
    cost_cap_usd: float = Field(20.0, ge=0, description="The most that one analysis may spend.")
