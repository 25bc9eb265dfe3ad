"""Which addresses a stranger's link may make us connect to."""

import ipaddress

import httpx

from claimline.method.messages import message

_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.IPv6Network("2000::/3")
# `is_global` passes some of these, and which ones depends on the Python release.
_NOT_PUBLIC = tuple(
    ipaddress.ip_network(network)
    for network in (
        "192.0.0.0/24",  # protocol assignments
        "192.88.99.0/24",  # 6to4 relays
        "168.63.129.16/32",  # Azure's host agent
        "2001::/23",  # protocol assignments, Teredo among them
        "2002::/16",  # 6to4, which wraps any IPv4 address
        "3fff::/20",  # documentation
    )
)
_STANDARD_PORTS = {"http": 80, "https": 443}
_MAX_URL = 4096


class Refused(Exception):
    """An address that we will not connect to. The message is a sentence for the user."""


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if ip in _NAT64:
            # On an IPv6-only network this is how every IPv4 site is reached.
            ip = ipaddress.IPv4Address(ip.packed[-4:])
        elif ip not in _GLOBAL_UNICAST or ip.scope_id:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in net for net in _NOT_PUBLIC)


def plain_url(text: str, base: httpx.URL | None = None) -> httpx.URL:
    """Parse an address without its fragment, and refuse all but http(s) on its standard port with
    no sign-in.
    """
    try:
        url = httpx.URL(text.strip()) if base is None else base.join(text.strip())
        url, host = url.copy_with(fragment=None), url.host
    except (httpx.InvalidURL, ValueError):
        raise Refused(message("address.invalid", "The address is not a valid link.")) from None
    if url.scheme not in _STANDARD_PORTS or not host or len(text) > _MAX_URL:
        raise Refused(message("address.not_http", "The address is not an http or https link."))
    if "%" in host:
        raise Refused(message("address.invalid", "The address is not a valid link."))
    if url.userinfo:
        raise Refused(
            message("address.credentials", "The address holds a user name or a password.")
        )
    if url.port not in (None, _STANDARD_PORTS[url.scheme]):
        raise Refused(
            message(
                "address.port",
                "The address uses port {port}, which is not the standard one.",
                port=str(url.port),
            )
        )
    return url


def is_within(url: httpx.URL, *domains: str) -> bool:
    host = "." + url.host.rstrip(".")
    return any(host.endswith("." + domain) for domain in domains)
