"""Several checks, for reading in a terminal."""

from claimline.cli.console import print_line
from claimline.method.report.batch import Batch
from claimline.method.text import clock, counted
from claimline.render import words


def show_batch(batch: Batch) -> None:
    for report in batch.reports:
        print_line(words.title(report), "bold")
        print_line(f"  {words.figures(report)}")
        for warning in words.warnings(report):
            print_line(f"  {warning}", "bold")
        for totals in report.speakers:
            print_line(f"  {words.pair(totals.name, words.speaker_figures(totals))}", "dim")
    print_line(f"\nClaims that recur: {len(batch.recurring)}", "bold")
    for claim in batch.recurring:
        print_line(f"{claim.claim} ({counted(claim.videos, 'video')})")
        for each in claim.appearances:
            where = filter(None, [each.title or each.video_id, clock(each.start), each.speaker])
            print_line(f"  {words.MARKS[each.colour]} {', '.join(where)}", "dim")
    if batch.failed:
        print_line(f"\nNot checked, or not finished: {len(batch.failed)}", "bold")
    for failure in batch.failed:
        print_line(f"{failure.input}: {failure.reason}")
