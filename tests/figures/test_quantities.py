import pint
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.figures.quantities import quantities, reworded
from claimline.figures.units import _SIZES, unit_named
from claimline.language.packs import language_data, languages_with


def read(text, language="en"):
    return [(figure.value, figure.measure) for figure in quantities(text, language)]


@pytest.mark.parametrize(
    ("text", "value", "measure"),
    [
        ("1,200 homes", 1200, "count"),
        ("$1.5 billion", 1.5e9, "$"),
        ("two and a half million euros", 2.5e6, "€"),
        ("half a million homes", 5e5, "count"),
        ("one hundred and sixty-eight metres", 168, "length"),
        ("two hundred and ten thousand homes", 210_000, "count"),
        ("one million two hundred thousand homes", 1_200_000, "count"),
        ("three point five per cent", 3.5, "percent"),
        ("a fifth of homes", 20, "percent"),
        ("three quarters of homes", 75, "percent"),
        ("one in four homes", 25, "percent"),
        ("in nineteen thirty six", 1936, "year"),
        ("in twenty twenty", 2020, "year"),
        ("in 1936", 1936, "year"),
        ("1936 metres", 1936, "length"),
        ("minus 40 degrees Celsius", -40, "temperature"),
        ("two point seven five percent", 2.75, "percent"),
        ("a quarter of a million", 250_000, "count"),
        ("nineteen oh five", 1905, "year"),
        ("in ten sixty six", 1066, "year"),
        ("twenty twenty one", 2021, "year"),
        ("two thousand and five", 2005, "year"),
        ("ten degrees below zero", -10, "degrees"),
        ("it was −12 °C", -12, "temperature"),
        ("212 °F", 100, "temperature"),
        ("a hundred and twelve homes", 112, "count"),
        ("a million and a half homes", 1.5e6, "count"),
        ("one point five million homes", 1.5e6, "count"),
        ("two trillion dollars", 2e12, "$"),
        ("two dozen homes", 24, "count"),
        ("a rise of .5%", 0.5, "percent"),
        ("US$5m", 5e6, "$"),
        ("$2000", 2000, "$"),
        ("thirty seconds", 30 / 3600, "duration"),
        ("half an hour", 0.5, "duration"),
        ("two decades", 20 * 8766, "duration"),
        ("1/4 of homes", 25, "percent"),
        ("one third of homes", 100 / 3, "percent"),
        ("a 40-metre wall", 40, "length"),
        ("60 miles per hour", 96.56064, "speed"),
        ("it weighs 100 pounds", 45.359237, "mass"),
        ("it costs 100 pounds", 100, "£"),
        ("2000 people", 2000, "count"),
        ("Yesterday 300 homes flooded", 300, "count"),
        ("450² people", 450, "count"),
        ("5 may be lost", 5, "count"),
        ("in 44 BC", -44, "year"),
        ("it fell in 476.", 476, "year"),
        ("the twenty-first president", 21, "ordinal"),
    ],
)
def test_a_figure_is_read_however_it_is_written(text, value, measure):
    assert [(q.value, q.measure) for q in quantities(text)] == [(pytest.approx(value), measure)]


