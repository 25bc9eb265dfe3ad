"""Everything in the source that a catalogue must translate: `{(code, English): its plural}`."""

import ast
import json
import re
from typing import get_args

from claimline.method.report.passage import Colour, GreyReason, Harm, Kind, Label, Verdict
from claimline.method.report.report import ShownBand, SignalKind
from claimline.render import locales

PACKAGE = locales.FOLDER.parent.parent
_STRING = r'("(?:[^"\\\n]|\\.)*")'
_WRITERS = ("message", "plural", "table", "log.info", "log.warning", "log.error", "re.compile")
_SENTENCE = re.compile(r"\w\S* .*\w\w.*\.|[A-Z][a-z]* [a-z]+ .*: it")
_VOCABULARIES = (Colour, GreyReason, Kind, Label, Verdict, SignalKind)


def wanted():
    terms = [word for each in _VOCABULARIES for word in get_args(each)]
    terms += [*get_args(Harm.model_fields["kind"].annotation), "library", "harm_potential"]
    terms.append("given_sources")
    found = {(f"term.{word}", word.replace("_", " ")): None for word in terms}
    found |= {(None, band): None for band in get_args(ShownBand)}
    for file in sorted([*PACKAGE.rglob("*"), *(PACKAGE.parents[1] / "extension").rglob("*")]):
        if file.suffix == ".py":
            found |= dict(_in_python(file.read_text("utf-8")))
        elif file.suffix in (".js", ".html"):
            found |= dict(_in_a_page(file.read_text("utf-8")))
    return found


def _in_a_page(code):
    for text, one, several in re.findall(rf'\bt\({_STRING}|\btn\([^"]*{_STRING}, {_STRING}', code):
        yield (None, json.loads(text or one)), json.loads(several or "null")


def _in_python(code):
    if not re.search(r"claimline\.(method\.messages|render\.locales) import", code):
        return
    for call in ast.walk(ast.parse(code)):
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            continue
        match call.func.id, *(each.value if _is_text(each) else each for each in call.args):
            case "t" | "marked", str(text):
                yield (None, text), None
            case "tn", _, str(one), str(several):
                yield (None, one), several
            case "message", str(code), str(text):
                yield (code, text), None
            case "plural", str(code), str(one), str(several):
                yield (code, one), several
            case "table", str(prefix), texts:
                for key, text in ast.literal_eval(texts).items():
                    yield (f"{prefix}.{key}", text), None
            case "message" | "plural", *_:
                raise AssertionError(f"Not written as literals: {ast.unparse(call)}")


def _is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def uncoded(file, *, but_in=()):
    """Yield each sentence that a module writes with no code, outside calls of `but_in`."""

    def within(node):
        match node:
            case ast.Expr(ast.Constant()):
                return
            case ast.Call(func) if ast.unparse(func) in (*_WRITERS, *but_in):
                return
            case ast.Constant(str(text)):
                yield text
            case ast.JoinedStr(parts):
                yield "".join(each.value if _is_text(each) else "it" for each in parts)
            case _:
                for child in ast.iter_child_nodes(node):
                    yield from within(child)

    yield from filter(_SENTENCE.fullmatch, within(ast.parse(file.read_text("utf-8"))))
