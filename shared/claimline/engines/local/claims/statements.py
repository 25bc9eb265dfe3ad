"""From sentences to statements: what each one claims, and in what context."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from claimline.engines.local import talk
from claimline.engines.local.claims import wording
from claimline.engines.local.claims.context import Earlier
from claimline.engines.local.claims.corrections import corrected, corrects
from claimline.engines.local.claims.first_person import in_the_speakers_name, name_of_speaker
from claimline.engines.local.claims.kinds import is_specific, kind_of, strength_of
from claimline.engines.local.claims.on_screen import with_a_subject
from claimline.engines.local.claims.sentences import has_no_subject, is_cut_off
from claimline.engines.local.claims.speech import Sentence
from claimline.engines.local.claims.tiling import MAX_PASSAGE_SECONDS
from claimline.engines.local.tagging import with_capitals
from claimline.language.terms import terms
from claimline.method.constants import MAX_CLAIM_CHARS
from claimline.method.report.passage import Kind, Statement

# After so long with no words, the picture may have changed the subject.
_STALE_SECONDS = 30.0
# How many sentences may come between the halves of an interrupted one.
_LONGEST_INTERRUPTION = 3
_BREAK_MARKS = " .…—–-"


def statements_of(sentences: Sequence[Sentence], language: str = "en") -> list[Statement]:
    """Turn sentences into statements, each with its kind and any claim.

    A thesis and its rebuttal make one.
    """
    return list(_Cutter(language).statements(_with_their_corrections(sentences, language)))


class _Cutter:
    def __init__(self, language: str) -> None:
        self._language = language
        self._earlier = Earlier(language)

    def statements(self, sentences: list[Sentence]) -> Iterator[Statement]:
        language = self._language
        meant = list(map(self._meant, sentences, _made_whole(sentences)))
        tidied = [wording.tidy(text or "", language) for text in meant]
        index = 0
        while index < len(sentences):
            sentence, words, text = sentences[index], meant[index], tidied[index]
            if index and sentence.start - sentences[index - 1].end > _STALE_SECONDS:
                self._earlier.forget()
            if sentence.written and sentence.written.heading:
                self._earlier.turn_to(sentence.written.heading)
            index += 1
            is_denied = index < len(sentences) and wording.is_denial(tidied[index], language)
            reported = wording.hearsay(text, language)
            if words is None:
                # Too long to read, or a slip whose repair is unclear: it may have named anything.
                self._earlier.forget()
                yield _unclaimed(sentence, "none")
            elif thesis := wording.rebutted_thesis(text, language):
                yield self._rebuttal(sentence, thesis)
            elif reported and is_denied and sentences[index].speaker == sentence.speaker:
                yield self._rebuttal(_joined(sentence, sentences[index]), reported)
                index += 1
            elif wording.is_rumour(text, language) or (
                is_denied and not wording.is_negative(text, language)
            ):
                # What "people say", or what is rejected in the next breath, is not the speaker's.
                yield _unclaimed(sentence, "none")
            else:
                yield self._plain(sentence, text)
            if words and terms(text, language):
                self._earlier.hear(wording.without_filler(words, language), sentence.speaker)

    def _meant(self, sentence: Sentence, text: str) -> str | None:
        if len(text) >= MAX_CLAIM_CHARS:
            return None
        if sentence.written and sentence.written.shown:
            text = with_a_subject(text, self._language)
        return corrected(with_capitals(text, self._language), self._language)

    def _plain(self, sentence: Sentence, text: str) -> Statement:
        language = self._language
        kind = kind_of(text, language, is_written=sentence.written is not None)
        said = wording.without_belief(text, language)
        claim, resolved = in_the_speakers_name(said, sentence.speaker, language)
        if kind == "personal" and talk.cue(language, "wording.in_office").search(text):
            kind = kind_of(claim, language)
        if kind != "fact":
            return _unclaimed(sentence, kind)
        fact = self._fact(sentence, claim, claim, f"The speaker says: {text}")
        return fact.but(resolved=resolved)

    def _rebuttal(self, sentence: Sentence, thesis: str) -> Statement:
        language = self._language
        named, resolved = in_the_speakers_name(thesis, sentence.speaker, language)
        if not terms(named, language):
            return _unclaimed(sentence, "none")
        summary = f"The speaker rejects the claim that {wording.as_clause(thesis, language)}."
        fact = self._fact(sentence, named, wording.denied(named, language), summary)
        return fact.but(rebuttal=fact.claim is not None, resolved=resolved)

    def _fact(self, sentence: Sentence, about: str, claim: str, summary: str) -> Statement:
        """Make the statement for a factual sentence.

        `about` is the claim, or for a rebuttal the thesis that it rejects.
        """
        language = self._language
        if len(claim) > MAX_CLAIM_CHARS:
            return _unclaimed(sentence, "none")
        context = self._earlier.context_of(about, sentence.speaker)
        is_theirs = wording.depends_on_the_speaker(about, language)
        if is_theirs and (name := name_of_speaker(sentence.speaker, language)):
            context = f"{context}\n{name}:".lstrip()
        return _unclaimed(sentence, "fact").but(
            summary=summary,
            claim=claim,
            context=context,
            unknown_subject=not context and (is_theirs or has_no_subject(about, language)),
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


def _made_whole(sentences: Sequence[Sentence]) -> list[str]:
    """Return each sentence's text, joining an interrupted sentence to the words that finish it.

    The half that was cut off states nothing, and has no words here.
    """
    texts = [sentence.text for sentence in sentences]
    for index, sentence in enumerate(sentences):
        if not is_cut_off(sentence.text):
            continue
        later = range(index + 1, min(index + 2 + _LONGEST_INTERRUPTION, len(sentences)))
        rest = next((n for n in later if sentences[n].speaker == sentence.speaker), None)
        if rest is not None and texts[rest].lstrip(_BREAK_MARKS)[:1].islower():
            texts[rest] = f"{texts[index].rstrip(_BREAK_MARKS)} {texts[rest].lstrip(_BREAK_MARKS)}"
        elif sentence.text.endswith(("...", "…")) and rest == index + 1:
            continue  # The speaker only trailed off.
        texts[index] = ""
    return texts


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
