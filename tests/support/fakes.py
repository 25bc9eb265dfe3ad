"""In-memory ports, for testing the use cases without a vendor."""

from claimline.method.report.report import EngineInfo, Usage
from claimline.ports.evidence import Candidate, Document, NotASource
from tests.support.samples.records import NOW


class ScriptedEngine:
    """`cut`, `claims_at` and `judge` are functions of the window or case."""

    def __init__(self, window_seconds=3600, watches=True, **answers):
        self.info = EngineInfo(name="scripted", model="scripted", watches=watches)
        self.window_seconds = window_seconds
        self.answers = answers
        self.asked = []

    def _answer(self, name, question, budget):
        budget.timeout()
        self.asked.append(question)
        budget.spend(Usage(model_calls=1))
        return self.answers[name](question)

    def cut(self, window, budget):
        return self._answer("cut", window, budget)

    def claims_at(self, window, budget):
        return self._answer("claims_at", window, budget)

    def require_language(self, claim):
        pass

    def judge(self, case, budget):
        return tuple(self._answer("judge", case, budget))


class FixedProvider:
    """Always nominates these addresses or candidates, or raises this error."""

    def __init__(self, *results, scope="web", name=None, error=None):
        self.name, self.scope, self.error = name or scope, scope, error
        self.results = [Candidate(url=each) if isinstance(each, str) else each for each in results]

    def search(self, query, budget):
        if self.error:
            raise self.error
        return self.results


class Pages(dict):
    """A reader over documents, or errors to raise, by address."""

    def __init__(self):
        self.reads = []

    def add(self, url, text, title="A fictional page", **fields):
        fields = {"url": url, "title": title, "text": text, "retrieved_at": NOW} | fields
        self[url] = Document(**fields)
        return url

    def read(self, url, budget):
        self.reads.append(url)
        found = self.get(url, NotASource("not_found", "No such page."))
        if isinstance(found, Exception):
            raise found
        return found


class MemoryBlobs(dict):
    def write(self, key, chunks):
        self[key] = b"".join(chunks)

    def read(self, key):
        return iter([self[key]]) if key in self else None

    def exists(self, key):
        return key in self


def raising(error):
    def answer(*_):
        raise error

    return answer
