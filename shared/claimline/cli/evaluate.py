"""`claimline eval`: how often an engine is right, on labelled lines."""

import json
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated, Literal

import typer

from claimline.cli.console import (
    AsJson,
    DataDir,
    EngineName,
    Library,
    Offline,
    TrustLibrary,
    out,
    print_json,
)
from claimline.cli.outputs import outputs
from claimline.cli.printing.progress import index_library, progress
from claimline.errors import BadInput
from claimline.method.constants import MB, VERIFY_PASS_SECONDS
from claimline.method.report.card import Card
from claimline.method.report.report import Report
from claimline.method.text import counted
from claimline.pipeline.check import check_input, outline_of, time_limit
from claimline.pipeline.first_pass.loading import opened
from claimline.pipeline.moments.claim_check import AskedClaim, check_claim
from claimline.ports.budget import Budget, Meter
from claimline.system.files import read_text
from claimline.tools import evaluation
from claimline.tools.debate_evaluation import DebateFigures, measure_debates, read_said
from claimline.tools.evaluation import Figures, LabelFigures, Line, Proportion, Task
from claimline.tools.statistics_evaluation import (
    StatisticsFigures,
    measure_statistics,
    read_labelled,
)
from claimline.tools.talk_evaluation import (
    COLOURS,
    RecordingEngine,
    TalkFigures,
    measure_talk,
    read_labels,
)
from claimline.wiring.components import Components

_MAX_FILE_BYTES = 200 * MB
_TRUTH = {colour: label for label, colour in COLOURS.items()}


def evaluate(
    task: Annotated[
        Literal[Task, "talk", "debates", "statistics"],
        typer.Argument(
            metavar="stance|claims|verdicts|talk|debates|statistics", help="What to measure."
        ),
    ],
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="One JSON object on each line, or the talk.", readable=False
        ),
    ],
    predictions: Annotated[
        Path | None,
        typer.Option("--predictions", metavar="OUT", help='Write one {"label"} for each line.'),
    ] = None,
    library: Library = None,
    engine: EngineName = None,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
    labels: Annotated[
        Path | None,
        typer.Option(
            "--labels", metavar="FILE", help="A talk's labels. Default: claims.jsonl beside it."
        ),
    ] = None,
    trust_library: TrustLibrary = False,
) -> None:
    """Measure an engine on labelled lines, or a whole check on a labelled talk."""
    labels = labels or file.with_name("claims.jsonl")
    read = [file, labels] if task == "talk" else [file]
    saved = outputs(filter(None, [predictions]), inputs=read, library=library, data_dir=data_dir)
    components = Components(
        data_dir=data_dir,
        offline=offline,
        library=library,
        engine=engine,
        trust_library=trust_library,
    )
    if task == "debates":
        if predictions is not None:
            raise BadInput("`eval debates` writes no predictions.")
        (print_json if as_json else _show_debates)(_on_debates(file, components))
        return
    figures: Figures | TalkFigures | StatisticsFigures
    if task == "statistics":
        predicted, figures = _on_statistics(file, components)
    elif task == "talk":
        figures = _on_a_talk(file, labels, components)
        predicted = [_TRUTH.get(claim.colour, "unknown") for claim in figures.claims]
    else:
        predicted, figures = _on_lines(task, file, components)
    for output in saved:
        output.write(f"{json.dumps({'label': each})}\n".encode() for each in predicted)
    if as_json:
        print_json(figures)
    elif isinstance(figures, StatisticsFigures):
        _show_statistics(figures)
    elif isinstance(figures, TalkFigures):
        _show_talk(figures)
    else:
        _show(figures)


def _on_a_talk(talk: Path, labels: Path, components: Components) -> TalkFigures:
    labelled = read_labels(read_text(labels, _MAX_FILE_BYTES), labels)
    components.use_engine(engine := RecordingEngine(components.engine))
    with progress() as show, opened(talk, components, show) as source:
        # Work that was done before an interruption would be missing from the engine's record.
        report = check_input(source, None, again=True, resume=False)
        return measure_talk(report, labelled, engine)


def _on_debates(file: Path, components: Components) -> DebateFigures:
    said = read_said(read_text(file, _MAX_FILE_BYTES), file)
    with progress() as show:

        def outline(path: Path) -> Report:
            with opened(path, components, show) as source:
                return outline_of(source)

        return measure_debates(said, file.parent, outline)


