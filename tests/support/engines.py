"""What the tests of the language-model engines ask about, and how they look for a leaked key."""

from claimline.method.report.report import Video
from claimline.method.report.transcript import Segment, Transcript
from claimline.ports.engine import JudgeRequest, Media, NumberedDocument, Window

CLAIM = "The Arden dam is 90 metres tall."
LINK = "https://www.youtube.com/watch?v=Qw3_rT-9xYz"
VIDEO = Video(id="Qw3_rT-9xYz", title="Dams", duration=300, published="2025-03-01")
TRANSCRIPT = Transcript(
    segments=(
        Segment(start=0, end=20, text="Welcome back."),
        Segment(start=242, end=250, text=CLAIM),
    )
)
READ = Window(video=VIDEO, end=300, transcript=TRANSCRIPT)
WATCH = Window(video=VIDEO, end=300, media=Media(url=LINK))
CASE = JudgeRequest(
    claim=CLAIM,
    video=VIDEO,
    exhibits=(
        NumberedDocument(number=1, publisher="Water Office", title="Our dams", excerpts=(CLAIM,)),
        NumberedDocument(
            number=2, publisher="Valley Post", title="Otters", excerpts=("Otters are back.",)
        ),
    ),
)


def chain_of(error):
    """An error and all that hangs on it, suppressed or not, as text."""
    if error is None:
        return ""
    return f"{error!r} {vars(error)} {chain_of(error.__cause__)} {chain_of(error.__context__)}"
