"""A numbered list to paste under a video. Given back as its description, it names the sources."""

from claimline.method.scoring.assessment import counted_sources
from claimline.method.scoring.score import scored
from claimline.method.text import clock
from claimline.render import words
from claimline.render._outside import one_line, web_link
from claimline.render.locales import t

# YouTube refuses a description that holds either.
_PLAIN = str.maketrans("<>", "‹›")


def source_list(view: words.View) -> str:
    """Write a numbered list of the sources that count and that a viewer can open.

    One that does not back its claim says so.
    """
    lines, number = [t("Sources")], 0
    for passage in scored(view.passages):
        # An estimated time would be a link to the wrong moment.
        time = "" if view.observed.timing == "estimated" else f"{clock(passage.start)} "
        for source, url in ((s, url) for s in counted_sources(passage) if (url := web_link(s.url))):
            number += 1
            work = f"{words.publisher(source)}, {words.quoted(source.title)}"
            if source.stance != "supports":
                work = words.pair(t(words.STANCES[source.stance]), work)
            lines.append(one_line(f"{number}. {time}{passage.claim} {work} {url}"))
    return "\n".join(lines).translate(_PLAIN) + "\n"
