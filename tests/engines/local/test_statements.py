from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.errors import BadInput
from claimline.inputs.captions import read_captions
from claimline.method.claims.safeguards import objection
from claimline.method.constants import SIGNAL_EXCERPT_CHARS
from claimline.method.report.report import Video
from claimline.method.report.transcript import Segment, Transcript
from claimline.ports.budget import Budget
from claimline.ports.engine import Window
from tests.support.public_data import files


def window(*captions, **times):
    segments = (Segment(start=5 * n, end=5 * n + 5, text=text) for n, text in enumerate(captions))
    return Window(video=Video(id="v"), transcript=Transcript(segments=tuple(segments)), **times)


def claims(engine, *captions):
    return [s.claim for s in engine.cut(window(*captions), Budget()).statements if s.claim]


def assert_tiles(statements, transcript, end):
    assert (statements[0].start, statements[-1].end) == (0, pytest.approx(end))
    assert all(one.end == following.start for one, following in pairwise(statements))
    assert all(0 <= s.end - s.start <= 80 and s.summary for s in statements)
    assert " ".join(s.quote for s in statements).split() == transcript.text.split()
    assert objection([(s.start, s.end) for s in statements], end) is None


@pytest.mark.parametrize(
    ("spoken", "kind"),
    [
        ("The Orrin Dam opened in 1936.", "fact"),
        ("The Earth is flat.", "fact"),
        ("Vaccines cause autism.", "fact"),
        ("Marlow cut taxes by a third.", "fact"),
        ("Murders are up.", "fact"),
        ("The council also limited each farm to three wells.", "fact"),
        ("All of them were right-handed.", "fact"),
        ("They argue that making the glue takes several stages of work.", "fact"),
        ("They say the Orrin Dam leaks.", "none"),
        ("Grab a coffee.", "none"),
        ("I think we should all be proud.", "opinion"),
        ("By 2050 the valley will be the richest region.", "prediction"),
        ("Suppose that 1% of the dams leak.", "speculation"),
        ("I live near my sister.", "personal"),
        ("Was the Orrin Dam opened in 1936?", "question"),
        ("Hello everyone, and welcome back.", "none"),
        ("[Music]", "none"),
        ("People say the Orrin Dam leaks.", "none"),
    ],
)
def test_only_a_stated_fact_has_a_claim(engine, spoken, kind):
    [statement] = engine.cut(window(spoken), Budget()).statements
    assert (statement.kind, bool(statement.claim)) == (kind, kind == "fact")


@pytest.mark.parametrize(
    ("spoken", "claim"),
    [
        ("So, um, the the dam is, you know, 168 metres tall.", "The dam is 168 metres tall."),
        (">> ADA QUILL: Well, dams basically cost $3 million.", "Dams cost $3 million."),
        ("Did you know that bats eat 500 moths a night?", "Bats eat 500 moths a night."),
        ("I think the Orrin Dam opened in 1936.", "The Orrin Dam opened in 1936."),
        ("Bora Bora closed in twenty twenty.", "Bora Bora closed in twenty twenty."),
    ],
)
def test_the_claim_loses_the_filler_and_the_quote_keeps_it(engine, spoken, claim):
    [statement] = engine.cut(window(spoken), Budget()).statements
    assert (statement.quote, statement.claim) == (spoken, claim)


@pytest.mark.parametrize(
    "spoken",
    [
        ["People say that the Orrin Dam leaks, but that's false."],
        ["You may have heard the Orrin Dam leaks.", "Well, that’s just not true."],
        ["It's a myth that the Orrin Dam leaks."],
        ["The idea that the Orrin Dam leaks is nonsense."],
        ["Some people claim the Orrin Dam leaks.", "It doesn't."],
        ["You might think the Orrin Dam leaks, but that's wrong."],
        ["Many believe that the Orrin Dam leaks.", "This is a common myth."],
        ["The claim that the Orrin Dam leaks has been debunked."],
        ["My uncle says the Orrin Dam leaks, but he's wrong."],
        ["A viral post claims the Orrin Dam leaks, which is false."],
        ["Opponents argue that the Orrin Dam leaks.", "Nothing could be further from the truth."],
        ["people say the Orrin Dam leaks but that's not true"],
    ],
)
def test_a_rebuttal_claims_the_speakers_own_position(engine, spoken):
    [statement] = engine.cut(window(*spoken), Budget()).statements
    assert statement.rebuttal
    assert statement.claim == "It is not true that the Orrin Dam leaks."
    assert statement.quote == " ".join(spoken)


def test_what_is_rejected_in_the_next_breath_is_not_claimed(engine):
    assert claims(engine, "The Orrin Dam opened in 1906.", "Wrong.") == []


