"""What a client needs to know about this service before anyone signs in."""

from typing import Literal

from fastapi import APIRouter

from claimline.api.needs import TheHub
from claimline.hosted import spending
from claimline.method.constants import METHOD_VERSION
from claimline.method.model import Model
from claimline.method.report import EngineInfo

router = APIRouter(prefix="/v1", tags=["about"])


class Config(Model):
    sign_in: Literal["firebase", "local"]
    firebase: dict[str, str] | None
    own_keys: bool
    own_key_analyses: int
    seconds_per_credit: int
    links: bool
    """False on an offline server, which takes transcripts only."""
    paused: bool
    engine: EngineInfo
    method_version: str
    contact: str | None


@router.get("/config")
def config(hub: TheHub) -> Config:
    """How to sign in, what an analysis costs, and what this service can do."""
    return Config(
        sign_in="firebase" if hub.is_cloud else "local",
        firebase=hub.settings.firebase_web_config if hub.is_cloud else None,
        own_keys=hub.own_key_secret is not None,
        own_key_analyses=hub.settings.own_key_analyses,
        seconds_per_credit=hub.settings.seconds_per_credit,
        links=not hub.general.offline,
        paused=spending.is_paused(hub),
        engine=hub.engine.info,
        method_version=METHOD_VERSION,
        contact=hub.general.contact,
    )
