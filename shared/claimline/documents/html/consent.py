"""Cookie notices that no class name gives away, known by their wording."""

import re

from lxml.html import HtmlElement

from claimline.documents.text import one_line

_NOTICE = re.compile(
    r"\b(?:we|(?:this|our) (?:web)?site|our partners) (?:also )?uses? [^.]{0,40}cookies"
    r"|\bwe and our (?:\d+ )?partners|we value your privacy|(?:withdraw|change) your consent"
    r"|your (?:cookie|consent|privacy) (?:choices|settings|preferences)"
    r"|\b(?:accept|reject|manage) (?:all )?cookies|by clicking [\"“‘']?(?:accept|agree|i agree)"
    r"|nous utilisons des cookies|nos partenaires [^.]{0,40}cookies|(?:usamos|utilizamos) cookies"
    r"|wir (?:verwenden|nutzen) cookies|wir und unsere partner|utilizziamo (?:i )?cookie",
    re.I,
)
_SUBJECT = re.compile(r"cookie|consent|privacy|tracking|datenschutz|privacidad|vie privée", re.I)
_VOCABULARY = re.compile(
    rf"{_SUBJECT.pattern}|personal(?:ised|ized| data)|legitimate interest|our partners|vendors"
    r"|your (?:device|browser|choices?|preferences|settings|experience|data)|opt out|advertis",
    re.I,
)


def strip_notices(tree: HtmlElement, title: str) -> None:
    """Remove cookie and consent notices from a page.

    Left in, a long notice would be taken for the article and a short story dropped.
    """
    if _SUBJECT.search(title) or not _may_give_notice(tree.text_content()):
        return
    blocks = {
        one: one_line(one.text_content()) for one in tree.iter("p", "li", "div") if _leaf(one)
    }
    holders = {one.getparent() for one, text in blocks.items() if _is_notice(text)}
    for block, text in blocks.items():
        if block.getparent() in holders and _VOCABULARY.search(text):
            block.drop_tree()


def _may_give_notice(text: str) -> bool:
    """Return whether a text has a word that every cookie notice has, which is far quicker than
    matching one.
    """
    return any(
        map(text.lower().__contains__, ("cookie", "partner", "privacy", "consent", "clicking"))
    )


def _is_notice(text: str) -> bool:
    return _may_give_notice(text) and _NOTICE.search(text) is not None


def _leaf(element: HtmlElement) -> bool:
    return next(element.iterdescendants("p", "li", "div", "h1"), None) is None


def mostly_notice(title: str, blocks: list[str], shown: str) -> bool:
    """Return whether what is left of the page is still a consent notice."""
    if _SUBJECT.search(title):
        return False
    about_consent = sum(len(block) for block in blocks if _VOCABULARY.search(block))
    return 2 * about_consent > sum(map(len, blocks)) and _is_notice(shown)
