"""Scripts with no times, as people write them: documents, Fountain and plain text."""

import re

from claimline.documents.blocks import Contents
from claimline.inputs.cues import Track, check_length, time_to_say
from claimline.inputs.drafts import _documents, _fountain, _plain
from claimline.inputs.drafts._speech import track_of
from claimline.inputs.markup import without_markup
from claimline.method.report.transcript import Unit

# Notes, directions and addresses take no time to say.
_MOST_THAT_IS_UNSAID = 1 / 2
_SIGNS_OF_MARKDOWN = re.compile(
    r"^#{1,6} \S|\]\(<?https?:|!\[|\[\^\w{1,40}\]|<!--|\*\*[^\s*][^\n*]{0,200}\*\*"
    r"|\A---\n|^\|? ?:?-{3,}:? ?\||</(?:del|s|sup|table)>|(?<!\d)%%|\s==\w|^> \[!"
    r"|^\[[^]\n]{1,80}\]: <?https?:|^```|~~\w",
    re.MULTILINE,
)


def read(text: str, name: str = "") -> Track:
    """Parse a draft into timed sentences.

    Its format is known by its content, and a file's ending only settles a doubt.
    """
    ending, seconds = name.rpartition(".")[2].lower(), time_to_say(without_markup(text))
    # Before any parsing, which is slow on a text that is far too long.
    check_length(seconds * (1 - _MOST_THAT_IS_UNSAID))
    # Word processors and web pages put these where the parsers want a space.
    text = text.replace("\xa0", " ")
    is_markdown = ending in ("md", "markdown")
    if ending == "fountain" or (not is_markdown and _fountain.recognises(text)):
        return track_of(_fountain.blocks(text))
    if is_markdown or _SIGNS_OF_MARKDOWN.search(text):
        from claimline.documents import markdown

        return of_document(markdown.read(text, keep_unclosed=True))
    check_length(seconds)
    return track_of(_plain.blocks(text))


def of_document(contents: Contents, unit: Unit | None = None) -> Track:
    """Turn a document's blocks into a script's timed sentences.

    `unit` is what its places count, if not lines.
    """
    words = "".join(block.text for block in contents.blocks)
    check_length(time_to_say(words) * (1 - _MOST_THAT_IS_UNSAID))
    return track_of(_documents.blocks(contents.blocks), unit)._replace(unread=contents.unread)


def spoken(text: str) -> Track:
    """Split a transcriber's untimed text into cues with estimated times, and no line numbers."""
    check_length(time_to_say(without_markup(text)))
    track = track_of(_plain.blocks(text))
    return track._replace(cues=[cue._replace(written=None) for cue in track.cues])
