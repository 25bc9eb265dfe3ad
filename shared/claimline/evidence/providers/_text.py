"""A claim as a query that holds no operators, and an index's markup as text."""

import html
import re
import unicodedata

from claimline.documents.text import one_line, raised
from claimline.errors import Unavailable
from claimline.language.text import words
from claimline.method.constants import MAX_CLAIM_CHARS
from claimline.method.messages import message

_OPERATOR = re.compile(r'["“”„*|()\[\]{}\\]|:(?!\d)|(?<!\d):')
_NOTHING_TO_ASK = message("search.no_words", "The claim has no word to search for.")
_PREFIX = "!?<>+-~@#"
_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9-]{1,20})?", re.A)
_TAG = re.compile(r"</?(?:[a-z]+:)?([a-z][a-z0-9-]*)(?: [\w:-]+=[^<>]{0,500})? ?/?>", re.I)
_RAISED = re.compile(r"<(?:jats:)?sup>([^<>]{0,50})</(?:jats:)?sup>")
_BLOCK_TAGS = {"p", "br", "title", "sec", "div", "li", "list-item", "h1", "h2", "h3", "h4", "h5"}
# The open indexes require every word of a query, so one that says nothing can lose a match.
_COMMON = frozenset(
    words(
        """about after all almost also and any are around because been before being between both
        but can could did does each every for from had has have her his how into its just less
        many may more most much near nearly not one only other our over said says she should since
        some such than that the their them then there these they this those times under very was
        were what when where which while who why will with would you your percent per cent
        an as at be by do he if in is it no of on or so to up we
        au aux avec ce dans de des du en est et il la le les ont par pas plus pour que qui se sont
        sur un une con del el es las los más para por son una
        auf das dem den der ein eine für ist mit nicht sind und von zu"""
    )
)


def plain_query(text: str) -> str:
    """Strip from a query what web engines read as operators: `site:`, `-word`, `!bang`, `OR` and
    quotation marks.
    """
    tokens = _OPERATOR.sub(" ", one_line(text[:MAX_CLAIM_CHARS])).split()
    bare = (token.lstrip(_PREFIX) for token in tokens)
    query = " ".join(t.lower() if t in ("AND", "OR", "NOT") else t for t in bare if t)
    if not query:
        raise Unavailable(_NOTHING_TO_ASK)
    return query


def keywords(text: str, most: int) -> list[str]:
    """Pick a claim's most telling words.

    Figures go, since a source that contradicts has other figures.
    """
    folded = one_line(text[:MAX_CLAIM_CHARS]).lower()
    # Not `\w`, which would cut a word of an Indian script at each vowel sign.
    found = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded).split()
    telling = [word for word in dict.fromkeys(found) if word not in _COMMON and not word.isdigit()]
    telling = [word for word in telling if len(word) > 1 or not word.isascii()]
    if not telling:
        raise Unavailable(_NOTHING_TO_ASK)
    # Longer words are rarer, and so say more.
    kept = sorted(telling, key=len, reverse=True)[:most]
    return [word for word in telling if word in kept]


def language_code(tag: str | None) -> str | None:
    """Reduce a language tag to a code that is safe in a host name: `pt` for `pt-BR`."""
    found = _LANGUAGE.fullmatch((tag or "").strip().lower())
    return found.group(1) if found and found.group(1) not in ("und", "mul", "zxx") else None


def unmarked(markup: str) -> str:
    """Convert an abstract's HTML or JATS to text, one block a line.

    A bare `p < 0.05` is not a tag.
    """
    text = _RAISED.sub(lambda found: raised(found.group(1)), one_line(markup))
    text = _TAG.sub(lambda tag: "\n" if tag.group(1).lower() in _BLOCK_TAGS else "", text)
    return "\n".join(filter(None, (one_line(html.unescape(line)) for line in text.split("\n"))))
