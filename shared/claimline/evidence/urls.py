"""One spelling for each address, so that a page is known however it was linked."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit

import ada_url
import idna

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_MAX_LENGTH = 8192
# Parsers disagree on where the host ends once a user name, a backslash or an escape is in play,
# so none of those is read: the address is refused. ada would mend it as a browser does.
_ADDRESS = re.compile(
    r"(?P<scheme>[Hh][Tt][Tt][Pp][Ss]?)://"
    r"(?P<host>\[[0-9A-Fa-f:.]+\]|[^\s/?#\\@:%\[\]]+)(?::(?P<port>[0-9]{0,5}))?"
    r"(?P<path>/[^?#\\]*)?(?:\?(?P<query>[^#]*))?(?:#.*)?"
)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_LABEL = re.compile(r"[a-z0-9_-]{1,63}")
_SUFFIX_RULE = re.compile(r"^[^/\s]\S*", re.MULTILINE)
_MIRRORS = frozenset({"www", "m", "amp"})
_SESSION = re.compile(r";jsessionid=[^;]*", re.IGNORECASE)
_TRACKING = re.compile(
    r"(?:utm|mtm|pk|at|ns|hsa|mc|oly|guce)_\w+|__?hs\w+|__twitter_impression|_ga|_gl|wt\.\w+"
    r"|(?:fb|g|d|ms|y|tw|tt)clid|[gw]braid|gclsrc|gad_source|igsh(?:id)?|srsltid|mkt_tok|mibextid"
    r"|cmp|cmpid|ocid|ncid|icid|intcmp|s_cid|smid|smtyp|xtor|ito|taid|wprov|guccounter"
    r"|ref_src|ref_url|referrer|amp|jsessionid|phpsessid",
    re.IGNORECASE,
)

_RESOLVERS = frozenset({"doi.org", "dx.doi.org"})
_DOI = r"(10\.[0-9]{4,9}/\S+)"
_DOI_AT_RESOLVER = re.compile(rf"/(?:doi:)?{_DOI}")
_DOI_AT_PUBLISHER = re.compile(
    rf"/(?:doi(?:/[a-z-]{{1,12}})?|articles?|chapter|content/pdf)/{_DOI}"
)
_VIEW_OF_PAPER = re.compile(r"(?:/(?:full|abstract|e?pdf|meta|html|fulltext\.html)|\.pdf)$")


def canonical_url(url: str) -> str | None:
    """Return the form that every spelling of an address shares, or None unless it is plain http(s).

    It identifies a page. To fetch the page, use the address as it was given.
    """
    url = url.strip()
    if len(url) > _MAX_LENGTH or _UNPRINTABLE.search(url):
        return None
    parts = _ADDRESS.fullmatch(url)
    if parts is None or (host := _host(parts["host"])) is None:
        return None
    port = int(parts["port"] or 443)
    if not 0 < port < 65536:
        return None
    if port != 443 and (parts["scheme"].lower(), port) != ("http", 80):
        host = f"{host}:{port}"
    query = _query(parts["query"] or "")
    canonical = f"https://{host}{_path(parts['path'] or '')}{'?' if query else ''}{query}"
    return canonical if len(canonical) <= _MAX_LENGTH else None


def doi_in(url: str) -> str | None:
    """Return the DOI that an address spells out, in lower case. Any site can spell out any DOI."""
    if (canonical := canonical_url(url)) is None:
        return None
    parts = urlsplit(canonical)
    path = unquote(parts.path).lower()
    if parts.hostname in _RESOLVERS:
        found = _DOI_AT_RESOLVER.fullmatch(path)
        return found[1] if found else None
    if found := _DOI_AT_PUBLISHER.search(path):
        doi = _VIEW_OF_PAPER.sub("", found[1])
        return doi if "/" in doi else None
    return None


def is_doi_link(url: str) -> bool:
    """Return whether this is an address at doi.org, which only leads on to the publisher."""
    return urlsplit(canonical_url(url) or "").hostname in _RESOLVERS


def registrable_domain(host: str) -> str:
    """Return the name that was registered: `water.gov.uk` for `data.water.gov.uk`."""
    return str(_suffix_list(_ending(host)).privatesuffix(host) or host)


def is_public_suffix(host: str) -> bool:
    """Return whether unrelated people can register names under this one, as under `co.uk`."""
    return bool(_suffix_list(_ending(host)).is_public(host)) and host != "localhost"


def _ending(name: str) -> str:
    """Return a host name's last label, such as `uk`.

    All that are not in Latin letters, however spelt, count as one.
    """
    label = name.lower().removesuffix(".").rpartition(".")[2]
    return label if label.isascii() and not label.startswith("xn--") else "xn--"


@lru_cache(maxsize=512)
def _suffix_list(ending: str) -> "PublicSuffixList":
    """Load the public-suffix rules for one top-level domain, since preparing all ten thousand slows
    every start.
    """
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(_rules_by_ending().get(ending, []))


@cache
def _rules_by_ending() -> dict[str, list[str]]:
    from publicsuffixlist import PSLFILE

    rules: dict[str, list[str]] = {}
    for rule in _SUFFIX_RULE.findall(Path(PSLFILE).read_text(encoding="utf-8")):
        rules.setdefault(_ending(rule), []).append(rule)
    return rules


@lru_cache(maxsize=256)
def _host(written: str) -> str | None:
    """Return the name that browsers (ada) and httpx (IDNA 2008) both dial, or None if they differ.

    They do on 0x7f.1, which a browser reads as an IP address, and on full-width letters.
    """
    try:
        host = ada_url.URL(f"http://{written}").hostname
        dialled = written.lower() if written.isascii() else idna.encode(written.lower()).decode()
    except ValueError:
        return None
    if host.startswith("["):
        return host
    labels = host.removesuffix(".").split(".")
    plain = host == dialled and len(host) <= 254 and all(map(_LABEL.fullmatch, labels))
    return ".".join(_without_mirrors(labels)) if plain else None


def _without_mirrors(labels: list[str]) -> list[str]:
    """Drop `www`, `m` and `amp` from subdomains. In `amp.com.au`, `amp` is the site itself."""
    kept = labels[-2:]
    for label in reversed(labels[:-2]):
        if label not in _MIRRORS or not _is_mirror_of(label, kept):
            kept.insert(0, label)
    return kept


def _is_mirror_of(label: str, parent: list[str]) -> bool:
    # Governments publish at www.gov.uk and the like, directly under their suffix.
    return label == "www" or not is_public_suffix(".".join(parent))


def _path(written: str) -> str:
    segments: list[str] = []
    for part in written.split("/")[1:]:
        segment = _SESSION.sub("", quote(unquote_to_bytes(part), safe="!$&'()*+,;=:@"))
        if segment == "..":
            del segments[-1:]
        elif segment != ".":
            segments.append(segment)
    return "/" + "/".join(segments).rstrip("/")


def _query(written: str) -> str:
    pairs = []
    # Links copied out of HTML often keep their escaped ampersands.
    for pair in written.replace("&amp;", "&").split("&"):
        name, equals, value = pair.partition("=")
        name = _escaped(name)
        if pair and not _TRACKING.fullmatch(name):
            pairs.append((name, equals + _escaped(value)))
    # By name only: the order of a repeated parameter's values can matter.
    return "&".join(name + value for name, value in sorted(pairs, key=lambda pair: pair[0]))


def _escaped(text: str) -> str:
    return quote(unquote_to_bytes(text.replace("+", " ")), safe="!$'()*,/:@")
