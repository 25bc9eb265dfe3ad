"""What a client needs to know about this service before anyone signs in."""

from typing import Annotated, Literal

from fastapi import APIRouter

from claimline.api.dependencies import provided
from claimline.community.records import votes_are_weighed
from claimline.method.constants import METHOD_VERSION
from claimline.method.model import Model
from claimline.method.report.report import EngineInfo
from claimline.wiring.service import Service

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
    votes_are_weighed: bool
    engine: EngineInfo
    method_version: str
    contact: str | None


@router.get("/config")
def config(service: Annotated[Service, provided(lambda service: service)]) -> Config:
    """Say how to sign in, what an analysis costs, and what this service can do."""
    return Config(
        sign_in="firebase" if service.is_cloud else "local",
        firebase=service.settings.firebase_web_config if service.is_cloud else None,
        own_keys=service.own_key_secret is not None,
        own_key_analyses=service.settings.own_key_analyses,
        seconds_per_credit=service.settings.seconds_per_credit,
        links=not service.general.offline,
        paused=service.spending.is_paused(),
        votes_are_weighed=votes_are_weighed(service.store),
        engine=service.engine.info,
        method_version=METHOD_VERSION,
        contact=service.general.contact,
    )
