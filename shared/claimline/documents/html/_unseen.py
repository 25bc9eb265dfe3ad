"""Removing what a visitor does not see, and what the publisher did not write."""

import re
from functools import lru_cache

from lxml import etree
from lxml.html import HtmlElement

from claimline.documents import maths
from claimline.documents.text import one_line, superscript

_NEVER_SHOWN = {"script", "style", "template", "noscript", "svg", "dialog", "rt", "rp"}
_STRUCK_OUT = {"del", "s", "strike"}
_HIDING_STYLE = re.compile(
    r"(?:^|;)(?:display:none|visibility:hidden|(?:opacity|font-size):0(?:\.0+)?(?:px|pt|r?em|%)?"
    r"|(?:left|top|text-indent):-\d{4,9}(?:px|r?em)|mso-hide:all|mso-list:ignore"
    r"|text-decoration(?:-line)?:[\w#-]{0,30}line-through[^;]{0,40})(?:!important)?(?:;|$)"
)
_HIDING_CLASSES = {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"}
_HIDING_UTILITIES = {"hidden", "d-none"}
_SHOWN_WHEN_WIDER = re.compile(r":(?:block|flex|grid|inline)|\bd-(?:sm|md|lg|xl)-")
_FORMULA = re.compile(r"\b(?:katex|mwe-math-element|MathJax(?:_\w+)?)(?![\w-])")
_RAISED = "//sup | //span[@style][contains(translate(@style, ' ', ''), 'vertical-align:super')]"
_SELECTOR = re.compile(r"[.#][\w-]+")
_CSS_COMMENT = re.compile(r"/\*[^*]{0,500}\*/")
# React sends an article in such a hidden element and moves it into view as it arrives.
_STREAMED = re.compile(r"S:[0-9a-f]+")
_COMMENTS = re.compile(
    r"(?:(?:user|reader|article|post)s?[-_]?)?(?:comment|commentaire|comentario|kommentar)(?:s|e)?"
    r"(?:[-_]{0,2}(?:list|area|section|thread|container|wrapper|body|content|text|item|\d+))?"
    r"|disqus_thread|coral_thread|respond"
)
_CONSENT = re.compile(
    r"(?:cookies?|consent|gdpr|cmp)[-_]{0,2}(?:banner|notice|bar|wall|consent|modal|dialog|popup"
    r"|overlay|message|container|law)|onetrust|didomi|cookiebot|usercentrics|sp_message|qc-cmp"
    # The bar that the Wayback Machine puts above its copies.
    r"|^wm-ipp"
)


def strip_unseen(tree: HtmlElement) -> None:
    _write_formulas(tree)
    hidden = _hidden_by_style_sheets(tree)
    frames = {above for one in tree.iter("h1", "main") for above in (one, *one.iterancestors())}
    for element in list(tree.iter(etree.Element)):
        if element.tag in ("html", "head", "body"):
            continue
        # On what holds the headline, a name marks a passing state or an opinion section.
        if _unseen(element) or (element not in frames and _named_unwanted(element, hidden)):
            element.drop_tree()
    for mark in tree.xpath(_RAISED):
        before = mark.xpath("string(preceding-sibling::node()[1])")
        # A mark that links to its note is no power, even after "10" or "km".
        is_a_note = mark.xpath("ancestor::a[starts-with(@href, '#')] | a[starts-with(@href, '#')]")
        text = one_line(mark.text_content())
        _replace(mark, "" if is_a_note and len(text) < 4 else superscript(text, before))


def _write_formulas(tree: HtmlElement) -> None:
    """Replace each formula in a page with its plain text.

    KaTeX and MathJax hold one several times over.
    """
    for formula in list(tree.iter("math")):
        frames = formula.iterancestors("span", "mjx-container")
        holders = [e for e in frames if e.tag != "span" or _FORMULA.search(e.get("class", ""))]
        _replace(holders[-1] if holders else formula, maths.of_markup(formula))
    for script in tree.xpath("body//script[starts-with(@type, 'math/tex')]"):
        drawn = script.getprevious()
        if drawn is None or "MathJax" not in drawn.get("class", "") or not drawn.text_content():
            _replace(script, maths.of_tex(script.text or ""))


def _replace(element: HtmlElement, text: str) -> None:
    element.clear(keep_tail=True)
    element.text = text
    if element.getparent() is not None:
        element.drop_tag()


def _unseen(element: HtmlElement) -> bool:
    if element.tag in _NEVER_SHOWN or element.tag in _STRUCK_OUT:
        return True
    if element.get("hidden") not in (None, "until-found"):
        return not _STREAMED.fullmatch(element.get("id", ""))
    style = element.get("style")
    return bool(style) and _hides(style)


def _hides(declarations: str) -> bool:
    return _HIDING_STYLE.search("".join(declarations.lower().split())) is not None


def _named_unwanted(element: HtmlElement, hidden: set[str]) -> bool:
    identity, classes = element.get("id", ""), element.get("class", "")
    if hidden and not hidden.isdisjoint(
        [f"#{identity}", *(f".{name}" for name in classes.split())]
    ):
        return True
    if element.get("itemtype", "").endswith(("/Comment", "/UserComments")):
        return True
    if not (identity or classes):
        return False
    names = f"{identity} {classes}".lower().split()
    if not _HIDING_UTILITIES.isdisjoint(names) and not _SHOWN_WHEN_WIDER.search(classes):
        return True
    return any(map(_is_unwanted, names))


@lru_cache(maxsize=4096)
def _is_unwanted(name: str) -> bool:
    return bool(name in _HIDING_CLASSES or _COMMENTS.fullmatch(name) or _CONSENT.search(name))


def _hidden_by_style_sheets(tree: HtmlElement) -> set[str]:
    """Return the classes and ids that the page's own style sheets hide and mention nowhere else."""
    css = _CSS_COMMENT.sub("", "\n".join(sheet.text or "" for sheet in tree.iter("style")))
    hidden: set[str] = set()
    styled: set[str] = set()
    depth = 0
    for rule in css.split("}"):
        *heads, declarations = rule.split("{")
        selectors = [one.strip() for one in heads[-1].split(",")] if heads else []
        # Deeper rules hang on a condition, such as the width of the screen.
        if depth + len(heads) == 1 and _hides(declarations):
            hidden.update(filter(_SELECTOR.fullmatch, selectors))
        else:
            styled.update(name for one in selectors for name in _SELECTOR.findall(one))
        depth = max(depth + len(heads) - 1, 0)
    return hidden - styled - {f".{name}" for name in _HIDING_UTILITIES}
