"""The report as one page that needs no script and makes no request."""

import base64
import hashlib
import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from claimline.method.constants import MAX_COUNTING_TIER
from claimline.method.scoring.tally import tally
from claimline.method.text import clock
from claimline.method.views.teen import TeenReport
from claimline.render import _outside, words
from claimline.render._chart import chart
from claimline.render._timeline import bars
from claimline.render.locales import language, t, tn, told

# The web client's own sheets, so that the two cannot drift apart.
_SHEETS = ("base.css", "report.css")
_SHA256 = re.compile("[0-9a-f]{64}")


def page(view: words.View, frame: Callable[[str], bytes | None] | None) -> str:
    names = {each.sha256 for each in view.observed.frames if _SHA256.fullmatch(each.sha256)}
    jpegs = {name: frame(name) for name in names} if frame else {}
    ends = [view.video.duration or 0, *(passage.end for passage in view.passages)]
    return rendered(
        "report.html",
        report=view,
        teen=isinstance(view, TeenReport),
        length=max(ends) or 1,
        pictures={name: _base64(jpeg) for name, jpeg in jpegs.items() if jpeg},
    )


def rendered(template: str, **values: object) -> str:
    styles = _styles()
    return (
        _environment()
        .get_template(template)
        .render(
            **values,
            language=language(),
            styles=Markup(styles),
            styles_hash=_base64(hashlib.sha256(styles.encode()).digest()),
        )
    )


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


@cache
def _styles() -> str:
    folder = files("claimline") / "web" / "styles"
    return "".join((folder / name).read_text(encoding="utf-8") for name in _SHEETS)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("claimline.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"clock": clock, "told": told}
    environment.globals |= {
        "words": words,
        "tally": tally,
        "bars": bars,
        "chart": chart,
        "outside": _outside,
        "t": t,
        "tn": tn,
        "max_counting_tier": MAX_COUNTING_TIER,
    }
    return environment
