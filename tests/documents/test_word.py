import io

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.documents import word
from claimline.documents.blocks import Unreadable
from claimline.documents.tables import column_names, text_lines
from claimline.documents.word.package import Package
from claimline.inputs.captions import read_captions
from claimline.pipeline.inputs import classify_file
from tests.support.samples.word import cell, docx_of, para, row, run, table

URL = "https://water.example/weir"
RAISED = '<w:vertAlign w:val="superscript"/>'
STYLES = (
    '<w:style w:styleId="Off"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Aside"><w:basedOn w:val="Off"/></w:style>'
    '<w:style w:styleId="V1"><w:name w:val="toc 1"/></w:style>'
    '<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>'
)
HEADING = '<w:pStyle w:val="Titre1"/>'
BOX = f"<w:txbxContent>{para('It is old.')}</w:txbxContent>"
QUARTER = (
    "<m:oMath><m:f><m:fPr/><m:num><m:r><m:t>1</m:t></m:r></m:num>"
    "<m:den><m:r><m:t>4</m:t></m:r></m:den></m:f></m:oMath>"
)


def field(code, result):
    marks = [f'<w:r><w:fldChar w:fldCharType="{n}"/></w:r>' for n in ("begin", "separate", "end")]
    codes = "".join(f"<w:r><w:instrText>{part}</w:instrText></w:r>" for part in code)
    return marks[0] + codes + marks[1] + run(result) + marks[2]


def control(inside, settings=""):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{inside}</w:sdtContent></w:sdt>"


def lines(data):
    return list(text_lines(word.read(Package(data)).blocks))


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (para("At ", '<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>', "7."), ["At −7."]),
        (para("5 ", run("m", '<w:rFonts w:ascii="Symbol"/>'), "g."), ["5 μg."]),
        (para("10", run("9", RAISED), " m", run("3", RAISED)), ["10⁹ m³"]),
        (para("It is 2", QUARTER, " km."), ["It is 2 1/4 km."]),
        (para("It is ", field(["PAGE"], "9"), " m."), ["It is 9 m."]),
        (
            para("It is ", control(run("9")), control(run("Click", ""), "<w:showingPlcHdr/>")),
            ["It is 9"],
        ),
        (para("Not ", look="<w:rPr><w:del/></w:rPr>") + para("9 m."), ["Not 9 m."]),
        (para("W", look='<w:framePr w:dropCap="drop"/>') + para("eirs leak."), ["Weirs leak."]),
        (para("Yes.", run(" No.", '<w:rStyle w:val="Aside"/>')), ["Yes."]),
        (para("No.", look='<w:pStyle w:val="Aside"/>') + para("Yes."), ["Yes."]),
        (para(run("Yes.", '<w:rStyle w:val="Off"/><w:vanish w:val="0"/>')), ["Yes."]),
        (para("Weirs 2", look='<w:pStyle w:val="V1"/>') + para("Yes."), ["Yes."]),
        (
            para(
                "It is tall.",
                f"<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice>"
                f"<mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></w:r>",
            ),
            ["It is tall.", "It is old."],
        ),
        (
            table(
                control(row("A", control(cell("1")))), row("<w:trPr><w:del/></w:trPr>", "B", "2")
            ),
            ["A | 1"],
        ),
    ],
    ids=range(14),
)
@pytest.mark.parametrize("strict", [False, True])
def test_the_words_are_those_that_the_page_shows(body, shown, strict):
    assert lines(docx_of(body, styles=STYLES, strict=strict)) == shown


