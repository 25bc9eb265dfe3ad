# ruff: noqa: E501
"""Every name and fact here is fictional."""

import pytest

from claimline.engines.local import first_pass
from claimline.engines.local.subjects import SubjectTracker
from claimline.method.passage import Resolved
from claimline.method.report import Video
from claimline.method.transcript import Segment, Transcript
from claimline.ports.budget import Budget
from claimline.ports.engine import Window

# Each line is what is said, then "->" and the claim: "=" as said, "?" unknown subject.
# A line with no arrow makes no claim.
TALKS = {
    "two bridges": """
        Let's start with the Orrin Bridge.
        It opened in 1932. -> The Orrin Bridge opened in 1932.
        Its main span is 410 metres. -> The Orrin Bridge's main span is 410 metres.
        Pretty amazing, right?
        It was designed by Ada Quill. -> The Orrin Bridge was designed by Ada Quill.
        She died in 1950. -> Ada Quill died in 1950.
        The bridge carries six lanes. -> The Orrin Bridge carries six lanes.
        Compare that with the Marlow Bridge.
        This bridge is 300 metres long. -> The Marlow Bridge is 300 metres long.
        In 1961, it was widened. -> In 1961, the Marlow Bridge was widened.
        Unlike the Orrin Bridge, it is steel. -> Unlike the Orrin Bridge, the Marlow Bridge is steel.
        Construction began in 1901. -> Construction of the Marlow Bridge began in 1901.
        Ada Quill designed its 4 towers. -> Ada Quill designed the Marlow Bridge's 4 towers.
        Lightning struck it in 1975. -> Lightning struck the Marlow Bridge in 1975.
        Okay, back to the Orrin Bridge.
        It's painted red. -> The Orrin Bridge is painted red.
        Ten years later, it was closed. -> Ten years later, the Orrin Bridge was closed.
        The Orrin Bridge is older than the Marlow Bridge. -> =
        The latter cost $4 million. -> The Marlow Bridge cost $4 million.
        The Marlow Bridge is shorter than the Orrin Bridge. -> =
        It has 12 piers. -> ?
        It was repainted in 1990. -> ?
        The bridge has 4 towers. -> ?
        What about the Vell Viaduct?
        It cost $2 million. -> The Vell Viaduct cost $2 million.
        Now the other one.
        It opened in 1896. -> ?
    """,
    "a change of bridge with no warning": """
        The Orrin Bridge spans the Vell River in Marlow. -> =
        It is 900 metres long. -> The Orrin Bridge is 900 metres long.
        The Tarn Bridge, on the other hand, opened in 1961. -> =
        It is 400 metres long. -> The Tarn Bridge is 400 metres long.
        A few miles downstream stands the Ketter Bridge. -> =
        It is 200 metres long. -> ?
        The Tarn Bridge has two towers. -> =
        My favourite is the Orrin Bridge, though.
        It has 3 towers. -> ?
        Let's turn to the Ketter Bridge, which opened in 1880. -> The Ketter Bridge opened in 1880.
        It has 9 arches. -> The Ketter Bridge has 9 arches.
        A second bridge was built in 1990. -> =
        It has 2 arches. -> ?
    """,
    "kings and queens": """
        Queen Isolde ruled Vessany for 30 years. -> =
        She was born in 1340. -> Queen Isolde was born in 1340.
        Her successor, Aldric II, was crowned in 1402. -> Queen Isolde's successor, Aldric II, was crowned in 1402.
        He built 12 castles. -> Aldric II built 12 castles.
        He married Queen Mara in 1404. -> Aldric II married Queen Mara in 1404.
        She died in 1410. -> Queen Mara died in 1410.
        Next, King Edric.
        The king founded a university in 1431. -> King Edric founded a university in 1431.
        It had 200 students. -> ?
        His reign lasted 19 years. -> King Edric's reign lasted 19 years.
        He was succeeded by King Osmund. -> King Edric was succeeded by King Osmund.
        He died in 1460. -> ?
        Darius I ruled for 36 years. -> =
        His son was born in 1399. -> Darius I's son was born in 1399.
        He died in 1444. -> ?
    """,
    "two firms": """
        Harlow Mills was founded in 1890. -> =
        The company employs 400 people. -> Harlow Mills employs 400 people.
        It is based in Marlow. -> Harlow Mills is based in Marlow.
        Now, Brandt Paper.
        The firm employs 400 people. -> Brandt Paper employs 400 people.
        Its founder was Ada Quill. -> Brandt Paper's founder was Ada Quill.
        Then there's Corvane.
        It opened 14 shops in 2019. -> Corvane opened 14 shops in 2019.
        Corvane bought Harlow Mills in 2020. -> =
        The company has 9 factories. -> ?
    """,
    "what needs no antecedent": """
        Now, New York.
        The sun is a star. -> =
        The inner core is solid. -> =
        It takes 8 minutes for sunlight to reach Earth. -> =
        It's a Mad, Mad World premiered in 1963. -> =
        My Fair Lady opened in 1956. -> =
        When it opened in 1932, the Orrin Bridge had two lanes. -> =
        Ada Quill lost her seat in 1990. -> =
        Nora Vell began her acting career in 1970. -> =
        Tom Marot was drafted against his will in his last year at school. -> =
        Hugh Tarn's mother left him in 1850. -> =
        The company, Corvane, was founded in 1890. -> =
        The poem by Ada Quill won a prize in the same year it was printed. -> =
    """,
    "deux ponts": """
        Commençons par le pont d'Orrin.
        Il a été inauguré en 1932. -> Le pont d'Orrin a été inauguré en 1932.
        Son tablier mesure 410 mètres. -> Le tablier du pont d'Orrin mesure 410 mètres.
        Il a été conçu par Jean Marot. -> Le pont d'Orrin a été conçu par Jean Marot.
        Il est mort en 1950. -> Jean Marot est mort en 1950.
        Passons maintenant au viaduc de Vell.
        En 1961, il a été élargi. -> En 1961, le viaduc de Vell a été élargi.
        Le viaduc compte 12 arches. -> Le viaduc de Vell compte 12 arches.
        Il y a 300 ponts en Vessanie. -> =
        Revenons au pont d'Orrin.
        Ce pont a coûté 4 millions de francs. -> Le pont d'Orrin a coûté 4 millions de francs.
        Le pont d'Orrin est plus long que le pont de Marlow. -> =
        Il mesure 900 mètres. -> ?
        Maintenant, la tour Ketter.
        Elle mesure 90 mètres. -> La tour Ketter mesure 90 mètres.
    """,
    "reines et entreprises": """
        La reine Isolde a régné pendant 30 ans. -> =
        Elle est née en 1340. -> Isolde est née en 1340.
        Son successeur, Aldric II, a été couronné en 1402. -> Le successeur d'Isolde, Aldric II, a été couronné en 1402.
        Il a construit 12 châteaux. -> Aldric II a construit 12 châteaux.
        Parlons de Corvane.
        L'entreprise emploie 400 personnes. -> Corvane emploie 400 personnes.
        Elle a été fondée en 1890. -> Corvane a été fondée en 1890.
        Corvane a racheté la société Brandt en 2020. -> =
        L'entreprise possède 9 usines. -> ?
    """,
}  # fmt: skip


