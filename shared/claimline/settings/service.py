"""How the hosted service charges, paces itself and presents itself to clients."""

from typing import Annotated, Literal

from pydantic import Field, SecretStr, field_validator
from pydantic_settings import NoDecode

from claimline.method.constants import OWN_KEY_ANALYSES_PER_DAY, SECONDS_PER_CREDIT
from claimline.settings.base import Settings

VoteRule = Literal["auto", "standing", "equal"]


class ServiceSettings(Settings):
    share_library: bool = Field(
        False, description="Let every account's unlisted reports quote the library's own documents."
    )
    seconds_per_credit: int = Field(
        SECONDS_PER_CREDIT, ge=1, description="One credit pays for this much video, or part of it."
    )
    own_key_analyses: int = Field(
        OWN_KEY_ANALYSES_PER_DAY,
        ge=0,
        description="Analyses with an account's own Gemini key in 24 hours. 0 refuses own keys.",
    )
    own_key_secret: SecretStr | None = Field(
        None,
        min_length=32,
        description="Encrypts users' keys. Default: a file in the data folder; in the cloud, none.",
    )
    moment_checks: int = Field(
        50, ge=0, description="Moment checks for an account in 24 hours, and as many look-ups."
    )
    daily_cap_usd: float = Field(
        50.0, ge=0, description="No paid work starts once this much is spent in a UTC day."
    )
    stale_days: float = Field(
        180, ge=1, description="A public report is analysed again when it is this old."
    )
    reanalyses_per_day: int = Field(
        10, ge=0, description="Stale reports that upkeep analyses again in 24 hours."
    )
    publish_seconds: float = Field(
        2.0, ge=0.01, description="Changes to a report within this time are published together."
    )
    vote_rule: VoteRule = Field(
        "auto",
        description="`standing` weighs votes, `equal` does not, and `auto` does on a large site.",
    )
    weigh_seconds: float = Field(
        3600.0, ge=0, description="How often upkeep weighs the votes afresh, if any has changed."
    )
    lease_seconds: float = Field(
        20.0, ge=0.1, description="A silent worker's task passes to another after this long."
    )
    stall_seconds: float = Field(
        120.0, ge=0, description="Upkeep queues work again when it has not moved for this long."
    )
    upkeep_seconds: float = Field(30.0, ge=0.1, description="How often `serve` runs upkeep.")
    worker_threads: int = Field(
        8, ge=1, description="Tasks of each kind that `serve` runs at once."
    )
    passages_at_once: int | None = Field(
        None,
        ge=1,
        description="Of one analysis. Default: 32 in the cloud, else 3/4 of the threads.",
    )
    cors_origins: Annotated[tuple[str, ...], NoDecode] = Field(
        ("*",), description="Origins whose pages may call the API, separated by commas."
    )
    firebase_web_config: dict[str, str] | None = Field(
        None, description="The Firebase web app's public configuration, as JSON, for signing in."
    )

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value
