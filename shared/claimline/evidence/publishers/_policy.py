"""Which publisher an address belongs to, and whether the page may be a source."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Generic, Self, TypeVar, cast

from claimline.evidence.library_folder import PUBLISHERS_FILE, require_folder
from claimline.evidence.publishers._areas import Address, excluded_area
from claimline.evidence.publishers._entries import (
    Entry,
    Place,
    as_toml,
    bundled_entries,
    bundled_lines,
    bundled_text,
    entries_in,
    operator_entries,
)
from claimline.evidence.urls import canonical_url, registrable_domain
from claimline.method.report.source import Admission, Publisher, Reason, Tier
from claimline.settings.base import General

# Raise it when the same lists would give other admissions, so that stored reports are made afresh.
_RULES_VERSION = 1
_ARTICLE = re.compile(r"^the ")
_DOMAIN = re.compile(r"[\w.-]+")
_WORD = re.compile(r"[^\W_]+")

_Value = TypeVar("_Value")


class _Places(Generic[_Value]):
    """Looks an address up among listed sites and sections, taking the longest host and then the
    longest path.
    """

    def __init__(self, items: Iterable[tuple[Place, _Value]]) -> None:
        self._by_host: dict[str, dict[Place, _Value]] = {}
        for place, value in items:
            self._by_host.setdefault(place.host, {})[place] = value

    def find(self, address: Address) -> tuple[Place, _Value] | None:
        path = address.path
        for host in _patterns_for(address.host):
            places = self._by_host.get(host, {})
            if holding := [place for place in places if place.holds(path)]:
                best = max(holding, key=lambda place: len(place.path))
                return best, places[best]
        return None


def _patterns_for(host: str) -> Iterator[str]:
    yield host
    while host := host.partition(".")[2]:
        yield f"*.{host}"
        yield host


class Publishers:
    """The bundled publishers and rules, with an operator's additions."""

    def __init__(self, added: Iterable[Entry] = ()) -> None:
        self._added = tuple(added)
        self._entries = (*bundled_entries(), *self._added)
        # Later items replace earlier ones, so an operator has the last word on a domain.
        self._approved = _Places[Publisher | Tier](
            [
                *_suffix_rules(),
                *((place, entry.publisher) for entry in self._entries for place in entry.places),
            ]
        )
        self._excluded = _Places(_exclusions())

    @classmethod
    def load(cls, *extra: Path) -> Self:
        """Build the policy from the bundled lists and these files.

        Raises `BadInput`, naming file, entry and cause, if one of the files is broken.
        """
        return cls(entry for path in extra for entry in operator_entries(path))

    @classmethod
    def read(cls, toml: str, name: str) -> Self:
        return cls(entries_in(toml, name))

    def entries_for(self, urls: Iterable[str]) -> str:
        """Write the operator's entries that approve any of these addresses as a
        `publishers.toml`.
        """
        used = {self.site(url) for url in urls}
        return "\n".join(as_toml(entry) for entry in self._added if entry.publisher in used)

    @property
    def added_names(self) -> list[str]:
        return list(dict.fromkeys(entry.publisher.name for entry in self._added))

    @classmethod
    def for_settings(cls, settings: General) -> Self:
        """Load the policy with the library's `publishers.toml`, if it has one, and then the
        operator's file.
        """
        extra = []
        if settings.library is not None:
            require_folder(settings.library)
            if (own := settings.library / PUBLISHERS_FILE).exists():
                extra.append(own)
        if settings.publishers_file is not None:
            extra.append(settings.publishers_file)
        return cls.load(*extra)

    @cached_property
    def fingerprint(self) -> str:
        """Return a hash that changes whenever the answer for an address could."""
        added = [(e.publisher.model_dump(), e.places, e.aliases) for e in self._added]
        lists = [bundled_text(name) for name in ("publishers.txt", "suffixes.txt", "excluded.txt")]
        return hashlib.sha256(repr((_RULES_VERSION, lists, added)).encode()).hexdigest()

    def all(self) -> tuple[Publisher, ...]:
        """List every named publisher, once.

        Sites that only a suffix rule approves are not listed.
        """
        current = {place: entry.publisher for entry in self._entries for place in entry.places}
        return tuple(dict.fromkeys(current.values()))

    def admission(self, url: str, *, trusted: bool = False) -> Admission:
        admission = self._admission(url)
        return _with_trust(admission) if trusted else admission

    def _admission(self, url: str) -> Admission:
        canonical = canonical_url(url)
        if canonical is None:
            return Admission(reason="invalid_url")
        address = Address.parse(canonical)
        if ".." in address.segments:
            # Hidden behind an escaped slash: servers differ on which page that is.
            return Admission(reason="invalid_url")
        found = self._site(address)
        if isinstance(found, str):
            return Admission(canonical_url=canonical, reason=found)
        approved, publisher = found
        if reason := excluded_area(address, publisher, approved):
            return Admission(canonical_url=canonical, reason=reason)
        return Admission(canonical_url=canonical, publisher=publisher)

    def site(self, url: str) -> Publisher | None:
        """Return the approved publisher of the site, whether or not this page of it can be a
        source.
        """
        canonical = canonical_url(url)
        found = self._site(Address.parse(canonical)) if canonical else "invalid_url"
        return None if isinstance(found, str) else found[1]

    @staticmethod
    def is_home(url: str) -> bool:
        canonical = canonical_url(url)
        return canonical is not None and Address.parse(canonical).is_home

    def named(self, name: str) -> Publisher | None:
        if publisher := self._names.get(_name_key(name)):
            return publisher
        domain = name.strip().rstrip("/")
        return self.site(f"https://{domain}") if _DOMAIN.fullmatch(domain) else None

    @cached_property
    def _names(self) -> dict[str, Publisher]:
        names: dict[str, Publisher] = {}
        for entry in self._entries:
            # If an operator has replaced the entry, its old names lead to the replacement.
            place = entry.places[0]
            example = f"https://{place.host.replace('*', 'a')}{place.path.rstrip('*')}"
            if publisher := self.site(example):
                for name in (entry.publisher.name, *entry.aliases):
                    names[_name_key(name)] = publisher
        names.pop("", None)
        return names

    def _site(self, address: Address) -> tuple[Address, Publisher] | Reason:
        approved, excluded = self._approved.find(address), self._excluded.find(address)
        if excluded and not (approved and _overrides(approved[0], *excluded)):
            return excluded[1]
        if approved is None:
            return "audio_or_video" if address.is_media_file else "not_approved"
        place, value = approved
        host = place.host.removeprefix("*.")
        if not isinstance(value, Publisher):
            domain = registrable_domain(address.host)
            value = Publisher(domain=domain, name=domain, tier=value)
        segments = tuple(place.path.split("/")[1:])
        return Address(host, segments, frozenset()), value


