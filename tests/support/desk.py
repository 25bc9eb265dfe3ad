"""An editor's working folder: drafts, a library and the command, with a stand-in for the model."""

import pytest

DAM = "The Orla dam is 168 metres tall."
TALLER = "The Orla dam is 200 metres tall."
BRIDGE = "Wexford bridge opened to traffic in 1961."
MILL = "Hanley mill employs 340 weavers today."
FERRY = "A ferry crosses Lake Imber 12 times daily."


class Desk:
    def __init__(self, folder, world, claimline):
        self.folder, self.world, self.run = folder, world, claimline
        self.library, self.data = folder / "library", folder / "data"
        self.write("library/bees.md", "# Bees\n\nBees visit meadows.")

    def write(self, name, *paragraphs):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(paragraphs) + "\n")
        return path

    def check(self, *arguments, trust=True):
        trusting = ["--trust-library"] if trust else []
        return self.run("check", *arguments, "--library", self.library, *trusting)

    def saved(self, name, *arguments, **more):
        """Check, and return the file that the report was saved in."""
        ran = self.check(*arguments, "--json", **more)
        assert ran.code == 0, ran.err
        return self.write(name, ran.out)

    def colours(self, *arguments, **more):
        passages = self.check(*arguments, "--json", **more).json["passages"]
        return [passage["colour"] for passage in passages if passage["claim"]]

    @property
    def judged(self):
        return len(self.world.gemini.calls("judge"))


@pytest.fixture
def without_embedders(monkeypatch):
    from claimline.wiring import engines

    for embedder in ("embedder", "multilingual_embedder"):
        monkeypatch.setattr(engines, embedder, lambda _: None)


@pytest.fixture
def desk(tmp_path, monkeypatch, claimline, without_embedders):
    from tests.support.service import World
    from tests.support.vendors.providers import NoLimit

    monkeypatch.setattr("claimline.backends.limiter.StoreRateLimiter", lambda _: NoLimit())
    with World(tmp_path / "world") as world:
        for name, value in world.env.items():
            monkeypatch.setenv(name, value)
        yield Desk(tmp_path, world, claimline)
