"""The site's own address, for links that lead back to it."""

from typing import Annotated

from fastapi import Depends, Request


async def _site(request: Request) -> str:
    """Return the site's address as the caller reached it.

    The caller can forge it, so use it only in what is theirs alone.
    """
    scheme = request.headers.get("x-forwarded-proto", request.url.scheme)
    host = request.headers.get("x-forwarded-host", request.url.netloc)
    return f"{scheme.split(',')[0]}://{host.split(',')[0]}"


Site = Annotated[str, Depends(_site)]
