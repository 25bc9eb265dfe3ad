"""The certificates that our HTTPS clients trust."""

import ssl
from functools import cache

import httpx


@cache
def trusted_roots() -> ssl.SSLContext:
    """A client that is not given this loads its own, which takes as long as a whole passage."""
    return httpx.create_ssl_context()
