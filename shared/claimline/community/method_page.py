"""What the service says of its own method, its limits and who oversees it."""

from claimline.evidence.publishers import Publishers
from claimline.method import constants
from claimline.method.model import Model
from claimline.method.report.source import Publisher
from claimline.settings.accountability import Accountability, MethodChange
from claimline.settings.base import General

_INDEPENDENCE = "Claimline has no tie to YouTube or Google."
_KNOWN_LIMITS = (
    "Two runs on one video can differ.",
    "Times can drift.",
    "Frames are sampled, so the picture between them is not seen.",
    "Accents and noise hurt transcription.",
    "Sources lean English and Western.",
    "Votes can be organised.",
)


class Oversight(Model):
    url: str | None
    statement: str


class MethodPage(Model):
    method_version: str
    constants: dict[str, int | float | dict[str, int]]
    """Every number in the method. Times are seconds unless the name says not."""
    publishers: tuple[Publisher, ...]
    """Sites that are approved only by their suffix, such as a government's, are not listed."""
    contact: str | None
    independence: str
    known_limits: tuple[str, ...]
    announced_changes: tuple[MethodChange, ...]
    advisory_board: Oversight
    outside_audit: Oversight


def method_page(general: General) -> MethodPage:
    stated = Accountability.load()
    return MethodPage(
        method_version=constants.METHOD_VERSION,
        constants={
            name: value
            for name, value in vars(constants).items()
            if name.isupper() and not isinstance(value, str)
        },
        publishers=Publishers.for_settings(general).all(),
        contact=general.contact,
        independence=_INDEPENDENCE,
        known_limits=_KNOWN_LIMITS,
        announced_changes=stated.method_changes,
        advisory_board=_oversight(stated.advisory_board_url, "independent advisory board"),
        outside_audit=_oversight(
            stated.outside_audit_url, "yearly outside audit of labels, bias and source diversity"
        ),
    )


def _oversight(url: object, what: str) -> Oversight:
    if url is None:
        return Oversight(url=None, statement=f"This service has no {what}.")
    return Oversight(url=str(url), statement=f"The operator's {what}.")
