from claimline.evidence.excerpts import MAX_CHARS, excerpts, excerpts_around

MYTH = "A post says that marrowleaf tea cures asthma."
FILLER = " ".join(f"Marrowleaf tea was sold at fair number {n}." for n in range(90))


def test_a_fact_checks_verdict_is_shown_though_it_has_none_of_the_claims_words():
    text = f"{MYTH} {FILLER}\nOur ruling\nNothing bears it out. We rate it False.\nSubscribe today."
    shown = excerpts(text, "Marrowleaf tea cures asthma.")
    assert MYTH in shown[0]
    assert "We rate it False." in shown[-1]
    assert sum(map(len, shown)) <= 1.05 * MAX_CHARS


def test_a_fact_checkers_page_with_no_verdict_is_shown_to_its_end():
    text = f"{MYTH} {FILLER} So nobody should give up their inhaler."
    assert excerpts_around(text, [0], is_a_check=True)[-1].endswith("inhaler.")
    assert not excerpts_around(text, [0])[-1].endswith("inhaler.")
