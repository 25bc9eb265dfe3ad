"""Refusals that only a service with accounts has."""

from claimline.errors import BadInput, Unavailable


class NotFound(BadInput):
    code = "not_found"


class TakenDown(NotFound):
    code = "taken_down"


class Forbidden(BadInput):
    code = "forbidden"


class Conflict(BadInput):
    code = "conflict"


class NoCredits(BadInput):
    code = "no_credits"


class Busy(Unavailable):
    """Another worker has this work, or has taken it over."""

    code = "busy"
