"""Every catalogue says everything, and messages keep their codes wherever they go."""

import json
import pickle
from string import Formatter

import lxml.html
import pytest
from babel.messages.pofile import read_po
from pydantic import ValidationError

from claimline.api.problems import problem_for
from claimline.cli.printing.timeline import show_report
from claimline.errors import BadInput
from claimline.method.messages import Message, message, sentences
from claimline.method.report.report import Report
from claimline.method.report.source import Search
from claimline.render import export, locales
from tests.support.catalogue import wanted
from tests.support.samples.reports import (
    every_sentence,
    mostly_grey,
    passage,
    report,
    source,
    varied,
)

WANTED = wanted()


@pytest.fixture(params=locales.languages()[1:])
def entries(request):
    with (locales.FOLDER / f"{request.param}.po").open("rb") as file:
        return [entry for entry in read_po(file, abort_invalid=True) if entry.id]


def listed(texts):
    return [texts] if isinstance(texts, str) else list(texts)


def slots(texts):
    return {name for text in listed(texts) for _, name, *_ in Formatter().parse(text) if name}


def in_french(text):
    with locales.speaking("fr"):
        return locales.told(text).replace("\xa0", " ")


def test_a_catalogue_holds_what_the_source_says_and_no_more(entries):
    needed = {(code, *filter(None, [one, several])) for (code, one), several in WANTED.items()}
    held = {(entry.context, *listed(entry.id)): entry for entry in entries}
    assert needed - held.keys() == set()
    # A comment marks the sentences whose writers give no code.
    assert [key for key in held.keys() - needed if not held[key].auto_comments] == []


def test_a_translation_is_there_and_has_the_slots_of_its_english(entries):
    for entry in entries:
        assert all(listed(entry.string)) and not entry.fuzzy, entry.id
        for english, translated in zip(listed(entry.id), listed(entry.string), strict=False):
            assert slots(translated) == slots(english), entry.id


def test_a_code_has_one_meaning():
    codes = [code for code, _ in WANTED if code]
    assert sorted(codes) == sorted(set(codes))


def test_every_sentence_of_the_method_has_a_code_and_its_french():
    said = every_sentence()
    assert [text for text in said if not isinstance(text, Message) or in_french(text) == text] == []


def test_names_stay_whole_in_a_list():
    [claim] = report(passage("It fell.", source("St. Post"), source("Lakes and Rivers"))).passages
    assert claim.explanation == "St. Post and Lakes and Rivers support this."
    assert in_french(claim.explanation) == "St. Post et Lakes and Rivers le confirment."


def test_codes_are_stored_beside_the_text_and_come_back():
    full = varied(notes=("A note with no code.",))
    stored = json.loads(full.model_dump_json())
    assert stored["passages"][1]["explanation"].startswith("Dam Inspectorate contradicts this.")
    assert stored["passages"][1]["messages"]["explanation"]["params"]["parts"][0] == {
        "code": "contradicts",
        "params": {"n": 1, "who": ["Dam Inspectorate"]},
    }
    assert stored["messages"]["uncertainty"][full.uncertainty.index(full.notes[0])] is None
    for copy in (Report.model_validate_json(json.dumps(stored)), pickle.loads(pickle.dumps(full))):
        assert json.loads(copy.model_dump_json()) == stored


def test_an_error_keeps_its_code_in_a_record_and_in_a_problem():
    error = BadInput(message("unknown_format", "Choose from {names}.", names="a"))
    coded = {"detail": {"code": "unknown_format", "params": {"names": "a"}}}
    search = Search(provider="p", scope="web", query="q", outcome="failed", detail=str(error))
    body = json.loads(problem_for(error).body)
    assert search.messages == body["messages"] == coded
    assert (body["code"], body["detail"]) == ("bad_input", "Choose from a.")


def test_half_a_character_in_a_parameter_does_not_cost_the_answer():
    assert problem_for(BadInput(message("c", "No {it}.", it="\ud800"))).status_code == 422


@pytest.mark.parametrize(
    "coded",
    [
        {"code": "from_a_later_release", "params": {}},
        {"code": "supports", "params": {"n": 1}},
        {"code": "supports", "params": {"n": "one", "who": "A"}},
        {"code": "sentences", "params": {"parts": 3}},
    ],
)
def test_a_message_that_cannot_be_translated_stays_in_english(coded):
    assert in_french(Message.of("As written.", coded)) == "As written."


def test_a_text_with_no_code_is_looked_up_whole_and_a_claim_never_is():
    assert in_french("Nothing to check here.") == "Rien à vérifier ici."
    assert in_french("Nothing to check here. More.") == "Nothing to check here. More."
    both = sentences(message("pending", "Not checked yet."), "Nothing to check here.")
    assert in_french(both) == "Pas encore vérifié. Nothing to check here."


def test_damaged_codes_are_refused_and_codes_that_no_longer_fit_are_dropped():
    stored = varied().model_dump(mode="json")
    with pytest.raises(ValidationError):
        Report.model_validate(stored | {"messages": {"notes": [{"code": 1}]}})
    edited = Report.model_validate(stored | {"uncertainty": ["Only this."]})
    assert (edited.uncertainty, "uncertainty" in edited.messages) == (("Only this.",), False)


@pytest.mark.parametrize("teen", [False, True])
@pytest.mark.parametrize("format", ["html", "markdown", "csv", "vtt", "claimreview"])
def test_a_french_export_has_none_of_our_english_and_the_claims_as_they_were(format, teen):
    full = varied()
    text = export(full, format, teen=teen, language="fr-CA").decode()
    if format == "html":
        page = lxml.html.fromstring(text)
        assert page.get("lang") == "fr"
        text = page.body.text_content()
    english = {one for _, one in WANTED if " " in one and "{" not in one}
    english |= {each.explanation for each in full.passages}
    assert [each for each in english if each in text] == []
    assert full.passages[0].claim in text


def test_the_terminal_speaks_french_for_one_call_only(capsys):
    show_report(mostly_grey(), "fr")
    text = " ".join(capsys.readouterr().out.split())
    assert "– Non tranché" in text and "Votre document « Le lac » le confirme." in text
    assert "Trop peu de vérifications" in text and "En français" in text
    assert locales.t("Score") == "Score" and locales.language() == "en"


def test_a_language_with_no_catalogue_is_refused_by_name():
    with pytest.raises(BadInput, match="en and fr"):
        export(varied(), "html", language="../de")
