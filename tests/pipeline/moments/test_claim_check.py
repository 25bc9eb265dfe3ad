import pytest

from claimline.errors import BadInput
from claimline.language.sentences import sentences
from claimline.method.report.passage import Statement
from claimline.method.report.transcript import Segment, Transcript
from claimline.pipeline.first_pass.content import from_transcript
from claimline.pipeline.moments.claim_check import claims_around
from claimline.ports.budget import Budget
from tests.support.fakes import ScriptedEngine


def offered(at):
    """From one five-minute caption, with a claim every 30 seconds."""
    text = " ".join(f"Gate {n} was opened." for n in range(10))
    subject = from_transcript(Transcript(segments=(Segment(start=0, end=300, text=text),)), "v")
    said = [Statement(start=0, end=9, kind="fact", quote=s, claim=s) for s in sentences(text)]
    claims = claims_around(subject, at, ScriptedEngine(claims_at=lambda _: said), Budget())
    return [round(claim.start, -1) for claim in claims]


def test_one_long_caption_offers_only_the_claims_inside_the_window():
    assert offered(165) == [90, 120, 150]


def test_a_moment_may_come_just_after_the_last_caption():
    assert offered(305) == [240, 270]
    with pytest.raises(BadInput, match="outside the video"):
        offered(400)
