"""Loopback stand-ins for the search providers. None is a recording: see docs/live-services.md.

    with Providers() as providers:
        providers.nominate("http://water.example/dam", "The dam", when="168 metres")
        run(env=os.environ | providers.env)

`env` points every provider here and gives it a key; add `CLAIMLINE_PROVIDERS` to pick some.
An entry is returned for queries that hold all the words of its `when`; by default, for all.
"""

import re
import time
from collections import defaultdict
from urllib.parse import unquote

from tests.support.loopback import Loopback, Reply

PERPLEXITY_KEY = "pplx-test-key"
FACTCHECK_KEY = "factcheck-test-key"
NAMES = ("factcheck", "perplexity", "searxng", "europepmc", "crossref", "wikipedia")
OFFICES = ("worldbank", "eurostat")


class NoLimit:
    """A rate limiter that always has a slot, and keeps what it was asked."""

    def __init__(self):
        self.asked = []

    def reserve(self, name, per_second, max_wait):
        self.asked.append((name, per_second))
        return 0.0


def _words(text):
    return set(re.findall(r"\w+", text.lower()))


class Providers(Loopback):
    def __init__(self):
        super().__init__(self._answer)
        self._entries = defaultdict(list)
        self.replies = {}
        """A provider's name, and the `Reply` that it gives instead of searching."""
        self.delay = 0.0
        self.env = {f"CLAIMLINE_{name.upper()}_BASE_URL": f"{self.url}/{name}" for name in NAMES}
        self.env |= {f"CLAIMLINE_{name.upper()}_BASE_URL": f"{self.url}/{name}" for name in OFFICES}
        self.indicators = {"AG.PRD.FICT": ("Fictional crop yield", {})}
        """By code: its name, and each country's code, name and values by year."""
        self.datasets = {"fict_01": ("Fictional crop yield", None)}
        """By code: its title, and its JSON-stat."""
        self.env["CLAIMLINE_WIKIPEDIA_BASE_URL"] += "/{language}"
        self.env |= {
            "CLAIMLINE_PERPLEXITY_API_KEY": PERPLEXITY_KEY,
            "CLAIMLINE_FACTCHECK_API_KEY": FACTCHECK_KEY,
            "CLAIMLINE_PERPLEXITY_PER_SECOND": "1000",
            "CLAIMLINE_SEARXNG_PER_SECOND": "1000",
        }

    def nominate(self, url, title="", snippet="", date=None, when=""):
        """A page that both web providers find."""
        page = {"url": url, "title": title}
        self.add("perplexity", page | {"snippet": snippet, "date": date}, when)
        self.add("searxng", page | {"content": snippet, "publishedDate": date}, when)

    def review(self, url, title, claim, rating="False", date=None, when=""):
        review = {"url": url, "title": title, "textualRating": rating}
        review |= {"reviewDate": f"{date}T00:00:00Z"} if date else {}
        self.add("factcheck", {"text": claim, "claimReview": [review]}, when)

    def paper(self, doi, title, abstract="", url=None, retracted=False, preprint=False, when=""):
        """A paper that Europe PMC and Crossref both hold."""
        journal = "Journal of Examples"
        kinds = ["Preprint" if preprint else "Journal Article"]
        indexed = {
            "id": str(len(self._entries["europepmc"]) + 1),
            "source": "PPR" if preprint else "MED",
            "doi": doi,
            "title": f"{title}.",
            "abstractText": abstract,
            "firstPublicationDate": "2021-03-04",
            "pubTypeList": {"pubType": kinds + ["Retracted Publication"] * retracted},
        }
        registered = {
            "DOI": doi,
            "type": "posted-content" if preprint else "journal-article",
            "title": [title],
            "abstract": f"<jats:p>{abstract}</jats:p>",
            "issued": {"date-parts": [[2021, 3, 4]]},
            "resource": {"primary": {"URL": url or f"http://journal.example/{doi}"}},
        }
        if not preprint:
            indexed["journalInfo"] = {"journal": {"title": journal}}
            registered["container-title"] = [journal]
        if retracted:
            registered["updated-by"] = [{"type": "retraction", "DOI": f"{doi}.notice"}]
        self.add("europepmc", indexed, when)
        self.add("crossref", registered, when)

    def article(self, title, wikitext, when=""):
        revision = {"slots": {"main": {"contentmodel": "wikitext", "content": wikitext}}}
        index = len(self._entries["wikipedia"]) + 1
        self.add("wikipedia", {"title": title, "index": index, "revisions": [revision]}, when)

    def add(self, name, entry, when=""):
        """One result, in that provider's own shape."""
        self._entries[name].append((_words(when), entry))

    def sent(self, name):
        return [request for request in self.requests if request.path.startswith(f"/{name}/")]

    def _matching(self, name, query):
        asked = _words(query)
        return [entry for when, entry in self._entries[name] if when <= asked]

    def _answer(self, request):
        name, _, path = request.path[1:].partition("/")
        time.sleep(self.delay)
        reply = self.replies.get(name) or getattr(self, f"_{name}")(request, path)
        return reply or Reply("No such route.", 404)

    def _perplexity(self, request, path):
        if request.headers["Authorization"] != f"Bearer {PERPLEXITY_KEY}":
            return Reply({"error": {"type": "invalid_api_key", "code": 401}}, 401)
        if (request.method, path) != ("POST", "search"):
            return None
        found = self._matching("perplexity", request.json["query"])
        return Reply({"id": "search-1", "results": found[: request.json.get("max_results", 10)]})

    def _searxng(self, request, path):
        if path != "search" or request.query.get("format") != "json":
            return None
        found = self._matching("searxng", request.query["q"])
        return Reply({"query": request.query["q"], "results": found, "unresponsive_engines": []})

    def _factcheck(self, request, path):
        if request.headers["X-Goog-Api-Key"] != FACTCHECK_KEY:
            return Reply({"error": {"code": 400, "status": "INVALID_ARGUMENT"}}, 400)
        if path != "v1alpha1/claims:search":
            return None
        found = self._matching("factcheck", request.query["query"])
        return Reply({"claims": found} if found else {})

    def _europepmc(self, request, path):
        if path != "search" or request.query.get("resultType") != "core":
            return None
        found = self._matching("europepmc", request.query["query"])
        return Reply({"hitCount": len(found), "resultList": {"result": found}})

    def _crossref(self, request, path):
        if path == "works":
            found = self._matching("crossref", request.query["query.bibliographic"])
            return Reply({"status": "ok", "message": {"items": found}})
        for _, record in self._entries["crossref"]:
            if unquote(path).lower() == f"works/{record['DOI']}".lower():
                return Reply({"status": "ok", "message": record})
        return None

    def _worldbank(self, request, path):
        paging = {"page": 1, "pages": 1, "lastupdated": "2026-01-15"}
        if path == "indicator":
            return Reply([paging, [{"id": k, "name": v[0]} for k, v in self.indicators.items()]])
        _, places, _, code = unquote(path).split("/")
        name, countries = self.indicators[code]
        rows = [
            {
                "indicator": {"id": code, "value": name},
                "country": {"id": place, "value": label},
                "date": str(year),
                "value": value,
            }
            for (place, label), values in countries.items()
            if places == "all" or place in places.split(";")
            for year, value in values.items()
        ]
        return Reply([paging, rows] if rows else [{"message": [{"id": "120"}]}])

    def _eurostat(self, request, path):
        if path == "catalogue/toc/txt":
            rows = [("title", "code", "type", "data start", "data end", "values")]
            rows += [
                (f"    {v[0]}", k, "dataset", "2020", "2025", "9") for k, v in self.datasets.items()
            ]
            return Reply("\n".join("\t".join(f'"{cell}"' for cell in row) for row in rows))
        found = self.datasets[path.removeprefix("statistics/1.0/data/")][1]
        return found and Reply(found)

    def _wikipedia(self, request, path):
        if not path.endswith("/w/api.php"):
            return None
        found = self._matching("wikipedia", request.query["gsrsearch"])
        return Reply({"batchcomplete": True} | ({"query": {"pages": found}} if found else {}))
