"""The inputs of one size, as files and as text. Each feature has claims that no other checks."""

from pathlib import Path

from tests.support.samples.screen import Caption, picture
from tests.support.service import SECONDS_PER_CLAIM, captions, claim

CLAIMS_A_FILE = 3
CLAIMS_FOR_ONE_SHOWN = 15
_COUNTRIES = ("France", "Germany", "Italy", "Japan", "Spain")


def pages_for(claims: int) -> int:
    """Return how many pages the stand-in web needs for inputs of this size."""
    return 3 * claims + 2 + claims // CLAIMS_FOR_ONE_SHOWN


class Material:
    def __init__(self, folder: Path, claims: int) -> None:
        self.folder, self.claims = folder, claims
        self.data = folder / "data"
        self.new_claim, self.warming_claim = claim(3 * claims), claim(3 * claims + 1)
        self.at = claims * SECONDS_PER_CLAIM // 2
        self.talk = self._write("talk.vtt", captions(claims))
        self.unchecked_talk = self._write("other.vtt", f"{captions(claims)}\nNOTE Another.\n")
        drafted = range(claims, 2 * claims)
        self.draft = self._write("one.md", *map(claim, drafted))
        self.revised = self._write("two.md", *(claim(n, 7 if n % 10 == 0 else 0) for n in drafted))
        self.batch = [
            self._write(f"batch/{first}.md", *map(claim, range(first, first + CLAIMS_A_FILE)))
            for first in range(2 * claims, 3 * claims, CLAIMS_A_FILE)
        ]
        self.sources = [{"title": f"Survey {n}", "text": claim(n)} for n in drafted]
        self.tables, self.statistics = self._table_and_its_claims()
        self.shown = claims // CLAIMS_FOR_ONE_SHOWN
        self.screenshot = folder / "screenshot.png"
        lines = [claim(3 * claims + 2 + n) for n in range(self.shown)]
        spread = [Caption(line, y=0.06 + 0.095 * n, size=24) for n, line in enumerate(lines)]
        picture(spread).save(self.screenshot)

    def _table_and_its_claims(self) -> tuple[Path, Path]:
        """Write a library of one table, of fictional figures, and a claim about each cell."""
        years = range(2024 - self.claims // len(_COUNTRIES), 2024)
        rates = {y: [f"{3 + (y + n) % 9}.{n + 1}" for n in range(len(_COUNTRIES))] for y in years}
        rows = (("Year", *_COUNTRIES), *((str(year), *rates[year]) for year in years))
        text = "\n".join(("Unemployment rate (%)", *map(",".join, rows)))
        said = (
            f"Unemployment in {country} was {rate}% in {year}."
            for year in years
            for country, rate in zip(_COUNTRIES, rates[year], strict=True)
        )
        return self._write("tables/work.csv", text).parent, self._write("work.md", *said)

    def _write(self, name: str, *paragraphs: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(paragraphs) + "\n")
        return path

    def expect_colours(self, colours: list[str | None], claims: int = 0) -> None:
        """Fail unless every claim got a colour: a check that gave up early is no measure."""
        coloured = sum(colour in ("green", "orange") for colour in colours)
        assert coloured == (claims or self.claims), f"{coloured} claims were coloured"

    def expect_report(self, report: dict, claims: int = 0) -> None:
        self.expect_colours([passage["colour"] for passage in report["passages"]], claims)
