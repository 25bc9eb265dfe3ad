"""Recognises what Claimline wrote, which is never a source.

A report states each claim, true or false, in its own words. The marks are those that every
release has written, and most survive being printed to a PDF or pasted into another document.
"""

import re
from pathlib import Path

from claimline.errors import BadInput
from claimline.files import decode, read_head

WHY_NOT_A_SOURCE = "Claimline wrote it, so it is set aside: a report cannot confirm its claims."

_HEAD_BYTES = 256 * 1024
_SENTENCES = (
    "Made automatically by Claimline",
    "Produit automatiquement par Claimline",
    "No figure here settles anything. Before a decision",
    "Aucun chiffre ici ne tranche quoi que ce soit",
    " · Claimline</title>",
)
_SHAPES = re.compile(
    # A table, a summary's table, a report as JSON, and a list of sources.
    r"\Apassage_id,time,start,|\Arow,video_id,title,"
    r'|\A\{\s*"schema":\s*\d+,\s*"method_version":'
    r"|\ASources\n(?:\Z|1\. [^\n]{1,2000}[”»] https?://\S+$)"
    # A summary or a card, as the terminal shows it.
    r"|^Claims that recur: \d+$"
    r"|^ *Verdict: (?:true|false|contested|unverifiable), (?:high|medium|low) confidence *$",
    re.MULTILINE,
)


def is_our_text(text: str) -> bool:
    unwrapped = " ".join(text.split())
    return any(each in unwrapped for each in _SENTENCES) or bool(_SHAPES.search(text))


def is_our_file(path: Path) -> bool:
    """Return whether a text file opens as our outputs do. Its markup counts too."""
    try:
        return is_our_text(decode(read_head(path, _HEAD_BYTES)))
    except BadInput:
        return False
