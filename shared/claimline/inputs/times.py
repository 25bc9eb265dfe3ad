"""Times as people write them beside a video."""

import re

CLOCK = r"(?:\d{1,2}:[0-5]?\d|\d{1,3}):[0-5]\d"
"""A pattern for `4:05`, `75:00` and `1:04:05`."""
TIMED_TITLE = re.compile(
    rf"[\[(]?{CLOCK}(?: ?[-–—] ?{CLOCK})?[\])]?(?: ?[-–—:|])?\s+(?P<title>[^\W\d_].{{0,79}})"
)
"""A heading that begins with the time it is planned for: `0:30 The dam`."""


def seconds_of(clock: str) -> float:
    """Convert a time that `CLOCK` matched, with any decimals after it, to seconds."""
    total = 0.0
    for field in clock.replace(",", ".").split(":"):
        total = total * 60 + float(field)
    return total