def _on_statistics(file: Path, components: Components) -> tuple[list[str], StatisticsFigures]:
    lines = read_labelled(read_text(file, _MAX_FILE_BYTES), str(file))
    if not components.providers:
        raise BadInput("There is nothing to search: give --library DIR, or drop --offline.")
    seconds = time_limit(components.engine, VERIFY_PASS_SECONDS)
    meter, done = Meter(components.general.cost_cap_usd), count()
    with progress() as show:
        verifier = components.ready_verifier(show)

        def check(asked: AskedClaim) -> Card:
            show(f"Checking {counted(len(lines), 'claim')}", next(done), len(lines))
            return check_claim(asked, verifier, Budget(seconds, meter))

        return measure_statistics(lines, check, components.library)


def _on_lines(task: Task, file: Path, components: Components) -> tuple[list[str], Figures]:
    lines = evaluation.read_lines(task, read_text(file, _MAX_FILE_BYTES), str(file))
    seconds = time_limit(components.engine, VERIFY_PASS_SECONDS)
    meter, done = Meter(components.general.cost_cap_usd), count()
    with progress() as show:
        if task == "verdicts":
            index_library(components, show)
        predictor = _predictor(task, components)

        def predict(line: Line) -> str | None:
            show(f"Predicting {counted(len(lines), 'line')}", next(done), len(lines))
            return predictor(line, Budget(seconds, meter))

        return evaluation.evaluate_lines(task, components.engine, lines, predict)


def _predictor(task: Task, components: Components) -> Callable[[Line, Budget], str | None]:
    if task == "stance":
        return partial(evaluation.predict_stance, components.engine, ranker=components.ranker)
    if task == "claims":
        return partial(evaluation.predict_claim, components.engine)
    if not components.providers:
        raise BadInput("There is nothing to search: give --library DIR, or drop --offline.")
    return partial(evaluation.predict_verdict, components.verifier)


def _show(figures: Figures) -> None:
    out.out(f"Engine: {figures.engine} ({figures.model})")
    out.out(f"{counted(figures.lines, 'line')} predicted, {figures.scored} scored.")
    if figures.unanswered:
        unanswered = counted(figures.unanswered, "line")
        out.out(f"The engine gave no answer on {unanswered}, counted as taking no side.")
    if not figures.scored:
        return
    _show_labels(figures.labels)
    out.out(f"\nAccuracy: {_written(figures.accuracy)}")


def _show_talk(figures: TalkFigures) -> None:
    out.out(f"Engine: {figures.engine} ({figures.model})")
    out.out(f"The talk speaks {counted(len(figures.claims), 'labelled claim')}.")
    _show_labels(figures.labels)
    out.out(f"\nDeciding sentence shown: {_written(figures.shown)}")
    if figures.mistaken_for_claims.total:
        out.out(f"Other lines taken for claims: {_written(figures.mistaken_for_claims)}")
    out.out(f"Offered an earlier check: {_written(figures.offered)}\n")
    for outcome, claims in figures.outcomes.items():
        out.out(f"{claims:6}  {outcome.replace('_', ' ').replace(':', ': ')}")


def _show_debates(figures: DebateFigures) -> None:
    out.out(f"Measured on {counted(figures.transcripts, 'transcript')}.")
    out.out(f"Speaker right: {_written(figures.speaker)}")
    out.out(f"Right earlier check offered: {_written(figures.recall)}")
    out.out(f"The same, of those with an offer: {_written(figures.precision)}")


def _show_statistics(figures: StatisticsFigures) -> None:
    out.out(f"Measured on {counted(figures.lines, 'claim')}.")
    out.out(f"True and false claims rightly coloured: {_written(figures.right)}")
    out.out(f"Precision: {_written(figures.precision)}")
    out.out(f"Deciding series shown: {_written(figures.shown)}")
    out.out(f"Unknown and misleading claims coloured: {_written(figures.others_coloured)}\n")
    for outcome, claims in figures.outcomes.items():
        out.out(f"{claims:6}  {outcome.replace('_', ' ')}")


def _show_labels(labels: dict[str, LabelFigures]) -> None:
    out.out(f"\n{'':12}{'precision [95% interval]':32}{'recall [95% interval]':32}F1")
    for label, each in labels.items():
        f1 = "-" if each.f1 is None else f"{each.f1:.2f}"
        out.out(f"{label:12}{_written(each.precision):32}{_written(each.recall):32}{f1}")


def _written(proportion: Proportion) -> str:
    counts = f"{proportion.count}/{proportion.total}"
    if proportion.interval is None:
        return f"- {counts}"
    low, high = proportion.interval
    return f"{proportion.value:.2f} [{low:.2f}, {high:.2f}] {counts}"