@pytest.mark.parametrize(
    ("text", "value", "measure"),
    [
        *((f"12{space}400 foyers", 12_400, "count") for space in " \u00a0\u202f\u2009."),
        ("3,5 %", 3.5, "percent"),
        ("trois virgule cinq pour cent", 3.5, "percent"),
        ("cent douze mètres", 112, "length"),
        ("quatre-vingt-dix-neuf foyers", 99, "count"),
        ("2 millions d’euros", 2e6, "€"),
        ("deux millions et demi de dollars", 2.5e6, "$"),
        ("27,5 milliards de dollars", 27.5e9, "$"),
        ("25 cents", 25, "count"),
        ("3 M€", 3e6, "€"),
        ("un demi-million de foyers", 5e5, "count"),
        ("un million de foyers", 1e6, "count"),
        ("un tiers des foyers", 100 / 3, "percent"),
        ("les trois quarts des foyers", 75, "percent"),
        ("la moitié des foyers", 50, "percent"),
        ("un Français sur quatre", 25, "percent"),
        ("un quart d'heure", 0.25, "duration"),
        ("deux heures et demie", 2.5, "duration"),
        ("moins dix degrés", -10, "degrees"),
        ("au moins dix degrés", 10, "degrees"),
        ("en mille neuf cent soixante et un", 1961, "year"),
        ("en 52 av. J.-C.", -52, "year"),
        ("le 2e pont", 2, "ordinal"),
    ],
)
def test_a_french_figure_is_read_however_it_is_written(text, value, measure):
    assert read(text, "fr") == [(pytest.approx(value), measure)]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("on 19 May 1961", "en"),
        ("May 19th, 1961", "en"),
        ("the nineteenth of may nineteen sixty one", "en"),
        ("may nineteen nineteen sixty one", "en"),
        ("1961-05-19", "en"),
        ("5/19/1961", "en"),
        ("le 19 mai 1961", "fr"),
        ("le 19/05/1961", "fr"),
    ],
)
def test_a_full_date_is_a_day_a_month_and_a_year(text, language):
    assert set(read(text, language)) == {(19, "day"), (5, "month"), (1961, "year")}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("two to three million homes", [2e6, 3e6]),
        ("10-20 km", [1e4, 2e4]),
        ("the war of 1914–18", [1914, 1918]),
        ("from 27 to 14 BC", [-27, -14]),
    ],
)
def test_the_ends_of_a_range_share_what_only_one_states(text, values):
    assert [value for value, _ in read(text)] == values


def test_a_language_with_no_data_has_its_digits_and_symbols_read():
    assert read("1961: 12.400 km, 3,5 %", "de") == [
        (1961, "year"),
        (12_400_000, "length"),
        (3.5, "percent"),
    ]


@pytest.mark.parametrize("code", languages_with("numbers"))
def test_every_unit_in_the_data_is_one_that_can_be_converted(code):
    assert all(unit_named(name).size > 0 for name in language_data(code, "numbers")["units"])


@pytest.mark.parametrize("text", ["un pont neuf", "une fois", "des millions de gens", "Louis XIV"])
def test_what_only_looks_like_a_french_figure_is_not_one(text):
    assert quantities(text, "fr") == []


@pytest.mark.parametrize(
    "text",
    [
        *("CO2", "one of them", "as shown [3]", "a third attempt", "as shown.[3, 4]"),
        *("it employs people.12 It", "Apollo 11 landed", "COVID-19", "a B-52", "Henry VIII"),
        *(
            "millions of homes",
            "several million homes",
            "at first",
            "was first printed",
            "the First World War",
        ),
        *("Theresa May", "a song by June Carter", "at 10:30", "a 3D film", "in her sixties"),
    ],
)
def test_what_only_looks_like_a_figure_is_not_one(text):
    assert quantities(text) == []


@pytest.mark.parametrize(
    ("claimed", "stated", "agrees", "clashes"),
    [
        ("about 20%", "about a fifth of them", True, False),
        ("168 metres", "551 feet", True, False),
        ("1.2 million homes", "1,234,000 homes", True, False),
        ("more than 150 metres", "168 metres", True, False),
        ("more than 200 metres", "168 metres", False, True),
        ("170 metres", "168 metres", False, False),
        ("about 100 metres", "115 metres", False, False),
        ("1906", "1936", False, True),
        ("20 percent", "35 percentage points", False, False),
        ("300 homes", "40 farms", False, False),
        ("$300", "€900", False, False),
        ("two million homes", "2.4 million homes", False, False),
        ("the 1960s", "1963", True, False),
        ("the 1960s", "1975", False, True),
        ("1963", "the 1960s", False, False),
        ("the sixties", "the nineteen sixties", True, False),
        ("the 19th century", "the 1860s", True, False),
        ("the nineteenth century", "1936", False, True),
        ("the 5th century BC", "450 BC", True, False),
        ("before 1950", "1936", True, False),
        ("before 1950", "after 1950", False, False),
        ("1503", "c. 1500", False, False),
        ("in March", "in April", False, True),
        ("the first bridge", "the second bridge", False, True),
        ("the first bridge", "the 1st bridge", True, False),
        ("the first bridge", "the second king", False, False),
        ("100 °C", "212 degrees Fahrenheit", True, False),
        ("100 °C", "100 °F", False, True),
        ("a rise of 2 °C", "a rise of 3.6 °F", True, False),
        ("40 degrees", "40 °F", True, False),
    ],
)
def test_figures_agree_clash_or_do_neither(claimed, stated, agrees, clashes):
    [claim], [source] = quantities(claimed), quantities(stated)
    assert (claim.borne_out_by(source), claim.clashes_with(source)) == (agrees, clashes)


