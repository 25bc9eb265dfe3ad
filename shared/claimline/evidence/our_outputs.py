"""Recognises what Claimline wrote, which is never a source.

A report states each claim, true or false, in its own words. The marks are those that every
release has written, and most survive being printed to a PDF or pasted into another document.
"""

import re
from pathlib import Path

from claimline.errors import BadInput
from claimline.method.messages import message
from claimline.system.files import decode, read_head

WHY_NOT_A_SOURCE = message(
    "library.our_output",
    "Claimline wrote it, so it is set aside: a report cannot confirm its claims.",
)

_HEAD_BYTES = 256 * 1024
# Each is a pattern of its own, since one that opens with fixed words is found far more quickly.
_ANYWHERE = tuple(
    re.compile(pattern.replace(" ", r"\s+"))
    for pattern in (
        "Made automatically by Claimline",
        "Produit automatiquement par Claimline",
        r"No figure here settles anything\. Before a decision",
        "Aucun chiffre ici ne tranche quoi que ce soit",
        "· Claimline</title>",
        # A summary and a card, as the terminal shows them.
        r"Claims that recur: \d",
        "Verdict: (?:true|false|contested|unverifiable), (?:high|medium|low) confidence",
    )
)
# A table, a summary's table, a report as JSON, and a list of sources.
_OPENINGS = re.compile(
    r"passage_id,time,start,|row,video_id,title,"
    r'|\{\s*"schema":\s*\d+,\s*"method_version":'
    r"|Sources\n(?:\Z|1\. [^\n]{1,2000}[”»] https?://)"
)


def is_our_text(text: str) -> bool:
    return bool(_OPENINGS.match(text)) or any(each.search(text) for each in _ANYWHERE)


def is_our_file(path: Path) -> bool:
    """Return whether a text file opens as our outputs do. Its markup counts too."""
    try:
        return is_our_text(decode(read_head(path, _HEAD_BYTES)))
    except BadInput:
        return False
