"""Checks against tables: accuracy on each half of the labelled claims, speed, and a vast file.

python -m bench.tables [accuracy|speed|large]
"""

import json
import resource
import sys
import tempfile
import time
from pathlib import Path

from bench.labelled import is_for_fitting
from claimline.pipeline.moments.claim_check import AskedClaim, check_claim
from claimline.ports.budget import Budget
from claimline.tools.statistics_evaluation import measure_statistics, read_labelled
from claimline.wiring.components import Components

ROOT = Path(__file__).resolve().parents[1]
SET = ROOT.parent / "shared" / "data" / "eval" / "statistics"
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
)


def parts_for(library: Path) -> Components:
    return Components(data_dir=KEPT / "data", offline=True, library=library, engine="local")


def accuracy() -> None:
    parts = parts_for(SET / "library")
    lines = read_labelled((SET / "claims.jsonl").read_text("utf-8"), "claims.jsonl")
    for name, fitting in (("fitting", True), ("unseen", False)):
        half = [line for line in lines if is_for_fitting(line.claim) == fitting]
        _, figures = measure_statistics(
            half, lambda asked: check_claim(asked, parts.verifier, Budget()), parts.library
        )
        print(name, figures.model_dump_json())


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


def speed() -> None:
    """Print the processor time of a claim, and of looking for changes in the folder before it."""
    libraries = {
        "text": (ROOT / "examples" / "library", TEXT_CLAIMS),
        "400 series": (SET / "library", TABLE_CLAIMS),
        "4,000 series": (ten_times(), TABLE_CLAIMS),
    }
    for name, (library, (first, *claims)) in libraries.items():
        parts = parts_for(library)
        check_claim(AskedClaim(claim=first, as_of="2022-01-01"), parts.verifier, Budget())
        start = time.process_time()
        for claim in claims:
            check_claim(AskedClaim(claim=claim, as_of="2022-01-01"), parts.verifier, Budget())
        checked = time.process_time()
        parts.index_library()
        each, folder = (checked - start) / len(claims), time.process_time() - checked
        print(f"{name}: {each:.3f} s a claim, {folder:.3f} s to look at the folder")


def large() -> None:
    for rows in (1_000_000, 250_000 - 1):
        with tempfile.TemporaryDirectory() as name:
            (folder := Path(name)).joinpath("note.md").write_text("# Otters\n\nOtters swim.")
            with (folder / "visitors.csv").open("w") as file:
                file.write("Town,Year,Visitors\n")
                file.writelines(f"Town {n // 100},{1900 + n % 100},{n}\n" for n in range(rows))
            start, parts = time.process_time(), parts_for(folder)
            said = parts.library.skipped if parts.library else ()
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{rows:,} rows: {time.process_time() - start:.1f} s, {peak:.0f} MB.", *said)


if __name__ == "__main__":
    for part in (accuracy, speed, large):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
