"""Pages that answer 200 but are not the publication.

Wording only condemns a short page: a long article may well be about cookies or paywalls.
"""

import re

from claimline.evidence.extract.values import titled_retracted
from claimline.method.messages import message
from claimline.ports.evidence import NotASource


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.I)


_SHORT = 1200
_LEAST = 40
_TITLE_PARTS = re.compile(r" ?[|:!.,] ?| [-–—·] ")
_DEAD_TITLE = _any_of(
    r"(?:(?:error|erreur|fehler|http) )?(?:404|410)(?: (?:error|gone|(?:page |file )?not found))?",
    r"(?:(?:the|this|that) )?(?:(?:page|file|article|content|story|document) )?(?:was |is )?"
    r"(?:not|cannot be|can['’]t be|could not be|couldn['’]t be) found(?: \(?404\)?)?",
    r"(?:(?:the|this|that) )?(?:page|article|content|story) (?:is )?(?:unavailable|not available"
    r"|no longer (?:exists|available)|does(?: not|n['’]t) exist|(?:has been )?removed)",
    r"nothing (?:here|found|to see here)",
    r"we (?:can['’]t|cannot|couldn['’]t) find (?:that|this|the) page",
    r"page (?:introuvable|non trouvée)|seite nicht gefunden|pagina (?:non trovata|niet gevonden)",
    r"página (?:no|não) encontrada|страница не найдена|ページが見つかりません|页面不存在",
)
_DEAD_TEXT = _any_of(
    r"(?:page|article|url) (?:that )?you(?: are| were|['’]re| have)? (?:looking for|requested)",
    r"requested (?:page|url) (?:was not|could not be|cannot be) found",
    r"this (?:page|article) (?:does(?: not|n['’]t) exist|is no longer available|has been removed)",
    r"la page (?:que vous (?:re)?cherchez|demandée)|la página que buscas?|die gesuchte seite",
)
_CHALLENGE_TITLE = _any_of(
    "just a moment|attention required|access denied|are you a (?:robot|human)|security check",
    "pardon our interruption|client challenge|request rejected|(?:403 )?forbidden",
)
_CHALLENGE = _any_of(
    r"(?:verify|verifying|confirm|prove) (?:that )?you(?: are|['’]re) (?:a )?(?:human|not a )",
    r"checking (?:your browser|if the site connection)|unusual (?:traffic|activity) from your",
    r"(?:enable|turn on) (?:javascript|js)\b|javascript is (?:required|disabled)",
    r"complete the (?:captcha|security check)|incapsula incident|permission to access",
)
_PAYWALL = _any_of(
    r"(?:subscribe|sign in|log in|register)(?: now| today)? to (?:continue|keep|read|unlock|view)",
    r"to (?:continue|keep) reading|already (?:a subscriber|subscribed)|for subscribers only",
    r"(?:available|reserved|exclusive) (?:only )?(?:to|for) (?:paid |our )?subscribers",
    r"your (?:free article limit|limit of free)|réservée? aux abonnés|abonnez-vous pour",
    r"nur für abonnenten|jetzt weiterlesen|(?:exclusivo|solo) para (?:suscriptores|assinantes)",
    r"suscríbete para seguir|riservato agli abbonati",
)
_CONSENT_TITLE = _any_of(
    "before you continue.{0,40}|we value your privacy|your privacy choices|cookie consent"
)
_RETRACTED_NOTICE = re.compile(
    r"^\W{0,3}this (?:article|paper|publication|preprint|manuscript) (?:has been|was|is)\s"
    r"(?:retracted|withdrawn)\b",
    re.I | re.M,
)


def refuse_retracted(titles: list[str], text: str) -> None:
    if any(map(titled_retracted, titles)) or _RETRACTED_NOTICE.search(text):
        raise NotASource(
            "retracted", message("page.retracted", "The publication is marked as retracted.")
        )


def refuse_walls(titles: list[str], text: str, shown: str, *, locked: bool, player: bool) -> None:
    """Raise `NotASource` for a page that is no article, such as an error page, a player or a
    paywall.

    `text` is the article as extracted, and `shown` all that a visitor sees. `locked` and `player`
    mean that the markup says that the page is paid for, or is audio or video.
    """
    from claimline.documents.html.consent import mostly_notice

    parts = [part.strip(" ?…") for title in titles for part in _TITLE_PARTS.split(title)]
    short = len(text) < _SHORT
    wholly_dead = any(_DEAD_TITLE.fullmatch(title) for title in titles)
    if wholly_dead or (short and (any(map(_DEAD_TITLE.fullmatch, parts)) or _dead(text, shown))):
        raise NotASource(
            "not_found", message("page.says_missing", "The site says that there is no such page.")
        )
    if any(map(_CONSENT_TITLE.fullmatch, parts)) or mostly_notice(
        titles[0], text.split("\n"), shown
    ):
        raise NotASource(
            "unreadable", message("page.consent", "The article is behind a consent notice.")
        )
    if not short:
        return
    if player:
        raise NotASource(
            "audio_or_video", message("page.player", "The page is a player with no article.")
        )
    if any(map(_CHALLENGE_TITLE.fullmatch, parts)) or _CHALLENGE.search(text or shown):
        raise NotASource(
            "unreadable",
            message("page.challenge", "The page asks for a browser or for proof of a human."),
        )
    if locked or _PAYWALL.search(shown):
        raise NotASource(
            "unreadable", message("page.paywall", "The article is behind a paywall or a sign-in.")
        )
    if len(text) < _LEAST:
        raise NotASource("unreadable", message("page.no_article", "The page has no article text."))


def _dead(text: str, shown: str) -> bool:
    return _DEAD_TEXT.search(text or shown) is not None
