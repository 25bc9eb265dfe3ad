"""`claimline publisher`: what the source policy says of an address."""

import re
from typing import Annotated

import typer

from claimline.cli.console import (
    AsJson,
    DataDir,
    Library,
    Offline,
    TrustLibrary,
    print_json,
    print_line,
    say,
)
from claimline.evidence.publishers import Publishers
from claimline.method.constants import MAX_COUNTING_TIER
from claimline.method.report.source import Admission, Publisher, Reason
from claimline.settings.base import General

_BARE_DOMAIN = re.compile(r"[\w-]+\.[\w.-]+(?:/|$)")
_WHY: dict[Reason | None, str] = {
    "invalid_url": "this is not a plain http or https address",
    "not_approved": "the site is not an approved publisher; a publishers.toml can add it",
    "audio_or_video": "audio and video are never sources",
    "social_media": "social media is never a source",
    "user_content": "blogs, forums, personal pages and opinion pieces are not sources",
    "no_publisher": "this leads to other pages, and is no work with its own title and publisher",
}


def publisher(
    url: Annotated[str, typer.Argument(metavar="URL", help="The address of a page or a site.")],
    as_json: AsJson = False,
    library: Library = None,
    trust_library: TrustLibrary = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Say whether an address can be a source, and at which tier. The page is not fetched."""
    settings = General.load(
        library=library,
        trust_library=trust_library or None,
        offline=offline or None,
        data_dir=data_dir,
    )
    policy = Publishers.for_settings(settings)
    if _BARE_DOMAIN.match(url):
        url = f"https://{url}"
    admission, site = policy.admission(url), policy.site(url)
    if site and admission.reason == "no_publisher" and policy.is_home(url):
        # Whoever gives a home page is asking about the site.
        admission = admission.but(publisher=site, reason=None)
        say("This is a home page: the site is approved, but a source must be one of its works.")
    if as_json:
        print_json(_fields(admission))
    else:
        print_line("\n".join(_lines(admission, site)))


def _fields(admission: Admission) -> dict[str, object]:
    found = admission.publisher
    return {
        "accepted": admission.accepted,
        "name": found.name if found else None,
        "tier": found.tier if found else None,
        "canonical_url": admission.canonical_url,
        "reason": admission.reason,
    }


def _lines(admission: Admission, site: Publisher | None) -> list[str]:
    if found := admission.publisher:
        use = "counts as evidence" if found.tier <= MAX_COUNTING_TIER else "shown as context only"
        lines = [f"Accepted: {found.name}, tier {found.tier} ({use})."]
    else:
        lines = [f"Rejected ({admission.reason}): {_WHY[admission.reason]}."]
        if site:
            lines.append(f"The site itself is approved: {site.name}, tier {site.tier}.")
    if admission.canonical_url:
        lines.append(admission.canonical_url)
    return lines
