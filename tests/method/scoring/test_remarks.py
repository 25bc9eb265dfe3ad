import pytest

from claimline.method.report.passage import Passage
from claimline.method.report.source import Receipt, Source
from claimline.method.scoring.remarks import remarks


@pytest.mark.parametrize(
    ("claimed", "stated", "noted"),
    [
        ("over 900 workers", "over 9,000 workers in 1936", True),
        ("more than 2 million euros", "40 million euros", True),
        ("fewer than 500 workers", "12 workers", True),
        ("over 900 workers", "950 workers", False),
        ("over 900 workers", "950 workers and 9,000 tonnes of steel", False),
        ("over 900 workers", "950 workers at first and 9,000 workers later", False),
        ("900 workers", "9,000 workers", False),
    ],
)
def test_a_bound_that_is_far_from_the_sources_figure_is_a_technicality(claimed, stated, noted):
    receipt = Receipt.model_construct(quote=f"The dam took {stated}.", link="")
    source = Source.model_construct(stance="supports", counted=True, receipt=receipt)
    passage = Passage(id="p", start=0, end=1, kind="fact", claim=f"The dam took {claimed}.")
    assert bool(remarks(passage.but(colour="green", sources=(source,)))) == noted
