import hashlib
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from claimline.evidence.excerpts import MAX_CHARS, excerpts
from claimline.evidence.receipts import find_quotation, find_receipt, link_to
from claimline.language.sentences import sentences
from claimline.ports.evidence import Document
from tests.support.samples.records import NOW

TEXT = (
    "The dam’s crest is 168\u00a0metres high. It is not true that the dam is leaking water.\n"
    "The café served 21.5 million cups. Engineers call the old bridge unsafe for heavy lorries.\n"
    "Le barrage est « très sûr » selon eux."
)
PAGE = Document(url="https://water.example/a#top", title="T", text=TEXT, retrieved_at=NOW)


@pytest.mark.parametrize(
    ("quotation", "found"),
    [
        ("The dam's crest  is\n168 metres high.", "The dam’s crest is 168\u00a0metres high."),
        (
            unicodedata.normalize("NFD", "The café served 21.5 million cups."),
            "The café served 21.5 million cups.",
        ),
        ('Le barrage est "très sûr" selon eux.', "Le barrage est « très sûr » selon eux."),
        ("café served 21.5 million cups", "The café served 21.5 million cups."),
    ],
)
def test_a_receipt_is_whole_sentences_in_the_documents_own_characters(quotation, found):
    assert find_quotation(TEXT, quotation) == found


@pytest.mark.parametrize(
    "quotation",
    [
        "The dam's crest is 186 metres high.",
        "The dam's crest is ... high.",
        "true that the dam is leaking water.",
        "The café served 21.5 million cups. Engineers call the old bridge un",
        "168 metres high",
        "",
        TEXT,
    ],
    ids=["altered", "elided", "negation cut", "word cut", "clipped", "empty", "five sentences"],
)
def test_an_altered_or_unfairly_clipped_quotation_gets_no_receipt(quotation):
    assert find_quotation(TEXT, quotation) is None


def test_a_receipt_has_600_characters_at_most():
    for length, allowed in ((600, True), (601, False)):
        sentence = ("Long " * 130)[: length - 2] + "x."
        assert (find_quotation(sentence, sentence) is not None) is allowed


def test_a_receipt_names_its_text_and_links_to_the_spot():
    receipt = find_receipt(PAGE, "The café served 21.5 million cups.")
    assert receipt.sha256 == hashlib.sha256(TEXT.encode()).hexdigest()
    assert (receipt.retrieved_at, receipt.text_kind) == (NOW, "page")
    fragment = "The%20caf%C3%A9%20served%2021.5%20million%20cups."
    assert receipt.link == f"https://water.example/a#:~:text={fragment}"


def test_a_link_escapes_the_fragments_own_syntax_and_spans_blocks():
    link = link_to("https://a.example/", "Low-cost, A&B.\nThe end.")
    assert link.endswith("#:~:text=Low%2Dcost%2C%20A%26B.,The%20end.")


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("The dam was long thought to be leaking...", False),
        ("The dam is leaking, according to a", False),
        ("that the dam is leaking water.", False),
        ("They said “the dam is leaking.”", True),
        ("mRNA was found in 12 of the samples.", True),
    ],
)
def test_a_sentence_that_a_provider_cut_short_is_no_receipt(text, whole):
    assert (find_receipt(PAGE.but(text=text, text_kind="excerpt"), text) is not None) is whole


@given(st.integers(0, len(TEXT)), st.integers(0, 200), st.text("ab .1", max_size=2))
@example(0, TEXT.index("."), "")
def test_whatever_is_quoted_a_receipt_is_word_for_word(start, length, noise):
    quotation = TEXT[start : start + length] + noise
    found = find_quotation(TEXT, quotation)
    if f"{quotation}." in sentences(TEXT):
        assert found == f"{quotation}."
    assert found is None or (found in TEXT and found.endswith("."))


@given(st.sampled_from(sentences(TEXT)), st.sampled_from([" ", "  ", "\n", "\u00a0"]))
def test_every_sentence_is_found_however_it_is_spaced(sentence, space):
    assert find_quotation(TEXT, space.join(sentence.split())) == sentence


def test_a_receipt_says_which_language_it_is_in():
    assert find_receipt(PAGE, "It is not true that the dam is leaking water.").language == "en"
    assert find_receipt(PAGE, "Le barrage est « très sûr » selon eux.").language == "fr"


def test_a_receipt_from_an_own_pdf_names_the_file_and_the_page_where_it_starts():
    starts = ((0, 1), (TEXT.index("The café"), 3), (TEXT.index("million"), 4))
    own = PAGE.but(url="library:a%20b/c.pdf", page_starts=starts)
    receipt = find_receipt(own, "The café served 21.5 million cups.")
    assert (receipt.file, receipt.page) == ("a b/c.pdf", 3)
    assert receipt.link == "library:a%20b/c.pdf#page=3"


def test_a_finding_and_the_block_that_reverses_it_both_reach_the_judge():
    filler = "\n".join(f"Paragraph {n} is about the weather." for n in range(400))
    pair = "The pilot cut costs.\nAn audit later reversed that finding."
    shown = excerpts(f"{filler}\n{pair}\n{filler}", "The pilot scheme cut costs.")
    assert any(pair in excerpt for excerpt in shown)
    assert sum(map(len, shown)) <= MAX_CHARS * 1.05


def test_a_short_document_is_shown_whole():
    assert excerpts(TEXT, "nothing in common") == (TEXT,)


@pytest.mark.parametrize(
    ("filler", "fact", "claim"),
    [
        ("河流从山上流下来。", "据测量这座大坝高达百米。", "阿尔德大坝高达两百米"),
        ("बुध धूप में बैठा। ", "यह बांध सौ मीटर ऊँचा है।", "बांध"),
    ],
)
def test_the_sentence_that_matters_reaches_the_judge_in_other_scripts(filler, fact, claim):
    assert any(fact in shown for shown in excerpts(f"{filler * 900}{fact} {filler * 9}", claim))
