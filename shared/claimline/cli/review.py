"""`claimline review`: close a report's open claims, one key each."""

import sys
from contextlib import redirect_stdout
from dataclasses import dataclass, field

import typer

from claimline.cli.console import (
    AsJson,
    DataDir,
    Library,
    Offline,
    ReportFile,
    TrustLibrary,
    as_json_text,
    out,
    print_json,
    print_line,
    say,
)
from claimline.cli.outputs import Output, output_for
from claimline.cli.printing.progress import claimline_for
from claimline.cli.printing.timeline import show_claim
from claimline.cli.reports import load_report
from claimline.cli.rule import Out
from claimline.errors import BadInput
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.scoring.tally import tally
from claimline.python_api import Claimline
from claimline.render import words

_STANCES = {"f": "supports", "a": "contradicts"}
_QUIT = "q"


def review(
    file: ReportFile,
    out: Out = None,
    library: Library = None,
    trust_library: TrustLibrary = False,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Walk through the open claims, to accept a sentence or sign each off. Saves as it goes."""
    report = load_report(file)
    saved = output_for(report, out or file, library=library, data_dir=data_dir)
    session = claimline_for(library, trust_library, None, offline, data_dir)
    with session as checker, redirect_stdout(sys.stderr if as_json else sys.stdout):
        walk = _Walk(checker, checker.with_rulings(report), saved)
        walk.run()
    if as_json:
        print_json(walk.report)


@dataclass
class _Walk:
    checker: Claimline
    report: Report
    file: Output
    at: int = 0
    made: list[tuple[int, str]] = field(default_factory=list)
    """The rulings of this sitting that stand, each with the place in the walk where it was made."""

    def run(self) -> None:
        ids = [passage.id for passage in tally(self.report.passages).open]
        self._save(self.report)
        # One step past the last claim, so that its ruling can be undone too.
        while self.at < len(ids) or (self.made and self.at == len(ids)):
            passage = None
            if self.at < len(ids):
                passage = next(each for each in self.report.passages if each.id == ids[self.at])
                print_line(f"\n{self.at + 1} of {len(ids)}", "bold")
                show_claim(passage, "", self.report.video.language)
            if not self._ask(passage):
                break
        out.print()
        for line in words.totals(self.report):
            print_line(line, "bold")
        say(f"Saved in {self.file.path}.")

    def _ask(self, passage: Passage | None) -> bool:
        """Show the keys for one claim, and act on presses until one moves to another claim.

        Return False to stop.
        """
        chosen = 1
        while True:
            keys = _keys_for(passage, chosen)
            keys |= {"b": "back"} if self.at else {}
            keys |= {"u": "undo"} if self.made else {}
            keys[_QUIT] = "quit"
            print_line("  ".join(f"[{key}] {does}" for key, does in keys.items()), "bold")
            while (key := _key()) not in keys:
                pass
            if key == _QUIT:
                return False
            if key.isdigit():
                chosen = int(key)
                continue
            try:
                self._do(key, passage, chosen)
            except BadInput as error:
                say(str(error))
            else:
                return True

    def _do(self, key: str, passage: Passage | None, chosen: int) -> None:
        if key == "u":
            at, ruling = self.made[-1]
            self._save(self.checker.undo(self.report, ruling, reason="Undone in the same review."))
            self.made.pop()
            self.at = at
        elif passage and key in _STANCES:
            self._rule(passage, "accept", None, nearest=chosen, stance=_STANCES[key])
        elif passage and key == "s":
            print_line("How did you check it? The note is shown with the report.")
            if not (note := sys.stdin.readline().strip()):
                raise BadInput("A sign-off needs a note. Nothing was changed.")
            self._rule(passage, "sign_off", note)
        else:
            self.at += -1 if key == "b" else 1

    def _rule(self, passage: Passage, action: str, reason: str | None, **fields: str | int) -> None:
        self._save(self.checker.rule(self.report, passage, action, reason=reason, **fields))
        self.made.append((self.at, self.report.rulings[-1].id))
        self.at += 1
        now = next(each for each in self.report.passages if each.id == passage.id)
        print_line(f"{words.MARKS[now.colour]} {words.phrase(now)}")
        if now.is_open:
            say(f"It is still open. {now.explanation}")

    def _save(self, report: Report) -> None:
        self.file.write([as_json_text(report).encode()])
        self.report = report


def _keys_for(passage: Passage | None, chosen: int) -> dict[str, str]:
    if passage is None:
        return {}
    keys = {}
    if passage.nearest:
        keys = {"f": f"{chosen} is for it", "a": f"{chosen} is against it"}
        others = (n for n in range(1, len(passage.nearest) + 1) if n != chosen)
        keys |= {str(n): f"take {n}" for n in others}
    return keys | ({"s": "sign off"} if passage.is_open else {}) | {"n": "next"}


def _key() -> str:
    """Return the next key pressed, or the next character of piped input.

    The end of input counts as quit.
    """
    try:
        return (typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower() or _QUIT
    except EOFError:
        return _QUIT
