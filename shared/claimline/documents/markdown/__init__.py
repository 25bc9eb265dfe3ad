"""Markdown as it is shown, with tables, footnotes, HTML, and what note-taking programs add."""

from claimline.documents.blocks import Contents, unmarked
from claimline.documents.markdown import _dialects
from claimline.documents.markdown.front_matter import front_matter
from claimline.documents.text import COLOUR_CODE, without_pictures
from claimline.method.messages import message


def read(text: str, *, keep_unclosed: bool = False) -> Contents:
    """Parse Markdown into blocks, skipping any front matter. Raises `Unreadable`.

    With `keep_unclosed`, what follows a comment that is never closed is read, although no page
    shows it: a draft must lose no words, and a source must give away no private ones.
    """
    from claimline.documents.markdown._reader import Reader

    # Pasted text has no-break spaces, and Markdown sees no heading or list item before one.
    _, text = front_matter(
        unmarked(COLOUR_CODE.sub("", without_pictures(text))).replace("\xa0", " ")
    )
    text, cut = _dialects.without_comments(text, keep_unclosed=keep_unclosed)
    reader = Reader(_dialects.as_commonmark(text))
    if not cut:
        return Contents(list(reader.blocks()))
    unread = message(
        "unread.comment",
        "The comment on line {line} is never closed, so all that follows it is left out.",
        line=cut,
    )
    return Contents(list(reader.blocks()), (unread,))


def visible(text: str) -> str:
    """Return Markdown without its comments, keeping only the opening of one that is
    never closed.
    """
    kept, cut = _dialects.without_comments(text, keep_unclosed=False)
    # `read` says what a comment that is left open hides.
    return f"{kept}<!--" if cut else kept