def facts(*spoken, gap=0):
    segments = (
        Segment(start=(5 + gap) * n, end=(5 + gap) * n + 5, text=text)
        for n, text in enumerate(spoken)
    )
    window = Window(video=Video(id="v"), transcript=Transcript(segments=tuple(segments)))
    return [s for s in first_pass.cut(window, Budget()).statements if s.claim]


def lines_of(talk):
    return [line.strip().partition(" -> ")[::2] for line in TALKS[talk].strip().splitlines()]


@pytest.mark.parametrize("talk", TALKS)
def test_each_claim_of_a_talk_names_its_own_subject_or_none(talk):
    lines = lines_of(talk)
    found = facts(*(said for said, _ in lines))
    assert [(s.quote, "?" if s.unknown_subject else s.claim) for s in found] == [
        (said, said if claim == "=" else claim) for said, claim in lines if claim
    ]


@pytest.mark.parametrize("talk", ["two bridges", "kings and queens", "two firms", "deux ponts"])
def test_without_capitals_most_pronouns_still_resolve_and_none_wrongly(talk):
    def bare(text):
        return text.lower().translate(str.maketrans("", "", ".,?"))

    lines = lines_of(talk)
    expected = {bare(claim) for _, claim in lines if len(claim) > 1}
    found = facts(*(bare(said) for said, _ in lines))
    resolved = {bare(s.claim) for s in found if s.resolved and not s.unknown_subject}
    assert resolved <= expected
    assert len(resolved) > len(expected) / 2


def test_a_claim_records_what_was_said_and_what_it_meant():
    [fact] = facts("Now the Statue of Vell.", "The statue is 30 metres high.")
    assert fact.resolved == (Resolved(said="The statue", meant="the Statue of Vell"),)
    assert fact.quote == "The statue is 30 metres high."


def test_a_subject_goes_stale_after_a_silence_or_a_digression():
    dam, height = "The Orrin Dam opened in 1936.", "It is 168 metres tall."
    assert not facts(dam, height)[-1].unknown_subject
    assert facts(dam, height, gap=60)[-1].unknown_subject
    assert facts(dam, "Thank you.", "I agree.", "You know me.", height)[-1].unknown_subject


def test_a_rebuttal_names_its_subject_too():
    last = facts("Now the Orrin Dam.", "People say it opened in 1906.", "That's false.")[-1]
    assert last.claim == "It is not true that the Orrin Dam opened in 1906."


@pytest.mark.parametrize(
    ("title", "sentences", "subject"),
    [
        ("Orrin Dam - Dams Example", ["It is 168 metres tall."], "Orrin Dam"),
        ("Vell (film)", ["Quill met Marot.", "The film won 8 awards."], "Vell"),
        ("Orrin Dam", ["The Vell Dam opened in 1901.", "It is 40 metres tall."], "the Vell Dam"),
        ("Orrin Dam", ["The Vell Dam opened in 1901.", "The dam is 40 m tall."], "the Vell Dam"),
        ("Orrin Dam", ["It replaced the Vell Dam.", "It is 40 metres tall."], None),
        ("Ada Quill", ["Quill studied with Jean Marot.", "She died in 1950."], "Ada Quill"),
        ("King Aldric", ["He was succeeded by Edric.", "He died in 1450."], None),
        ("Orrin Dam", ["Most dams leak a little."], None),
        ("", ["the orrin dam opened in 1936", "it is 168 metres tall"], "the orrin dam"),
    ],
)
def test_on_a_page_the_sentence_before_outranks_the_title(title, sentences, subject):
    tracker = SubjectTracker(title=title)
    assert [tracker.read(sentence) for sentence in sentences][-1].subject == subject
