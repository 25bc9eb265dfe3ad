from claimline.inputs.media.words import Word, segments_of


def spoken(text, pauses=(), doubts=()):
    """A word every 0.4 s; `|` splits one into pieces; a pause of 0.7 s comes before `pauses`."""
    time = 0
    for word in text.split():
        time += 0.7 * (word in pauses)
        for piece in f" {word}".split("|"):
            yield Word(time, time + 0.4, piece, 0.6 if piece.strip() in doubts else 0.95)
            time += 0.4


def texts(words):
    return [segment.text for segment in segments_of(words)]


def test_a_number_heard_with_low_confidence_is_marked_in_its_own_sentence():
    first, second = segments_of(spoken("It opened in 1906. It is tall.", doubts=["1906."]))
    assert (first.doubtful, second.doubtful) == (("1906",), ())
    assert first.confidence < second.confidence == 0.95


def test_a_doubt_about_part_of_a_number_is_a_doubt_about_all_of_it():
    [segment] = segments_of(spoken("About 3|,000 people", doubts=[",000"]))
    assert (segment.text, segment.doubtful) == ("About 3,000 people", ("3,000",))


def test_speech_with_no_punctuation_gets_full_stops_at_pauses_before_capitals():
    words = spoken("The lake fell The dam in Ardle held", pauses=["The"])
    assert texts(words) == ["The lake fell.", "The dam in Ardle held"]


def test_a_pause_before_a_name_adds_no_full_stop_to_punctuated_speech():
    assert texts(spoken("It was built by Ardle.", pauses=["Ardle."])) == ["It was built by Ardle."]


def test_an_endless_sentence_is_cut_into_short_segments():
    segments = list(segments_of(spoken("and " * 100)))
    assert max(segment.end - segment.start for segment in segments) <= 8.01
    assert sum(len(segment.text.split()) for segment in segments) == 100
