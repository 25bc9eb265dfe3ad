"""The client reads the catalogue as Python does."""

from playwright.sync_api import expect

from claimline.method.messages import Message
from claimline.render import locales
from tests.support.samples.reports import every_sentence, varied
from tests.web.serving import serve_report

SAY = """async (messages) => {
  const { readCatalogue } = await import("/js/catalogue.js");
  const catalogue = readCatalogue(await (await fetch("/locales/fr.po")).text(), "fr");
  return messages.map((coded) => catalogue.message(coded) ?? null);
}"""


def test_the_client_and_python_say_every_sentence_alike(page, site):
    page.goto(site)
    said = every_sentence()
    unknown = [{"code": "later", "params": {}}, {"code": "supports", "params": {"n": 1}}]
    with locales.speaking("fr"):
        french = [locales.told(text) for text in said]
    assert page.evaluate(SAY, [text.coded for text in said] + unknown) == [*french, None, None]


def test_a_sentence_that_cannot_be_translated_is_marked_as_english(new_page, site):
    later = Message.of("From a later release.", {"code": "later", "params": {}})
    page = new_page(locale="fr-FR")
    serve_report(page, varied(notes=("Something new.", later, "Nothing to check here.")))
    page.goto(f"{site}/#video=lake")
    expect(page.locator(".uncertainty")).to_contain_text("Rien à vérifier ici.")
    expect(page.locator("main [lang=en]")).to_have_text(["Something new.", str(later)])
