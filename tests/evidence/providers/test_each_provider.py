import httpx
import pytest

from claimline.errors import Unavailable
from claimline.evidence.publishers import Publishers
from claimline.ports.budget import Budget
from claimline.ports.evidence import Candidate, Query, Work
from claimline.settings.base import General
from claimline.wiring.web import records
from tests.support.loopback import Reply
from tests.support.vendors.providers import PERPLEXITY_KEY, NoLimit

URL = "http://water.example/dam"
PAPER = Work(
    doi="10.5555/orla",
    title="Silt in the Orla",
    journal="Journal of Examples",
    date="2021-03-04",
    peer_reviewed=True,
)
indexes = pytest.mark.parametrize("name", ["europepmc", "crossref"])


def test_perplexity_gives_pages_with_their_extracts(server, search):
    server.nominate(URL, "The Orla\ndam", "It is  tall.\n\nIt is old.", "2021-03-04")
    assert search("perplexity") == [
        Candidate(
            url=URL, title="The Orla dam", date="2021-03-04", excerpt="It is tall.\nIt is old."
        )
    ]


def test_our_request_and_the_stand_ins_reply_fit_perplexitys_own_sdk(server, search):
    from perplexity import Perplexity
    from perplexity.generated.api import ApiSearchRequestInput, ApiSearchResponseOutput

    server.nominate(URL, "The Orla dam", "It is tall.")
    search("perplexity")
    body = server.requests[0].json
    assert ApiSearchRequestInput.model_validate(body).model_dump(exclude_unset=True) == body
    assert set(body) <= set(ApiSearchRequestInput.model_fields)
    with httpx.Client(trust_env=False) as direct:
        base_url = server.env["CLAIMLINE_PERPLEXITY_BASE_URL"]
        sdk = Perplexity(api_key=PERPLEXITY_KEY, base_url=base_url, http_client=direct)
        reply = sdk.search.create(**body)
    assert ApiSearchResponseOutput.model_validate(reply.model_dump()).results[0].url == URL
    ours, theirs = ((r.method, r.path, r.json, r.headers["Authorization"]) for r in server.requests)
    assert ours == theirs


def test_searxng_gives_pages_in_the_claims_language_but_no_snippets(server, search):
    server.nominate(URL, "The Orla dam", "It is ... tall", "2021-03-04T00:00:00")
    found = search("searxng", language="pt-BR")
    assert found == [Candidate(url=URL, title="The Orla dam", date="2021-03-04")]
    assert server.requests[0].query["language"] == "pt"


def test_searxng_with_failing_engines_has_not_found_nothing(server, search):
    server.replies["searxng"] = Reply({"results": [], "unresponsive_engines": [["a", "CAPTCHA"]]})
    with pytest.raises(Unavailable, match="engines failed"):
        search("searxng")


def test_searxng_without_json_says_how_to_turn_it_on(server, search):
    server.replies["searxng"] = Reply("Forbidden", 403)
    with pytest.raises(Unavailable, match=r"search\.formats"):
        search("searxng")


def test_a_fact_check_is_nominated_once_and_the_myth_is_not_its_excerpt(server, search):
    for myth in ("The dam is 900 metres tall.", "The dam is the tallest."):
        server.review(URL, "No, it is not", myth, date="2021-03-04")
    [found] = search("factcheck", language="en-GB")
    assert found.but(review=None) == Candidate(
        url=URL, title="No, it is not", date="2021-03-04", checks_claim=True
    )
    assert (found.review.claim, found.review.date) == ("The dam is the tallest.", "2021-03-04")
    assert server.requests[0].query["languageCode"] == "en"


@indexes
def test_a_paper_comes_with_its_record_and_its_abstract_as_text(server, search, name):
    abstract = "<h4>Results</h4>Silt rose 10<sup>3</sup>-fold (p < 0.05, n > 9) in <i>R&amp;D</i>."
    server.paper("10.5555/Orla", "Silt in the <i>Orla</i>", abstract, url=URL)
    (found,) = search(name)
    assert found.work == PAPER
    assert found.excerpt == "Results\nSilt rose 10³-fold (p < 0.05, n > 9) in R&D."
    assert found.url == (URL if name == "crossref" else "https://europepmc.org/article/MED/1")


@indexes
def test_retractions_and_preprints_are_flagged(server, search, name):
    server.paper("10.5555/a", "Salt cures drought", retracted=True)
    server.paper("10.5555/b", "RETRACTED: Sugar cures drought")
    server.paper("10.5555/c", "Rain cures drought", preprint=True)
    flags = [(c.work.retracted, c.work.preprint, c.work.peer_reviewed) for c in search(name)]
    assert flags == [(True, False, True), (True, False, True), (False, True, False)]


def test_europe_pmc_passes_no_patent_notice_or_letter_off_as_a_paper(server, search):
    base = {"id": "1", "source": "MED", "title": "Silt", "journalInfo": {"journal": {"title": "J"}}}
    server.add("europepmc", base | {"source": "PAT"})
    server.add("europepmc", base | {"pubTypeList": {"pubType": ["Retraction of Publication"]}})
    correction = {"commentCorrectionList": {"commentCorrection": {"type": "Retraction in"}}}
    server.add("europepmc", base | {"pubTypeList": {"pubType": "Letter"}} | correction)
    (letter,) = search("europepmc")
    assert (letter.work.peer_reviewed, letter.work.retracted) == (False, True)