def _with_trust(admission: Admission) -> Admission:
    """Raise a page that the user trusts to tier 2, even on an unlisted site.

    Social media and video stay out.
    """
    publisher = admission.publisher
    if admission.reason == "not_approved" and admission.canonical_url:
        address = Address.parse(admission.canonical_url)
        domain = registrable_domain(address.host)
        publisher = Publisher(domain=domain, name=domain, tier=3)
        if excluded_area(address, publisher, Address(domain, (), frozenset())) == "audio_or_video":
            return admission.but(reason="audio_or_video")
    if publisher is None:
        return admission
    return admission.but(publisher=publisher.but(tier=min(publisher.tier, 2)), reason=None)


def _overrides(approved: Place, excluded: Place, reason: Reason) -> bool:
    """Return whether an approval wins over an exclusion.

    One named publisher on a blog platform can be approved; nothing on a video site can.
    """
    if reason in ("audio_or_video", "social_media"):
        return False
    if reason == "not_approved" and approved == excluded:
        return True
    return (len(approved.host), len(approved.path)) > (len(excluded.host), len(excluded.path))


def _suffix_rules() -> Iterator[tuple[Place, Tier]]:
    for (_, tier), line in bundled_lines("suffixes.txt"):
        for suffix in line.split():
            yield Place(f"*.{suffix}"), cast(Tier, int(tier))
            if tier == "1" and "." in suffix:
                # A government's own portal is often at the suffix itself.
                yield Place(suffix), 1


def _exclusions() -> Iterator[tuple[Place, Reason]]:
    for (reason,), line in bundled_lines("excluded.txt"):
        for place in line.split():
            yield Place.parse(place), cast(Reason, reason)


def _name_key(name: str) -> str:
    """Return a name without its case, accents, punctuation or leading "The"."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("&", " and "))
    bare = "".join(char for char in letters if not unicodedata.combining(char) and char != ".")
    return _ARTICLE.sub("", " ".join(_WORD.findall(bare)))
