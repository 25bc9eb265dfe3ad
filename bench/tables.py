"""Checks against tables: accuracy on two sets of claims, speed, and a vast file."""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from bench.harness import Row, not_run, paired, run
from claimline.pipeline.moments.claim_check import AskedClaim, check_claim
from claimline.ports.budget import Budget
from claimline.tools.statistics_evaluation import measure_statistics, read_labelled
from claimline.wiring.components import Components

ROOT = Path(__file__).resolve().parents[1]
SET = ROOT.parent / "shared" / "data" / "eval" / "statistics"
# Each with the fewest rightly coloured and the most wrongly, as docs/statistics.md has them.
CLAIMS = {
    "public figures' claims": (SET / "claims.jsonl", 29, 1),
    "model-written claims": (Path(__file__).with_name("debate_claims.jsonl"), 32, 1),
}
TARGET = 0.25
KEPT = Path(tempfile.gettempdir()) / "claimline-bench-tables"
TEXT_CLAIMS = (
    "The Alder Dam was completed in 1936.",
    "The Alder Dam is 168 metres tall.",
    "Salmon returned to the River Alder in 2019.",
    "The Marlow Tunnel was opened in 1974.",
)
TABLE_CLAIMS = (
    "Life expectancy in the United States was 78.9 years in 2019.",
    "Germany's greenhouse gas emissions have fallen since 2005.",
    "South Africa has the highest unemployment rate in Africa.",
    "Kenya had a 7% GDP growth rate in 2007.",
    "Turkish unemployment clocked in at 14% in 2019.",
    "Teenage unemployment in Greece was 50% in 2019.",
)
ROUNDS = 5


def parts_for(library: Path) -> Components:
    return Components(data_dir=KEPT / "data", offline=True, library=library, engine="local")


def tables() -> Iterator[Row]:
    if SET.is_dir():
        yield from accuracy()
        yield from speed()
    else:
        yield not_run("Statistics", "../shared/data is not here")
    yield from large()


def accuracy() -> Iterator[Row]:
    parts = parts_for(SET / "library")
    for name, (file, fewest, most) in CLAIMS.items():
        _, found = measure_statistics(
            read_labelled(file.read_text("utf-8"), file.name),
            lambda asked: check_claim(asked, parts.verifier, Budget()),
            parts.library,
        )
        right, others, shown = found.right, found.others_coloured, found.shown
        wrong = found.outcomes.get("wrong", 0)
        reaches = right.count >= max(TARGET * right.total, fewest)
        measured = f"{right.count} of {right.total}"
        yield Row(f"{name}, rightly coloured", measured, "", "25%", reaches, right.count >= fewest)
        measured = f"{wrong}, and {others.count} of {others.total} that no series decides"
        yield Row(f"{name}, wrongly", measured, "", f"≤ {most}", wrong + others.count <= most)
        measured, holds = f"{shown.count} of {shown.total}", shown.count >= 0.6 * shown.total
        yield Row(f"{name}, series shown", measured, "", "60%", holds)


def ten_times() -> Path:
    """Return the 400 series with nine short ones beside each, whose names share its words."""
    folder = KEPT / "library"
    if folder.exists():
        return folder
    folder.mkdir(parents=True)
    package = json.loads((SET / "library" / "datapackage.json").read_text("utf-8"))
    for resource_ in list(package["resources"]):
        text = (SET / "library" / resource_["path"]).read_text("utf-8")
        (folder / resource_["path"]).write_text(text, "utf-8")
        lines = text.splitlines()
        short = [",".join(line.split(",")[:6]) for line in (lines[0], *lines[1:][-2:])]
        for n in range(9):
            name = f"{n}-{resource_['path']}"
            (folder / name).write_text("\n".join(short), "utf-8")
            source = {"path": f"{resource_['sources'][0]['path']}-{n}"}
            title = f"{resource_['title']}, by cohort of birth"
            package["resources"].append(
                resource_ | {"path": name, "title": title, "sources": [source]}
            )
    (folder / "datapackage.json").write_text(json.dumps(package), "utf-8")
    (folder / "publishers.toml").write_bytes((SET / "library" / "publishers.toml").read_bytes())
    return folder


def speed() -> Iterator[Row]:
    libraries = (
        (parts_for(ten_times()), TABLE_CLAIMS),
        (parts_for(SET / "library"), TABLE_CLAIMS),
        (parts_for(ROOT / "examples" / "library"), TEXT_CLAIMS),
    )
    # The first round indexes and loads.
    rounds = [[_seconds(*each) for each in libraries] for _ in range(ROUNDS + 1)][1:]
    yield paired("A claim on 400 series, against text", [r[1:] for r in rounds], "s", most=2)
    yield paired("A claim on 4,000 series, against 400", [r[:2] for r in rounds], "s", most=2)
    by_words = [[_seconds(p, claims[:4]) for p, claims in libraries[:2]] for _ in range(ROUNDS)]
    yield paired("The same, of claims that need no judge", by_words, "s", most=2)


def _seconds(parts: Components, claims: tuple[str, ...]) -> float:
    """Return the processor time of a claim, with the look for changed files before each."""
    start = time.process_time()
    for claim in claims:
        parts.index_library()
        check_claim(AskedClaim(claim=claim, as_of="2022-01-01"), parts.verifier, Budget())
    return (time.process_time() - start) / len(claims)


def large() -> Iterator[Row]:
    for rows in (1_000_000, 250_000 - 1):
        with tempfile.TemporaryDirectory() as name:
            (folder := Path(name) / "library").mkdir()
            (folder / "note.md").write_text("# Otters\n\nOtters swim.")
            with (folder / "visitors.csv").open("w") as file:
                file.write("Town,Year,Visitors\n")
                file.writelines(f"Town {n // 100},{1900 + n % 100},{n}\n" for n in range(rows))
            parts = Components(data_dir=Path(name) / "data", offline=True, library=folder)
            start = time.process_time()
            outcome = "refused" if parts.library and parts.library.skipped else "indexed"
            yield Row(
                f"A table of {rows:,} rows", f"{outcome} in {time.process_time() - start:.1f} s"
            )


if __name__ == "__main__":
    sys.exit(run({part.__name__: part for part in (accuracy, speed, large)}, sys.argv[1:]))
