"""The work on a draft grows with its length, and no faster. `bench/revisions.py` has the times."""

import io

import docx
from docx.oxml.ns import qn

from claimline import Claimline
from claimline.method.claims import revision
from tests.support.desk import BRIDGE, DAM, MILL
from tests.support.samples.records import passage


def test_each_changed_figure_is_followed_by_looking_at_a_few_old_claims(monkeypatch):
    compared, resemblance = [], revision.resemblance
    monkeypatch.setattr(
        revision, "resemblance", lambda *two: compared.append(1) or resemblance(*two)
    )
    old, new = (
        [
            passage().but(id=str(n), claim=f"Dam {1000 + n} is {height} metres tall.")
            for n in range(200)
        ]
        for height in (50, 60)
    )
    was = revision.predecessors(old, new[::-1])
    assert {id: before.id for id, before in was.items()} == {each.id: each.id for each in new}
    assert len(compared) <= 20 * len(new)


def test_each_comment_has_an_id_of_its_own_and_marks_its_own_sentence(desk):
    document = docx.Document()
    paragraph = document.add_paragraph()
    runs = [paragraph.add_run(f"{sentence} ") for sentence in (DAM, BRIDGE, MILL)]
    document.add_comment(runs[1], "The writer's own.")
    document.save(draft := desk.folder / "draft.docx")
    checker = Claimline()
    copy = docx.Document(io.BytesIO(checker.commented(checker.check(draft), draft)))

    starts = copy.element.body.iter(qn("w:commentRangeStart"))
    marked = {int(s.get(qn("w:id"))): next(s.itersiblings(qn("w:r"))).text.strip() for s in starts}
    own, *ours = copy.comments
    assert (own.text, marked[own.comment_id], len(marked)) == ("The writer's own.", BRIDGE, 4)
    assert [marked[each.comment_id] for each in ours] == [DAM, BRIDGE, MILL]
    assert all(marked[each.comment_id] in each.text for each in ours)
