"""What note-taking programs add to Markdown, rewritten so that every line keeps its number."""

import re

from claimline.documents import maths
from claimline.documents.text import raised

_OPENS = re.compile(r"`[^`\n]{1,200}`|<!--|(?<![\d%])%%")
_WIKI_LINK = re.compile(r"(!?)\[\[([^][\n]{1,300})\]\](?!\()")
_CALLOUT = re.compile(r"^([ >]{0,20}> ?)\[![\w-]{1,30}\][+-]?[ \t]*(.*)", re.MULTILINE)
_BLOCK_ID = re.compile(r"(?:^|(?<=\D) )\^[A-Za-z\d-]{1,40}[ \t]*$", re.MULTILINE)
_HIGHLIGHT = re.compile(r"(?<![=\w])==(?=[^\s=])([^=]{1,2000}?)(?<=\S)==(?!=)")
_HEADING_ID = re.compile(r" \{#[\w-]{1,80}\}[ \t]*$", re.MULTILINE)
_POWER = re.compile(r"(?<=\w)\^([-−]?\d{1,3})\^")
# Pandoc's rule, by which "$5 to $10" is money.
_TEX = re.compile(r"(?<![\\\w$])(\$\$?)(?=\S)([^$\n]{1,200})(?<=[^\s\\])\1(?![\w$])")
_PLAIN_WORD = re.compile(r"(?<![\\{a-zA-Z])(?<!\{ )[a-zA-Z]{3}")
_CHANGE = re.compile(r"\{--.{0,2000}?--\}|\{>>.{0,2000}?<<\}|\{~~.{0,2000}?~>|~~\}|\{\+\+|\+\+\}")


def without_comments(text: str, *, keep_unclosed: bool) -> tuple[str, int | None]:
    """Remove Markdown's comments, and return the text with the line of any unclosed comment that
    hid the rest.
    """
    kept, at, last_end = [], 0, text.rfind("-->")
    while found := _OPENS.search(text, at):
        mark, start = found[0], found.end()
        kept.append(text[at : start if mark[0] == "`" else found.start()])
        at = start
        if mark[0] == "`":
            continue
        if mark == "%%":
            end = text.find("%%", start)
        else:
            # The end of a later comment does not close one that was left open.
            later = text.find("<!--", start) if keep_unclosed else -1
            end = (
                text.find("-->", start, later if later >= 0 else None) if last_end >= start else -1
            )
        if end >= 0:
            kept.append("\n" * text.count("\n", start, end))
            at = end + (2 if mark == "%%" else 3)
        elif not keep_unclosed:
            return "".join(kept), text.count("\n", 0, start) + 1
    return "".join(kept) + text[at:], None


def as_commonmark(text: str) -> str:
    text = _WIKI_LINK.sub(_shown_by_a_link, _CHANGE.sub("", text))
    text = _CALLOUT.sub(lambda found: found[1] + (found[2] and f"###### {found[2]}"), text)
    text = _HIGHLIGHT.sub(r"\1", _HEADING_ID.sub("", _BLOCK_ID.sub("", text)))
    text = _TEX.sub(
        lambda tex: tex[0] if _PLAIN_WORD.search(tex[2]) else maths.of_tex(tex[2]), text
    )
    return _POWER.sub(lambda power: raised(power[1]), text)


def _shown_by_a_link(found: re.Match[str]) -> str:
    target, _, alias = found[2].partition("|")
    if found[1]:
        return ""
    # Fountain's notes are written the same way, and stay for a draft to know them by.
    if re.match(r"\s*(?:to ?do|note|source|https?)\b ?:", target, re.IGNORECASE):
        return found[0]
    page, _, section = target.partition("#")
    return alias or (page if re.search(r"\d/\d", page) else page.rpartition("/")[2]) or section