@pytest.mark.parametrize(
    ("french", "english", "agrees", "clashes"),
    [
        ("168 mètres", "551 feet", True, False),
        ("plus de 200 mètres", "551 feet", False, True),
        ("2,5 milliards de dollars", "$2.5 billion", True, False),
        ("1,234 km", "1,234 km", False, True),
        ("12 400 habitants", "a population of 12,400", True, False),
        ("12 400 habitants", "40,000 people", False, True),
        ("300 employés", "450 employees", False, True),
        ("300 fermes", "450 homes", False, False),
        ("au XIXe siècle", "1886", True, False),
        ("les années soixante", "1975", False, True),
        ("les années 1960", "1963", True, False),
        ("en août", "in August", True, False),
    ],
)
def test_figures_are_compared_across_languages(french, english, agrees, clashes):
    [claim], [source] = quantities(french, "fr"), quantities(english)
    assert (claim.borne_out_by(source), claim.clashes_with(source)) == (agrees, clashes)


def test_a_year_within_a_range_does_not_clash_but_another_end_does():
    _, end = quantities("from 1914 to 1918")
    assert not quantities("in 1916")[0].clashes_with(end)
    assert quantities("from 1914 to 1917")[1].clashes_with(end)


def test_a_figure_inside_a_stated_range_does_not_clash_with_its_ends():
    [claim] = quantities("15 percent")
    assert not any(map(claim.clashes_with, quantities("between 10 and 20 percent")))


def test_the_model_is_shown_an_agreeing_figure_in_the_sources_own_words():
    assert reworded("About 20% of homes leak.", "A fifth of homes leak.") == (
        "About A fifth of homes leak."
    )


PIECES = "a one twenty hundred million and half point in third of 0 1936 3.5 % $ - to m ² ٣ 9e999"
PIECES += " May BC century 1960s / °F oh un cent demi sur XIXe siècle années mai"


@given(
    st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join) | st.text(),
    st.sampled_from(["en", "fr", "de"]),
)
def test_any_text_gives_figures_that_lie_in_it_and_agree_with_themselves(text, language):
    for figure in quantities(text, language):
        assert 0 <= figure.span[0] < figure.span[1] <= len(text)
        assert figure.borne_out_by(figure)
        assert not figure.clashes_with(figure)


@pytest.mark.parametrize(
    ("text", "value", "measure"),
    [
        ("12 lakh residents", 1.2e6, "count"),
        ("two crore voters", 2e7, "count"),
        ("Rs 1.5 lakh crore", 1.5e12, "₹"),
        ("1,25,00,000 homes", 1.25e7, "count"),
        ("4·7%", 4.7, "percent"),
        ("1¼ miles", 2011.68, "length"),
        ("1 1/4 miles", 2011.68, "length"),
        ("one and a quarter miles", 2011.68, "length"),
        ("¾ mile", 1207.008, "length"),
        ("5 feet 11 inches tall", 1.8034, "length"),
        ("five foot eleven.", 1.8034, "length"),
        ("5 ft 11 in", 1.8034, "length"),
        ("5'11\"", 1.8034, "length"),
        ("three quarters in a row", 3, "count"),
        ("the last two quarters", 2, "count"),
        ("the third quarter", 3, "ordinal"),
        ("in Q3", 3, "ordinal"),
    ],
)
def test_a_figure_is_read_as_its_country_or_trade_writes_it(text, value, measure):
    assert read(text) == [(pytest.approx(value), measure)]


def test_every_unit_has_the_size_that_pint_gives_it():
    registry = pint.UnitRegistry()
    for sizes in _SIZES.values():
        base = next(name for name, size in sizes.items() if size == 1)
        for name in sizes:
            ten = registry.Quantity(10, name) if name.isidentifier() else 10 * registry(name)
            unit = unit_named(name)
            assert 10 * unit.size + unit.offset == pytest.approx(ten.m_as(base), rel=1e-5), name
