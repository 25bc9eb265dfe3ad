import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.documents import markdown
from claimline.documents.blocks import Unreadable
from claimline.documents.tables import text_lines


def shown(text):
    return "\n".join(text_lines(markdown.read(text).blocks))


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("The [[Orla weir]], by [[People/Ana|Ana Vell]]. ^a1", "The Orla weir, by Ana Vell."),
        ("![[map.png]]\n\n> [!note]\n> It is ==9 m== tall. %%or\n\n19%%", "It is 9 m tall."),
        ("It is <del>90</del> <s>8</s> ~~7~~ 168 m.", "It is 168 m."),
        ("<div class='a'>\nIt is tall.\n</div>", "It is tall."),
        ("It is <span hidden>not </span>tall, <s> I think.", "It is tall, I think."),
        ("It holds 10<sup>6</sup>, 10^6^ or $10^{6}$ l.", "It holds 10⁶, 10⁶ or 10⁶ l."),
        (r"It is $\frac{3}{4}$ full at $5 to $10.", "It is 3/4 full at $5 to $10."),
        ("Write `<!--` here, and 5%% there.", "Write <!-- here, and 5%% there."),
        ("It is {~~90~>168~~} m{>>check<<}.", "It is 168 m."),
        ("| A | B |\n|-|-|\n| 1 | 2 | 3 |", "A | B\n1 | 2 | 3"),
        ("<table><tr><td rowspan=2>A<td>1<tr><td>2</table>", "A | 1\nA | 2"),
        ("The [source](https://a.example) is far.[1](https://b.example)", "The source is far."),
        ("---\ntitle: A weir.\n---\nYes.", "Yes."),
        ("---\nANA: It is tall.\n\n---\nYes.", "ANA: It is tall.\nYes."),
        ("*" * 999 + "Yes" + "*" * 999, "Yes"),
        ("\x1b[32mThe cafe\u0301.\x1b[0m", "The café."),
    ],
    ids=range(16),
)
def test_the_words_are_those_that_the_page_shows(written, words):
    assert shown(written) == words


@pytest.mark.parametrize("mark", ["<!--", "%%"])
def test_a_source_gives_nothing_of_a_comment_that_is_left_open(mark):
    blocks, [unread] = markdown.read(f"Yes.\n\n{mark} Private.\n\nAlso private.")
    assert [block.text for block in blocks] == ["Yes."] and "line 3" in unread


def test_nesting_that_cannot_be_read_whole_is_refused():
    with pytest.raises(Unreadable, match="nested too deeply"):
        markdown.read(">" * 200 + " Yes.")


PIECES = [
    "\n",
    "\n\n",
    "- ",
    "> ",
    "```",
    "|",
    "|-|-|",
    "[^1]",
    "^[a]",
    ": ",
    "[[",
    "]]",
    "<s>",
    "a",
]


@given(st.lists(st.sampled_from([*PIECES, "---", "$", "<table>", "</table>", "](x)", "[", "#"])))
def test_any_markup_gives_lines_that_are_in_the_file(pieces):
    text = "".join(pieces)
    for block in markdown.read(text).blocks:
        assert all(1 <= line.place <= text.count("\n") + 1 for line in block.lines)
