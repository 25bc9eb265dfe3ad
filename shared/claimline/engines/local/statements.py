"""From sentences to statements: what each one claims, and about what."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from claimline.engines.local import talk, wording
from claimline.engines.local.clauses import main_clauses
from claimline.engines.local.corrections import corrected, corrects
from claimline.engines.local.first_person import in_the_speakers_name
from claimline.engines.local.kinds import is_specific, kind_of, strength_of
from claimline.engines.local.on_screen import with_a_subject
from claimline.engines.local.speech import Sentence
from claimline.engines.local.subjects import Resolution, SubjectTracker
from claimline.engines.local.tagging import with_capitals
from claimline.engines.local.terms import terms
from claimline.engines.local.tiling import MAX_PASSAGE_SECONDS
from claimline.engines.local.topics import announces_a_topic
from claimline.method.constants import MAX_CLAIM_CHARS
from claimline.method.passage import Kind, Statement

# After so long with no words, the picture may have changed the subject.
_STALE_SECONDS = 30.0


def statements_of(sentences: Sequence[Sentence], language: str = "en") -> list[Statement]:
    """One for each sentence or independent clause, or for each pair that makes a rebuttal."""
    return list(_Cutter(language).statements(_with_their_corrections(sentences, language)))


class _Cutter:
    def __init__(self, language: str) -> None:
        self._language = language
        self._subjects = SubjectTracker(language)

    def statements(self, sentences: list[Sentence]) -> Iterator[Statement]:
        language = self._language
        meant = [self._meant(sentence) for sentence in sentences]
        tidied = [wording.tidy(text or "", language) for text in meant]
        index = 0
        while index < len(sentences):
            sentence, words, text = sentences[index], meant[index], tidied[index]
            if index and sentence.start - sentences[index - 1].end > _STALE_SECONDS:
                self._subjects.forget()
            if sentence.written and sentence.written.heading:
                self._subjects.turn_to(sentence.written.heading)
            index += 1
            is_denied = index < len(sentences) and wording.is_denial(tidied[index], language)
            reported = wording.hearsay(text, language)
            if not words:
                # Too long to read, or a slip whose repair is unclear: it may have named anything.
                self._subjects.forget()
                yield _unclaimed(sentence, "none")
            elif announces_a_topic(opening := wording.without_filler(words, language), language):
                self._subjects.read(opening)
                yield _unclaimed(sentence, "none")
            elif thesis := wording.rebutted_thesis(text, language):
                yield self._rebuttal(sentence, thesis)
            elif reported and is_denied and sentences[index].speaker == sentence.speaker:
                yield self._rebuttal(_joined(sentence, sentences[index]), reported)
                index += 1
            elif reported or (is_denied and not wording.is_negative(text, language)):
                # What "people say", or what is rejected in the next breath, is not the speaker's.
                self._subjects.read(wording.as_sentence(reported or text))
                yield _unclaimed(sentence, "none")
            else:
                yield from (self._plain(*clause) for clause in self._clauses(sentence, text))

    def _meant(self, sentence: Sentence) -> str | None:
        if len(sentence.text) >= MAX_CLAIM_CHARS:
            return None
        text = sentence.text
        if sentence.written and sentence.written.shown:
            text = with_a_subject(text, self._language)
        return corrected(with_capitals(text, self._language), self._language)

    def _clauses(self, sentence: Sentence, text: str) -> Iterator[tuple[Sentence, str]]:
        """Each independent clause, with its share of the time and its tidied words."""
        language = self._language
        clauses = [] if sentence.guessed else main_clauses(sentence.text, language)
        is_whole = len(clauses) < 2 or text != wording.tidy(sentence.text, language)
        if is_whole or kind_of(text, language) != "fact":
            yield sentence, text
            return
        pace = (sentence.end - sentence.start) / sum(map(len, clauses))
        start = sentence.start
        for clause in clauses:
            end = min(start + pace * len(clause), sentence.end)
            part = replace(sentence, text=clause, start=start, end=end)
            yield part, wording.tidy(clause, language)
            start = end

    def _plain(self, sentence: Sentence, text: str) -> Statement:
        language = self._language
        claim = wording.without_belief(text, language)
        # The capital that tidying adds would say that the rest are missing on purpose.
        has_no_capitals = sentence.text.islower() and claim[1:].islower()
        read = self._subjects.read(claim.lower() if has_no_capitals else claim)
        read = read._replace(text=wording.as_sentence(read.text))
        # A name in place of "it" does not turn a belief or a taste into a fact.
        about_a_name = read.subject is not None and claim == text
        kind = kind_of(read.text if about_a_name else text, language, guessed=sentence.guessed)
        read = in_the_speakers_name(read, sentence.speaker, language)
        if kind == "personal" and talk.cue(language, "wording.in_office").search(text):
            kind = kind_of(read.text, language, guessed=sentence.guessed)
        if kind != "fact":
            return _unclaimed(sentence, kind)
        return self._fact(sentence, read, read.text, f"The speaker says: {text}")

    def _rebuttal(self, sentence: Sentence, thesis: str) -> Statement:
        language = self._language
        read = in_the_speakers_name(self._subjects.read(thesis), sentence.speaker, language)
        if len(terms(read.text, language)) < 2:
            return _unclaimed(sentence, "none")
        summary = f"The speaker rejects the claim that {wording.as_clause(thesis, language)}."
        fact = self._fact(sentence, read, wording.denied(read.text, language), summary)
        return fact.but(rebuttal=fact.claim is not None)

    def _fact(self, sentence: Sentence, read: Resolution, claim: str, summary: str) -> Statement:
        language = self._language
        if len(claim) > MAX_CLAIM_CHARS:
            return _unclaimed(sentence, "none")
        return _unclaimed(sentence, "fact").but(
            summary=summary,
            claim=claim,
            resolved=read.resolved,
            unknown_subject=read.unknown or wording.depends_on_the_speaker(read.text, language),
            unmeasured_language=not talk.is_known(language),
            strength=strength_of(sentence.text, language),
            specific=is_specific(claim, language),
        )


def _unclaimed(sentence: Sentence, kind: Kind) -> Statement:
    return Statement(
        start=sentence.start,
        end=sentence.end,
        kind=kind,
        quote=sentence.text,
        speaker=sentence.speaker,
    )


def _joined(first: Sentence, second: Sentence) -> Sentence:
    return replace(first, text=f"{first.text} {second.text}", end=second.end)


def _with_their_corrections(sentences: Sequence[Sentence], language: str) -> list[Sentence]:
    joined: list[Sentence] = []
    for sentence in sentences:
        last = joined[-1] if joined else None
        if (
            last
            and last.speaker == sentence.speaker
            and sentence.end - last.start <= MAX_PASSAGE_SECONDS
            and len(last.text) + len(sentence.text) < MAX_CLAIM_CHARS
            and corrects(sentence.text, last.text, language)
        ):
            joined[-1] = _joined(last, sentence)
        else:
            joined.append(sentence)
    return joined