@pytest.mark.parametrize(
    ("before", "spoken"),
    [
        ("The Orrin Dam is a concrete dam.", "It is 168 metres tall."),
        ("The Orrin Dam replaced a weir.", "It is 168 metres tall."),
        ("The Orrin Dam is near Vell Tower.", "It is 168 metres tall."),
        ("Vellmark's Orla Array is the largest.", "The telescope cost 1.2 billion dollars."),
        ("Tom Vell beat a sitting member of the assembly.", "He was in his seventh term."),
        ('He said, "Gee, I hope it does collapse."', "It did collapse in 2008."),
        ("And, Ada, I'd ask you this.", "For 30 years, you've been doing it."),
    ],
)
def test_a_claim_keeps_its_own_words_and_gets_the_earlier_ones_as_context(engine, before, spoken):
    last = engine.cut(window(before, spoken), Budget()).statements[-1]
    assert (last.claim, last.unknown_subject) == (spoken, False)
    assert before in last.context


def test_a_new_story_with_no_name_takes_the_place_of_the_last_name(engine):
    story = "The biggest radio telescope on the planet stands in a remote hollow."
    spoken = ("Skerrow is a volcanic island.", story, "It took five years.", "It has 400 panels.")
    last = engine.cut(window(*spoken), Budget()).statements[-1]
    assert last.context.splitlines() == [story, "It took five years."]


def test_he_is_never_made_the_person_who_is_addressed(engine):
    spoken = "Governor Vell, yesterday Mr. Orrin said he used the laws to pay little tax."
    assert claims(engine, spoken) == [spoken]


def test_an_interrupted_sentence_is_one_claim_and_its_first_half_is_none(engine):
    said = (
        ("Ada", "The poverty level and the median income..."),
        ("Ben", "Well—"),
        ("Ada", "improved between 2014 and 2015."),
    )
    segments = [Segment(start=n, end=n + 1, speaker=who, text=t) for n, (who, t) in enumerate(said)]
    asked = Window(video=Video(id="v"), transcript=Transcript(segments=tuple(segments)))
    assert [s.claim for s in engine.cut(asked, Budget()).statements if s.claim] == [
        "The poverty level and the median income improved between 2014 and 2015."
    ]


@pytest.mark.parametrize(
    "spoken",
    [
        ["It opened in 1896."],
        ["The museum opened in 1896."],
        ["We cut taxes by a third."],
        ["Rents doubled last year."],
        ["People say it cost $3 million to build the spillway twice last year, but that's false."],
    ],
)
def test_a_fact_that_cannot_be_read_alone_is_a_claim_with_an_unknown_subject(engine, spoken):
    last = engine.cut(window(*spoken), Budget()).statements[-1]
    assert (last.kind, last.unknown_subject, last.quote) == ("fact", True, spoken[-1])
    assert last.rebuttal or last.claim == spoken[-1]
    assert spoken[-1] not in [s.quote for s in engine.claims_at(window(*spoken), Budget())]


@pytest.mark.parametrize(
    "spoken",
    [
        "Ada Quill said the Orrin Dam opened in 1936, and the Vell Dam is 221 metres tall.",
        "The Orrin Dam supplied water to Marlow, Orrinby, and the Vell valley in 1936.",
        "Ada Quill was an engineer, and she was born in Marlow.",
        "The Orrin Dam opened in 1936, and it is 168 metres tall.",
    ],
)
def test_a_sentence_is_one_claim_however_many_parts_it_has(engine, spoken):
    assert claims(engine, spoken) == [spoken]


def test_a_claim_records_how_firm_and_how_specific_it_is(engine):
    spoken = ("The dam probably cost $3 million.", "Coffee definitely causes cancer.")
    statements = engine.cut(window(*spoken), Budget()).statements
    assert [(s.strength, s.specific) for s in statements] == [("hedged", True), ("emphatic", False)]


def test_captions_without_punctuation_give_separate_claims(engine):
    captions = (
        "hi everyone welcome back to the channel so the orrin dam",
        "was completed in 1936 and it took five years to build",
        "but the reservoir supplies water to 900,000 people now i think",
        "we should all go and visit it some time",
    )
    found = claims(engine, *captions)
    assert found[0] == "The Orrin Dam was completed in 1936."
    assert "The reservoir supplies water to 900,000 people." in found
    assert "punctuation" in engine.cut(window(*captions), Budget()).notes[0]


def test_signals_quote_the_speech_and_spare_a_cited_figure(engine):
    cut = engine.cut(
        window(
            "Rents rose by 40 percent.",
            "And on it goes, " * 9 + "a shocking thing, " + "and on it goes, " * 9 + "for ever.",
            "They don't want you to know.",
            "Hello.",
            "According to the Rent Office, rents rose by 40 percent.",
        ),
        Budget(),
    )
    assert [(signal.kind, signal.start) for signal in cut.signals] == [
        ("missing_context", 0),
        ("emotional_language", 5),
        ("framing", 10),
    ]
    assert "shocking" in cut.signals[1].excerpt
    assert len(cut.signals[1].excerpt) <= SIGNAL_EXCERPT_CHARS


def test_the_moment_check_offers_only_whole_facts_spoken_in_the_window(engine):
    captions = ("The Vell Dam opened in 1901.", "The Orrin Dam opened in 1936.", "I love it.")
    asked = window(*captions, "The Marlow Tunnel opened in 1974.", start=3, end=17)
    assert [s.quote for s in engine.claims_at(asked, Budget())] == [captions[1]]


