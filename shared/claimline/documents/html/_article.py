"""The publisher's own visible words, told from what surrounds them."""

import copy
import warnings
from itertools import count, islice, repeat

from lxml.html import HtmlElement

from claimline.documents.blocks import Block, block_of
from claimline.documents.html._walk import blocks_in, span, written_rows
from claimline.documents.tables import cell_texts, text_lines
from claimline.documents.text import one_line

# Its downloader, which we never use, warns on import that SOCKS support is missing.
with warnings.catch_warnings(action="ignore"):
    import trafilatura

_INLINE = {"a", "abbr", "b", "cite", "em", "font", "i", "q", "span", "strong", "sub", "time", "u"}
_LEAST_SENTENCE = 16
_LEAST_ARTICLE = 250
_LEVELS_UP = 3
_OPTIONS = trafilatura.settings.Extractor(comments=False, fast=True)
_MOST_CELLS = 20_000


def main_blocks(tree: HtmlElement) -> list[Block]:
    for container in list(tree.iter("div", "section", "article", "main")):
        _wrap_loose_sentences(container)
    _spread_merged_cells(tree)
    blocks = _extracted(tree, least=1)
    if sum(map(len, text_lines(blocks))) < _LEAST_ARTICLE:
        # A short story, or the wrong container? Told to find more, the extractor either finds
        # more blocks or, failing that, runs the whole page and its menus together into one.
        blocks = max(blocks, _extracted(tree, _LEAST_ARTICLE), key=len) if blocks else []
    more = enumerate(_continuation(tree, list(text_lines(blocks))), len(blocks) + 1)
    return blocks + [block for each in more for block in block_of("paragraph", [each])]


def _extracted(tree: HtmlElement, least: int) -> list[Block]:
    options = copy.copy(_OPTIONS)
    options.min_extracted_size = least
    found = trafilatura.bare_extraction(copy.deepcopy(tree), options=options)
    if not isinstance(found, trafilatura.settings.Document):
        return []
    return blocks_in(found.body, count(1))


def _spread_merged_cells(tree: HtmlElement) -> None:
    """Write a merged cell into each place that it covers. The extractor leaves those empty."""
    room = _MOST_CELLS
    for table in tree.xpath("//table[.//*[@rowspan or @colspan]][not(.//table)]"):
        rows = [row for row in written_rows(table) if row]
        if all(span(c, "rowspan") == span(c, "colspan") == 1 for row in rows for c in row):
            continue
        for grid in blocks_in(table, repeat(0))[-1:]:
            room -= sum(map(len, grid.rows))
            if room < 0 or not grid.rows:
                continue
            for part in table.xpath("thead | tbody | tfoot | tr"):
                table.remove(part)
            for texts in map(cell_texts, grid.rows):
                table.append(row := table.makeelement("tr"))
                for text in texts:
                    row.append(cell := table.makeelement("td"))
                    cell.text = text


def _continuation(tree: HtmlElement, blocks: list[str]) -> list[str]:
    """Find the article's paragraphs that come after the point where the extractor stopped.

    It may reverse what came before.
    """
    kept = set(blocks)
    last = [one for one in tree.iter("p") if one_line(one.text_content()) in kept][-1:]
    more = []
    for holder in islice(last[0].iterancestors(), _LEVELS_UP) if last else ():
        for sibling in holder.itersiblings("div", "section", "article"):
            if _continues(holder, sibling):
                more += [one_line(one.text_content()) for one in sibling.iter("p")]
    return [text for text in dict.fromkeys(more) if _is_prose(text) and text not in kept]


def _continues(holder: HtmlElement, sibling: HtmlElement) -> bool:
    # A headline of its own, or a linked one, makes it another story.
    if sibling.xpath(".//h1 | .//h2//a | .//h3//a | .//a//p"):
        return False
    alike = (sibling.tag, sibling.get("class")) == (holder.tag, holder.get("class"))
    if sibling.get("class") or sibling.tag == "article":
        return alike
    return (
        not sibling.get("id") and next(sibling.iterancestors("article", "main"), None) is not None
    )


def _wrap_loose_sentences(container: HtmlElement) -> None:
    """Wrap in paragraphs the prose that sits loose in a container, which the extractor
    would drop.
    """
    runs: list[tuple[HtmlElement | None, list[HtmlElement]]] = [(None, [])]
    for child in container:
        if child.tag in _INLINE:
            runs[-1][1].append(child)
        else:
            runs.append((child, []))
    for after, inline in runs:
        lead = (container.text if after is None else after.tail) or ""
        text = lead + "".join(one.text_content() + (one.tail or "") for one in inline)
        if not _is_prose(text.strip()):
            continue
        paragraph = container.makeelement("p")
        paragraph.text = lead
        paragraph.extend(inline)
        if after is None:
            container.text = None
            container.insert(0, paragraph)
        else:
            after.tail = None
            after.addnext(paragraph)


def _is_prose(text: str) -> bool:
    return len(text) >= _LEAST_SENTENCE and text.rstrip("\"”’')»").endswith(tuple(".!?。"))
