"""The keyless check beside the plain chain, on the claims that chose no weight.

A figure fails the run when it falls below the one that docs/accuracy.md states.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench import labelled
from bench.chain import SURE_IN_A_SCRIPT, Chain
from bench.harness import Row, not_run, scratch
from bench.labelled import ABSTRACTS, CITED, CLIMATE, EVAL, FRENCH, STANCES, WEB, Bench
from claimline.engines.local.models.nli import EntailmentModel
from claimline.evidence.ranking import Text
from claimline.method.claims.same_claim import claim_key
from claimline.ports.budget import Budget
from claimline.tools.evaluation import Line, figures_for, predict_claim
from claimline.tools.talk_evaluation import TalkFigures
from tests.support.public_data import ROOT

Answers = Sequence[tuple[str | None, str]]
"""For each row, its true stance and the one that was taken."""

_SIDES = ("supports", "contradicts")
_STANCE_OF_COLOUR = {"green": "supports", "orange": "contradicts", "grey": "neutral"}
_SCRIPTS = {
    "Script": labelled.SCRIPT,
    "Second script": labelled.SECOND_SCRIPT,
    "Third script": labelled.THIRD_SCRIPT,
}
# The least precision and recall for each side.
_GOALS = {
    **dict.fromkeys(_SCRIPTS, ((0.95, 37 / 44), (0.9, 17 / 26))),
    "Trivia": ((0.92, 0.60), (0.92, 0.50)),
    "Abstracts": ((0.92, 0.48), (0.92, 0.48)),
    "Cited pages": ((0.65, 0.22),),
    "Web text, pooled": ((0.85, 0), (0.75, 0)),
    "French": ((0.85, 0), (0.85, 0)),
    "News": ((0.75, 0), (0, 0)),
}
_NEWS_GOAL = 0.88, 0.28
_SHOWN_GOALS = {**dict.fromkeys(_SCRIPTS, 65 / 70), "Trivia": 0.75}
_KEPT_WITHOUT_PUNCTUATION, _PICKING_GOAL = 0.75, 0.68
# Processors round differently, and so a row or two can change sides.
_MAY_FALL = 0.03
_PAGES_FOR_THE_CHAIN = 4
_WITHOUT_PUNCTUATION = 60


def accuracy() -> Iterator[Row]:
    if not EVAL.is_dir():
        yield not_run("Accuracy", "../shared/data is not here")
        return
    with scratch() as folder, labelled.remembering_models():
        bench = Bench(folder)
        for name, script in _SCRIPTS.items():
            yield from _script(bench, name, script)
        yield from _trivia(bench)
        yield from _news(bench)
        yield from _stances(bench, "Abstracts", ABSTRACTS)
        yield from _stances(bench, "Cited pages", CITED)
        yield from _stances(bench, "Web text, pooled", WEB, CLIMATE)
        yield from _stances(bench, "French", FRENCH)
        yield _picking(bench)


def _chain(bench: Bench, *, english: bool = True) -> Chain:
    parts = bench.trivia_parts
    model = EntailmentModel(parts.general.model_dir, "english" if english else "multilingual")
    return Chain(parts.ranker, model, english)


def _script(bench: Bench, name: str, script: Path) -> Iterator[Row]:
    parts, chain = bench.script_parts(script), _chain(bench)
    figures = bench.script(script, parts)
    asked = (request for request, _ in parts.engine.judged.values())
    pages = sorted({Text(each.title, each.text) for request in asked for each in request.exhibits})
    lines, plain = (script / "script.md").read_text(encoding="utf-8"), []
    for claim in (each for each in figures.claims if each.label != "none"):
        heading = re.findall(r"^#+ (.*)", lines[: lines.index(claim.claim)], re.MULTILINE)[-1]
        page = chain.page_for(heading, claim.claim, pages)
        plain.append((STANCES.get(claim.label), chain.stance(claim.claim, page, SURE_IN_A_SCRIPT)))
    spoken = bench.spoken_script(script) if script == labelled.SCRIPT else None
    yield from _talk(name, figures, plain, spoken)
    others = figures.mistaken_for_claims
    what, counted = f"{name}: other lines taken for claims", f"{others.count} of {others.total}"
    yield Row(what, counted, "", "≤ a fifth", 5 * others.count <= others.total)


def _trivia(bench: Bench) -> Iterator[Row]:
    claims, chain = labelled.trivia_claims(fitting=False), _chain(bench)
    library = labelled.rows(EVAL / "trivia" / "library" / "pages.jsonl")
    pages = {page["title"]: Text(page["title"], page["text"]) for page in library}
    # The chain is given the right page.
    plain = [(STANCES[c["label"]], chain.stance(c["claim"], pages[c["page"]])) for c in claims]
    spoken = bench.trivia(claims[:_WITHOUT_PUNCTUATION], labelled.unpunctuated)
    yield from _talk("Trivia", bench.trivia(claims), plain, spoken)


def _talk(
    name: str, figures: TalkFigures, plain: Answers, spoken: TalkFigures | None
) -> Iterator[Row]:
    ours = [(STANCES.get(c.label), _STANCE_OF_COLOUR[c.colour]) for c in figures.claims]
    yield from _sides(name, ours, plain)
    yield _row(f"{name}: deciding sentence shown", [_share(figures.shown)], (_SHOWN_GOALS[name],))
    if spoken:
        said = {claim.claim for claim in spoken.claims}
        right = sum(c.outcome == "right" and c.claim in said for c in figures.claims)
        kept = spoken.outcomes.get("right", 0), right
        yield _row(f"{name}: kept without punctuation", [kept], (_KEPT_WITHOUT_PUNCTUATION,))
    yield Row(f"{name}: outcomes", ", ".join(f"{k} {n}" for k, n in figures.outcomes.items()))


def _news(bench: Bench) -> Iterator[Row]:
    ours, plain, chain = [], [], _chain(bench)
    for row in labelled.news_claims(fitting=False):
        claim, truth = row["claim"], STANCES.get(row["label"])
        ours.append((truth, _STANCE_OF_COLOUR[bench.colour(claim)]))
        request, _ = bench.news_parts.engine.judged.get(claim_key(claim, ""), (None, None))
        pages = request.exhibits[:_PAGES_FOR_THE_CHAIN] if request else ()
        taken = {chain.stance(claim, Text(page.title, page.text)) for page in pages} - {"neutral"}
        plain.append((truth, taken.pop() if len(taken) == 1 else "neutral"))

    def either(answers: Answers) -> list[tuple[int, int]]:
        right = sum(truth == taken for truth, taken in answers)
        coloured = sum(taken != "neutral" for _, taken in answers)
        return [(right, coloured), (right, sum(bool(truth) for truth, _ in answers))]

    yield from _sides("News", ours, plain)
    yield _row("News: either", either(ours), _NEWS_GOAL, either(plain))


def _stances(bench: Bench, name: str, *sets: str) -> Iterator[Row]:
    chain = _chain(bench, english=FRENCH not in sets)
    pairs = [pair for each in sets for pair in labelled.sample(each, fitting=False)]
    if FRENCH in sets:
        # Only a clash of figures contradicts in French, and the set has hardly any of its own.
        every = labelled.pairs(FRENCH, fitting=False)
        pairs += filter(None, map(labelled.with_another_figure, every))
    ours = [(pair.label, bench.stance(pair)) for pair in pairs]
    plain = [(pair.label, chain.stance(pair.claim, Text("", pair.evidence))) for pair in pairs]
    yield from _sides(name, ours, plain)


def _picking(bench: Bench) -> Row:
    rows = labelled.rows(EVAL / "claims-claimbuster.jsonl")
    rows = [row for row in rows if not labelled.is_for_fitting(row["text"])]
    engine = bench.trivia_parts.engine
    picked = [(r["label"], predict_claim(engine, Line((r["text"],), None), Budget())) for r in rows]
    found = figures_for("checkable", picked)
    both = 2 * found.precision.count, found.precision.total + found.recall.total
    return _row("ClaimBuster: F1", [both], (_PICKING_GOAL,))


def _sides(name: str, ours: Answers, plain: Answers) -> Iterator[Row]:
    def shares(side: str, answers: Answers) -> list[tuple[int, int]]:
        found = figures_for(side, answers)
        return [_share(found.precision), _share(found.recall)]

    for side, goal in zip(_SIDES, _GOALS[name], strict=False):
        yield _row(f"{name}: {side}", shares(side, ours), goal, shares(side, plain))


def _share(proportion) -> tuple[int, int]:
    return proportion.count, proportion.total


def _row(
    what: str,
    ours: Sequence[tuple[int, int]],
    goals: Sequence[float],
    plain: Sequence[tuple[int, int]] = (),
) -> Row:
    # No stance at all is no wrong stance.
    values = [count / total if total else 1 for count, total in ours]
    stands = all(v >= stated - _MAY_FALL for v, stated in zip(values, _stated(what), strict=True))
    reaches = all(value >= goal - 1e-9 for value, goal in zip(values, goals, strict=True))
    goal = ", ".join(f"≥ {each:.2f}" if each else "any" for each in goals)
    return Row(what, _written(ours), _written(plain), goal, reaches and stands, stands)


def _stated(what: str) -> list[float]:
    """Return the shares that the manual gives for this row."""
    manual = (ROOT / "docs" / "accuracy.md").read_text(encoding="utf-8")
    cell = re.search(rf"^\| {re.escape(what)} \|([^|]*)\|", manual, re.MULTILINE)
    assert cell, f"docs/accuracy.md has no row for {what}"
    counts = re.findall(r"\((\d+)/(\d+)\)", cell[1])
    return [int(count) / int(total) if int(total) else 1 for count, total in counts]


def _written(shares: Sequence[tuple[int, int]]) -> str:
    return ", ".join(f"{count / max(total, 1):.2f} ({count}/{total})" for count, total in shares)