def test_the_tail_of_a_sentence_that_began_earlier_is_not_offered(engine):
    assert engine.claims_at(window("the dam opened in 1906.", start=0.001), Budget()) == ()


def test_the_words_decide_the_language_whatever_the_file_declares(engine):
    asked = window("Alors, euh, le barrage d'Orrin a été achevé en 1936 et il mesure 168 mètres.")
    asked = asked.but(transcript=asked.transcript.but(language="en-US"))
    cut = engine.cut(asked, Budget())
    [statement] = cut.statements
    assert (cut.language, statement.unmeasured_language) == ("fr", False)
    assert statement.claim == "Le barrage d'Orrin a été achevé en 1936 et il mesure 168 mètres."


def test_a_language_that_the_user_gives_is_believed(engine):
    asked = window("The Orrin Dam opened in 1936, and it is the tallest in the valley.")
    given = asked.but(video=asked.video.but(language="fr", language_given=True))
    assert engine.cut(given, Budget()).language == "fr"


@pytest.mark.parametrize(
    ("spoken", "kind"),
    [
        ("Le gouvernement de Vessanie a baissé les impôts de 12 %.", "fact"),
        ("Je pense que nous devons tous être fiers de notre travail.", "opinion"),
        ("En 2050, la vallée sera la région la plus riche du pays.", "prediction"),
        ("Supposons que 1 % des barrages de la région fuient.", "speculation"),
        ("Est-ce que le barrage d'Orrin a été achevé en 1936 ?", "question"),
        ("Bonjour à tous et bienvenue dans cette nouvelle vidéo.", "none"),
        ("On dit souvent que le barrage d'Orrin a coûté 3 millions d'euros.", "none"),
    ],
)
def test_french_sentences_have_their_kinds(engine, spoken, kind):
    [statement] = engine.cut(window(spoken), Budget()).statements
    assert (statement.kind, bool(statement.claim)) == (kind, kind == "fact")


def test_french_has_rebuttals_corrections_and_signals(engine):
    cut = engine.cut(
        window(
            "On dit souvent que le barrage d'Orrin fuit.",
            "C'est faux.",
            "Le pont de Vell a ouvert en 1984, pardon, 1974.",
            "Ils ne veulent pas que vous le sachiez.",
        ),
        Budget(),
    )
    assert [s.claim for s in cut.statements if s.claim] == [
        "Il n'est pas vrai que le barrage d'Orrin fuit.",
        "Le pont de Vell a ouvert en 1974.",
    ]
    assert [signal.kind for signal in cut.signals] == ["framing"]


def test_a_language_with_no_lists_is_picked_by_figures_and_names_and_marked(engine):
    fact = "La presa se terminó en 1936 y mide 168 metros de altura."
    cut = engine.cut(window("Hola a todos y muchas gracias por venir.", fact), Budget())
    assert [(s.claim, s.unmeasured_language) for s in cut.statements if s.claim] == [(fact, True)]
    assert cut.language == "es"
    assert "not been measured on Spanish" in cut.notes[0]


def test_a_change_of_speaker_ends_a_sentence_and_is_recorded(engine):
    said = (("Ada", "The Orrin Dam opened in 1936"), ("Ben", "The Vell Dam opened in 1901."))
    segments = [Segment(start=n, end=n + 1, speaker=who, text=t) for n, (who, t) in enumerate(said)]
    asked = Window(video=Video(id="v"), transcript=Transcript(segments=tuple(segments)))
    assert [(s.speaker, s.quote) for s in engine.cut(asked, Budget()).statements] == list(said)


def test_a_video_with_no_transcript_is_refused(engine):
    with pytest.raises(BadInput, match="cannot watch"):
        engine.cut(Window(video=Video(id="v")), Budget())


WORDS = "the dam Orrin is was 1936 not. that's false, people say um >> ? [Music] 2. so it".split()
CAPTIONS = st.tuples(
    st.sampled_from([0, 0.5, 3, 700]),
    st.sampled_from([0.01, 2, 500]),
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=30),
)


@given(st.lists(CAPTIONS, min_size=1, max_size=12))
def test_passages_tile_the_window_and_hold_every_word_once(engine, captions):
    segments, time = [], 0
    for gap, length, words in captions:
        text = " ".join(["the", *words])
        segments.append(Segment(start=time + gap, end=time + gap + length, text=text))
        time += gap + length
    transcript = Transcript(segments=tuple(segments))
    cut = engine.cut(Window(video=Video(id="v"), end=time, transcript=transcript), Budget())
    assert_tiles(cut.statements, transcript, time)


@pytest.mark.parametrize("path", files("captions/youtube/*"))
def test_real_captions_pass_the_safeguards_in_their_own_language(engine, path):
    transcript = read_captions(path.read_bytes(), path.name).between(0, 900)
    asked = Window(video=Video(id="v"), end=transcript.duration, transcript=transcript)
    cut = engine.cut(asked, Budget())
    assert f".{cut.language}" == next(iter({".fr", ".es"} & set(path.suffixes)), ".en")
    assert_tiles(cut.statements, transcript, transcript.duration)
    spoken = " ".join(transcript.text.split())
    assert all(signal.excerpt in spoken for signal in cut.signals)