def test_europe_pmc_looks_for_a_title_among_titles(server, search):
    search("europepmc", "Silt in the Orla", title=True)
    assert server.requests[0].query["query"] == "TITLE:silt AND TITLE:orla"


def test_crossref_falls_back_on_the_resolver_and_copes_with_thin_records(server, search):
    server.add("crossref", {"DOI": "10.5555/untitled", "title": []})
    server.add("crossref", {"DOI": "10.5555/figure", "title": ["Figure 1"], "type": "component"})
    server.add(
        "crossref", {"DOI": "10.5555/a#1", "title": ["Silt"], "issued": {"date-parts": [[None]]}}
    )
    (found,) = search("crossref")
    assert (found.url, found.date) == ("https://doi.org/10.5555/a%231", None)


def test_a_doi_gives_its_record_or_none_and_is_not_a_search(server):
    server.paper("10.5555/Orla", "Silt in the Orla")
    server.paper("10.5555/../a?b#c", "Salt cures drought", retracted=True)
    crossref, budget = records(General(contact="desk@operator.example"), NoLimit()), Budget(20)
    assert crossref.work("10.5555/orla", budget) == PAPER
    assert crossref.work("10.5555/../a?b#c", budget).retracted
    assert crossref.work("10.5555/unknown", budget) is None
    assert crossref.work("../members", budget) is None
    assert [request.query for request in server.requests] == [
        {"mailto": "desk@operator.example"}
    ] * 3
    assert budget.meter.used.searches == 0
    server.replies["crossref"] = Reply({}, 500)
    with pytest.raises(Unavailable):
        crossref.work("10.5555/orla", budget)


@pytest.mark.parametrize(("name", "rate"), [("crossref", 1), ("wikipedia", 10 / 60)])
def test_without_a_contact_the_smaller_allowance_is_kept(build, name, rate):
    limiter = NoLimit()
    build(name, limiter, contact=None).search(Query(text="Orla"), Budget(20))
    assert limiter.asked == [(name, rate)]


WIKITEXT = """The '''Orla Dam''' is a dam.<ref>[http://news.example/guide A guide]</ref>
It stands 168 [[metre]]s tall, the tallest dam on the Orla.<ref name="survey" /><ref>{{cite web
 |url=http://blog.example/dam |title=My trip}}</ref><ref>{{cite journal |doi=10.5555/Orla}}</ref>
The village has a bakery.<ref>{{cite news |url=http://news.example/bread |title=Bread}}</ref>
Otters live there.<ref name=survey>{{cite web |archive-url=http://archive.example/1
 |url=http://water.example/dam |title=''Survey'' of [[dams]] }}</ref>"""


def test_wikipedia_gives_its_article_then_the_approved_works_cited_for_the_claim(server, search):
    server.article("Orla Dam?", WIKITEXT)
    assert [(found.url, found.title) for found in search("wikipedia")] == [
        ("https://en.wikipedia.org/wiki/Orla_Dam%3F", "Orla Dam?"),
        (URL, "Survey of dams"),
        ("https://doi.org/10.5555/orla", ""),
        ("http://news.example/guide", ""),
    ]
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("language", "edition"), [("fr-CA", "fr"), ("nb", "no"), (None, "en"), ("blog.example/", "en")]
)
def test_wikipedia_is_asked_in_the_claims_language(server, search, language, edition):
    server.article("Orla", "")
    assert search("wikipedia", language=language)[0].url.startswith(f"https://{edition}.wikipedia")
    assert server.requests[0].path == f"/wikipedia/{edition}/w/api.php"


def test_wikipedia_widens_a_search_that_finds_nothing(server, search):
    server.article("Orla", "", when="OR")
    assert len(search("wikipedia")) == 1
    asked = [request.query["gsrsearch"] for request in server.requests]
    assert asked == ["orla dam metres tall", "orla OR dam OR metres OR tall"]


def test_words_of_any_script_stay_whole(server, search):
    search("wikipedia", "नदी का बाँध ऊँचा", language="hi")
    assert server.requests[0].query["gsrsearch"] == "नदी का बाँध ऊँचा"


@pytest.mark.parametrize("title", ["Barrage de l'Orla", "Île d'Orla (fleuve)", "Orla : le barrage"])
def test_a_french_article_is_approved_as_an_english_one_is(server, search, title):
    server.article(title, "")
    found = search("wikipedia", "Le barrage de l'Orla mesure 168 mètres.", language="fr")[0]
    assert server.requests[0].query["gsrsearch"] == "barrage orla mesure mètres"
    assert found.url.startswith("https://fr.wikipedia.org/wiki/")
    french, english = map(
        Publishers.load().admission, (found.url, "https://en.wikipedia.org/wiki/Orla")
    )
    assert french.accepted and french.publisher == english.publisher
