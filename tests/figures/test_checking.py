"""Every sentence here is fictional."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimline.figures.checking import Figures
from claimline.figures.said import Said
from claimline.figures.states import is_a_changing_state

RENTS = "The average rent in Varnley rose from €1,000 in 2010 to €2,050 in 2023."
DEPTH = "Lake Imber is 64 metres deep."


def figures(claim, quote, language="en"):
    return Figures(Said(claim, language), Said(quote, language))


def dropped(claim, quote, language="en"):
    """The sides that may not be taken."""
    sides = {"supports": True, "contradicts": False}
    checked = figures(claim, quote, language)
    return {side for side, supports in sides.items() if checked.objection(supports=supports)}


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("Lake Imber is 640 metres deep.", DEPTH),
        ("Lake Imber is 66 metres deep.", DEPTH),
        ("Lake Imber is 640 metres deep.", "At its deepest, the lake reaches 64 metres."),
        ("The Tessock canal is 30 miles long.", "The Tessock canal is 30 kilometres long."),
        ("Morvia has 7 billion people.", "Morvia has a population of 7 million."),
        ("The bridge cost 7 billion.", "The bridge cost 7 million to build."),
        ("The bridge cost $5 million.", "The bridge cost €5 million."),
        ("The mill employs 5,000 staff.", "The mill employs 500 workers."),
        ("The laser emits 5 MW.", "The laser emits 5 mW."),
        ("The park covers 40 square miles.", "The park covers 40 square kilometres."),
        ("The pier opened in 1927.", "The pier opened in 1972."),
        ("A clerk earns $8,000 a month.", "A clerk earns $8,000 a year."),
        ("More than 40 percent voted by post.", "Nearly 40 percent voted by post."),
        ("More than 500 homes flooded.", "In all, 480 homes flooded."),
        ("Up to 200 homes flooded.", "In all, 900 homes flooded."),
        ("Rents in Varnley have tripled since 2010.", RENTS),
        ("Rents in Varnley have halved since 2010.", RENTS),
        ("Rents in Varnley rose by a third.", RENTS),
        ("Rents in Varnley have doubled.", "Rents in Varnley have risen by 20%."),
        ("Rents in Varnley have doubled.", "Rents in Varnley have tripled."),
        ("Sales doubled.", "Sales rose from 1200 to 1500."),
        ("Sales more than doubled.", "Sales reached 170 units, up from 100 units."),
        ("A third of the members voted.", "Only 90 of the 900 members voted."),
        ("Ardle has a higher tax than Norrick.", "Ardle's tax is 3%, compared with 7% in Norrick."),
        ("The Orla is twice as long as the Tess.", "The Orla is 90 km long and the Tess 80 km."),
        ("The museum had 2000 visitors.", "The museum had 200 visitors."),
        ("Visits doubled.", "In 2010 there were 4,000 visits. In 2020 there were 4,400."),
        ("Half of the homes have wells.", "Of the 800 homes, 100 have wells."),
        ("The fare is double what it was in 2010.", "The fare rose from $10 in 2010 to $12."),
        ("60% of voters back the plan.", "40% of voters back the plan."),
    ],
)
def test_figures_that_belie_a_claim_cannot_support_it_and_may_contradict_it(claim, quote):
    assert dropped(claim, quote) == {"supports"}


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        (DEPTH, DEPTH),
        ("Lake Imber is 210 feet deep.", DEPTH),
        ("Lake Imber is more than 50 metres deep.", DEPTH),
        ("The canal is 30 miles long.", "The canal runs for 48 km."),
        ("Dharvani has 1.2 million residents.", "Dharvani has 12 lakh residents."),
        ("Rents in Varnley have doubled since 2010.", RENTS),
        ("Rents in Varnley have more than doubled.", RENTS),
        ("Rents in Varnley have doubled.", "Rents in Varnley are up 100%."),
        ("Crime in Ardle has halved.", "Crime in Ardle fell from 800 cases to 400 cases."),
        ("Crime in Ardle fell by a third.", "Crime in Ardle fell to 600 cases from 900."),
        ("A third of the members voted.", "Of late, 300 of the 900 members voted."),
        ("One in five children is poor.", "In all, 20.4% of children are poor."),
        ("Norrick has a higher tax than Ardle.", "Ardle's tax is 3%, compared with 7% in Norrick."),
        ("The flu killed about 50,000 people.", "The flu killed between 17,000 and 90,000 people."),
    ],
)
def test_figures_that_bear_a_claim_out_cannot_contradict_it(claim, quote):
    assert dropped(claim, quote) == {"contradicts"}


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("The flood killed 50,000 people.", "The flood killed more than 20,000 people."),
        (
            "The plague killed 200,000 people.",
            "The plague killed between 75,000 and 200,000 people.",
        ),
        ("The battery lasts 20 hours.", "The battery lasts up to 20 hours."),
        ("Morvia's debt is $2 billion.", "Morvia's deficit is $2 billion."),
        ("Orla Mills made a profit of €5 million.", "Orla Mills had revenue of €5 million."),
        ("Wind supplies half of Morvia's energy.", "Wind supplies half of Morvia's electricity."),
        ("The drug halves the risk of stroke.", "The drug halved the risk of stroke in rats."),
        ("Morvia has wiped out its debt.", "Morvia has wiped out its deficit."),
        ("The crash killed 40 people.", "The crash injured 40 people."),
        ("Lake Imber is 64 metres wide.", DEPTH),
    ],
)
def test_a_limit_or_another_measure_takes_neither_side(claim, quote):
    assert dropped(claim, quote) == {"supports", "contradicts"}


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("Rents in Varnley fell last year.", "Rent growth in Varnley fell last year."),
        ("Prices fell in 2023.", "Inflation fell in 2023, from 10 percent to 4 percent."),
        ("Food prices have come down.", "Food price inflation in the far north has come down."),
        ("The debt fell.", "The deficit fell."),
        ("Rents in Varnley have doubled.", "Rent growth in Varnley has doubled."),
        ("Its profit was €5 million.", "Its revenue was €5 million and its profit €2 million."),
        ("The rate rose by 2 percent.", "The rate rose by 2 percentage points."),
    ],
)
def test_a_figure_for_something_else_is_no_support(claim, quote):
    assert "supports" in dropped(claim, quote)


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("The wreck killed 30 people.", "The wreck killed 20 people on deck and 10 people below."),
        ("40% of voters opposed the plan.", "60% of voters supported the plan."),
        ("The mill takes $12 million a year.", "The mill takes $1 million a month."),
        ("A clerk earns $40,000 a year.", "A clerk earns $20 an hour."),
        ("The pier opened in 1937.", "Work on the pier began in 1933. It opened four years later."),
        ("In 2020 the mill shut.", "The mill, which had run since 1890, has shut."),
        ("About 1,500 people drowned.", "In all, 1,517 people drowned."),
        ("1,500 people drowned.", "In all, 1,517 people drowned."),
        ("The bridge cost $6 million.", "The bridge cost €5 million."),
        ("The dam is not 90 metres tall.", "The dam is 64 metres tall."),
        ("She has three sons.", "She has five children, of whom Tom, Ned and Al are the boys."),
        ("The hall holds 5,000 people.", "The hall holds up to 5,000 people."),
        ("The rate rose by 50%.", "The rate rose from 4% to 6%."),
        ("The rate rose by 2 percentage points.", "The rate rose from 4% to 6%."),
        ("The fare rose to €200.", "The fare rose from €75 to €200."),
        ("The fare rose by €125.", "The fare rose from €75 to €200."),
        ("The economy grew by 3%.", "Growth slowed to 3%."),
        ("Prices are still rising.", "Inflation eased to 3%."),
        ("Solar energy supplies 10% of homes.", "Solar electricity supplies 10% of homes."),
        ("The fire killed 40.", "The fire claimed 40 lives and injured 100."),
        ("The tower is 300 metres tall.", "The tower, 125 metres wide, rises 984 feet."),
        ("The tower is 300 metres tall.", "Its four feet stand 125 metres apart on the riverbank."),
        ("The ice has shrunk over the past 30 years.", "The ice has shrunk for the past 50 years."),
        ("The fumes killed five.", "In some cases, as here with five, fumes suffocate."),
        ("Between 10 and 20 people died.", "In all, 15 people died."),
        ("He was 80 when he died.", "He died in 1980, leaving 3 children."),
        ("Most of the 50 states ban it.", "It is banned in 38 states."),
        ("The firm cut 500 jobs.", "The firm's staff went from 2,000 to 1,500."),
        ("Two people died.", "A man and a woman died, and 14 people were rescued."),
        ("The dam is 90 metres tall.", "The dam, 300 metres long, is as tall as thirty storeys."),
        ("Six thousand went missing.", "What went missing was worth ¥40,000."),
        ("Owls eat small animals.", "Owls eat mice."),
        ("Sales have doubled.", "Sales have doubled, and prices rose from €4 to €5."),
        ("The war lasted 6 years.", "The war ran from 1839 to 1845, with a truce of 2 years."),
    ],
)
def test_a_right_paraphrase_keeps_its_support(claim, quote):
    assert "supports" not in dropped(claim, quote)


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        (DEPTH, "It is a myth that Lake Imber is 64 metres deep."),
        (DEPTH, "Lake Imber was 64 metres deep until it silted up."),
        ("The 300-metre tower is made of wood.", "The 300-metre tower is made of iron."),
        ("Ardle beat Norrick by 12 points.", "Norrick beat Ardle by 12 points."),
        ("Exports rose by 5%.", "Exports fell by 5%."),
        ("The debt fell by $2 billion.", "It was not so: the deficit fell by $2 billion."),
        ("Prices fell.", "Inflation rose to 5%."),
    ],
)
def test_a_contradiction_that_does_not_rest_on_the_figures_stands(claim, quote):
    assert "contradicts" not in dropped(claim, quote)


def test_a_figure_that_the_title_gives_is_not_belied_by_another_in_the_quotation():
    claim, quote = Said("600 masks were stolen."), "In all, 40 masks were stolen from one ward."
    assert Figures(claim, Said(quote)).objection(supports=True)
    assert not Figures(claim, Said(quote, title="600 masks stolen")).objection(supports=True)


def test_french_figures_are_held_likewise():
    quote = "Les loyers de Sérigné sont passés de 400 € à 810 €."
    assert dropped("Les loyers de Sérigné ont triplé.", quote, "fr") == {"supports"}
    assert dropped("Les loyers de Sérigné ont doublé.", quote, "fr") == {"contradicts"}
    across = Figures(Said("Le lac Imber fait 640 mètres.", "fr"), Said(DEPTH))
    assert across.objection(supports=True)


@pytest.mark.parametrize(
    ("claim", "quote", "decided"),
    [
        (
            "Rents in Varnley have doubled since 2010.",
            RENTS,
            (True, "€2,050 ÷ €1,000 = 2.05 (+105%)"),
        ),
        (
            "Rents in Varnley have tripled since 2010.",
            RENTS,
            (False, "€2,050 ÷ €1,000 = 2.05 (+105%)"),
        ),
        ("Lake Imber is 210 feet deep.", DEPTH, (True, "64 metres → 210 ≈ 210 feet")),
        ("Lake Imber is 64 feet deep.", DEPTH, (False, "64 metres → 210 ≠ 64 feet")),
        ("Rents in Varnley have tripled since 2000.", RENTS, None),
        ("Rents in Ardle have doubled since 2010.", RENTS, None),
        ("Rents in Varnley have doubled since 2010.", RENTS.replace("average", "office"), None),
        ("Rents in Varnley have doubled since 2010.", RENTS.replace("rose", "could rise"), None),
    ],
)
def test_arithmetic_decides_only_where_all_else_is_the_same(claim, quote, decided):
    assert figures(claim, quote).decision() == decided


METRES = {"metres": 1, "kilometres": 1000, "feet": 0.3048, "miles": 1609.344, "yards": 0.9144}
SIZES = st.integers(12, 980)


@settings(derandomize=True, max_examples=150)
@given(
    SIZES,
    st.sampled_from(list(METRES)),
    st.sampled_from(list(METRES)),
    st.sampled_from([0.01, 0.1, 0.5, 2, 10, 1000]),
)
def test_no_wrong_side_on_a_length_stands_in_any_unit(size, unit, other, factor):
    quote, same = f"The Orla road is {size} {unit} long.", size * METRES[unit] / METRES[other]
    right, wrong = (
        f"The Orla road is {value:,.5f} {other} long." for value in (same, same * factor)
    )
    assert dropped(right, quote) == {"contradicts"}
    assert dropped(wrong, quote) == {"supports"}


RATIOS = {"doubled": 2, "tripled": 3, "halved": 0.5, "risen by half": 1.5, "fallen by 20%": 0.8}


@settings(derandomize=True, max_examples=150)
@given(
    SIZES,
    st.sampled_from(list(RATIOS)),
    st.sampled_from(list(RATIOS)),
    st.sampled_from(["{}", "{:,}", "${:,}", "{} tonnes"]),
)
def test_no_wrong_side_on_a_ratio_stands(size, said, true, form):
    before, after = form.format(10 * size), form.format(round(10 * size * RATIOS[true]))
    quote = f"Output at the Orla mill went from {before} in 2010 to {after} in 2020."
    wrong = "contradicts" if said == true else "supports"
    assert dropped(f"Output at the Orla mill has {said} since 2010.", quote) == {wrong}


@pytest.mark.parametrize(
    ("claim", "changes"),
    [
        ("The league has 19 members.", True),
        ("The league, founded in 1920, has 19 clubs.", True),
        ("Ilsa Brandvold is the mayor of Varnley.", True),
        ("Ilsa Brandvold has been mayor since 2008.", True),
        ("The zoo has 14 elephants.", True),
        ("She's the mayor.", True),
        ("A football team has 11 players.", False),
        ("A ticket costs 12 euros.", True),
        ("Unemployment is 5 percent.", True),
        ("The Orla tower is the tallest building in Morvia.", True),
        ("She holds the record for the mile.", True),
        ("The league was founded in 1920.", False),
        ("In 2009 the league has 19 members.", False),
        ("Ilsa Brandvold was the mayor of Varnley.", False),
        ("The dam is 168 metres tall.", False),
        ("A spider has eight legs.", False),
        ("Mount Verre is the highest mountain in Morvia.", False),
        ("The hall is named after the king.", False),
        ("The bridge cost $5 million.", False),
    ],
)
def test_an_office_a_count_a_price_and_a_record_change_with_time(claim, changes):
    assert is_a_changing_state(Said(claim)) is changes
