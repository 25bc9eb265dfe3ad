"""The certificates that our HTTPS clients trust."""

import ssl
from functools import cache

import httpx


@cache
def trusted_roots() -> ssl.SSLContext:
    """Load the trusted certificates once.

    A client that loads its own takes as long as a whole passage.
    """
    return httpx.create_ssl_context()