@pytest.mark.parametrize(
    "cited",
    [
        field([' HYPERLINK "', URL, '" '], "Its pool"),
        f"<w:fldSimple w:instr='HYPERLINK \"{URL}\"'>{run('Its pool')}</w:fldSimple>",
        f'<w:hyperlink r:id="hyperlink"><w:ins>{run("Its pool")}</w:ins>'
        "<w:proofErr/></w:hyperlink>",
    ],
    ids=["field", "simple field", "tracked"],
)
def test_a_link_belongs_to_its_own_sentence(cited):
    data = docx_of(para("It is tall. ", cited, " is deep."), related=[("hyperlink", URL)])
    said = [(each.text, each.written.links) for each in read_captions(data).segments]
    assert said == [("It is tall.", ()), ("Its pool is deep.", (URL,))]


def test_a_merged_cell_stands_in_each_row_and_column_that_it_covers():
    wide, down, on = '<w:gridSpan w:val="2"/>', '<w:vMerge w:val="restart"/>', "<w:vMerge/>"
    data = docx_of(
        table(
            row(cell("Town", down), cell("Pupils", wide)),
            row(cell("", on), "2020", "2024"),
            row(cell("Norrick", down), "810", "930"),
            row(cell("", on), "5", "6"),
        )
    )
    [block] = word.read(Package(data)).blocks
    assert column_names(block.rows) == (["Town", "Pupils 2020", "Pupils 2024"], range(2))
    assert lines(data)[2:] == ["Norrick | 810 | 930", "Norrick | 5 | 6"]
    assert read_captions(data).segments[1].text == "Norrick, Pupils 2024: 930"


def test_a_script_under_a_merged_title_gives_its_spoken_column():
    title = row(cell("Episode Nine", '<w:gridSpan w:val="2"/>'))
    data = docx_of(table(title, row("Video", "Audio"), row("A drone", "The weir is 9 m tall.")))
    [said] = read_captions(data).segments
    assert (said.text, said.written.heading) == ("The weir is 9 m tall.", "Episode Nine")


def test_headings_that_begin_with_a_time_make_a_draft():
    parts = [para("0:00 Start", look=HEADING), para("Hello."), para("0:30 The weir", look=HEADING)]
    said = read_captions(docx_of(*parts, para("It is tall."), styles=STYLES)).segments
    assert [(s.written.heading, s.text) for s in said] == [
        ("Start", "Hello."),
        ("The weir", "It is tall."),
    ]


def test_pictures_count_against_no_limit(tmp_path):
    data = docx_of(para("It is tall."), more=[("word/media/a.png", bytes(23 * 2**20))])
    (tmp_path / "a.docx").write_bytes(data)
    assert classify_file(tmp_path / "a.docx").transcript.text == "It is tall."


def test_words_that_cannot_be_read_are_named():
    data = docx_of(para("It is tall."), related=[("aFChunk", "more.mht")])
    assert "embedded" in read_captions(data).unread[0]


def test_a_strict_file_with_a_missing_picture_can_be_opened_for_comments():
    data = docx_of(para("It is tall."), related=[("image", "../NULL")], strict=True)
    assert docx.Document(io.BytesIO(Package(data).regular())).paragraphs[0].text == "It is tall."


WHOLE = docx_of(para("It is tall."))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (WHOLE[:-40], "cut short"),
        (WHOLE.replace(b"is tall", b"is fall"), "word/document.xml cannot be unpacked"),
        (docx_of("<w:p>"), "word/document.xml is broken at line 1"),
        (docx_of(more=[("word/document.xml", "<sheet/>")]), "not a Word document"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "needs a password"),
        (docx_of("<w:p/>" * 2000), "limit of 1,000 tags"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_names_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        word.read(Package(data, max_tags=1000))


def test_an_error_of_our_own_is_not_called_damage(monkeypatch):
    monkeypatch.setattr(word, "block_of", None)
    with pytest.raises(TypeError):
        read_captions(WHOLE)


@given(st.integers(0, len(WHOLE)), st.binary(min_size=1, max_size=4))
def test_a_mangled_file_is_read_rightly_or_refused(at, noise):
    try:
        assert lines(WHOLE[:at] + noise + WHOLE[at + len(noise) :]) == ["It is tall."]
    except Unreadable as error:
        assert str(error).endswith(".")
