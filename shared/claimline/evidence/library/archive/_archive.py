"""Keeping the index in step with the folder's archives, and answering from it."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from filelock import FileLock

from claimline.errors import BadInput, Unavailable
from claimline.evidence.library._folder import File, files_in
from claimline.evidence.library._index import is_damage
from claimline.evidence.library.archive._formats import Review, is_archive, read_reviews
from claimline.evidence.library.archive._index import FORMAT_VERSION, Index
from claimline.evidence.library.archive._matching import Matcher
from claimline.method.constants import MAX_CLAIM_CHARS
from claimline.method.ids import digest
from claimline.method.messages import message
from claimline.method.report.earlier_checks import EarlierCheck
from claimline.method.report.own_documents import OWN_PUBLISHER, own_address
from claimline.method.text import counted, shorten
from claimline.ports.archive import Match
from claimline.ports.engine import Embedder
from claimline.ports.evidence import SourcePolicy
from claimline.system.files import PRIVATE_FILE, make_private_folder

_Result = TypeVar("_Result")
_EMBEDDED_AT_ONCE = 256
_TITLE_CHARS = 300
_WARNINGS_A_FILE = 10


class FolderArchive:
    """The earlier fact-checks in a library's folder, which is looked at on every call.

    It is safe to share between threads and processes. `policy_stamp` changes when the policy does,
    and `embedder` reads English.
    """

    def __init__(
        self,
        folder: Path,
        index_dir: Path,
        policy: SourcePolicy,
        policy_stamp: str,
        embedder: Embedder | None,
    ) -> None:
        self._folder, self._policy, self._policy_stamp = folder, policy, policy_stamp
        self._embedder = embedder
        self._path = index_dir / f"archive-{FORMAT_VERSION}.sqlite"
        self._digests: dict[tuple[str, str], str] = {}

    @property
    def fingerprint(self) -> str | None:
        """Return a hash of the archives as they are now, or None if there is none.

        It indexes nothing.
        """
        files = self._files()
        return digest(self._policy_stamp, *map(self._digest, files)) if files else None

    def refresh(self, progress: Callable[[int, int], None] = lambda *_: None) -> list[str]:
        """Index the fact-check files that have changed, and return warnings on what was left out.

        `progress` counts claims embedded.
        """
        return self._using(lambda _, skipped: skipped, progress) if self._files() else []

    def matches(
        self, sentences: Sequence[str], language: str | None, *, own_documents: bool
    ) -> list[list[Match]]:
        def match(index: Index, _: list[str]) -> list[list[Match]]:
            matcher = Matcher(index, set() if own_documents else index.own())
            if (embedder := self._embedder_for(language)) and index.size():
                return list(matcher.by_meaning(sentences, embedder))
            return list(matcher.by_words(sentences))

        return self._using(match) if sentences and self._files() else [[] for _ in sentences]

    def caveat(self, language: str | None) -> str | None:
        if not self._files():
            return None
        if self._embedder_for(language):
            return message(
                "note.archive",
                "Earlier fact-checks were matched by likeness of wording. One may be about a "
                "related claim, another speaker or another time, and many are missed.",
            )
        return message(
            "note.archive_by_words",
            "Earlier fact-checks were matched by shared words alone, so most that are worded "
            "differently were missed. One may be about a related claim or another time.",
        )

    def _embedder_for(self, language: str | None) -> Embedder | None:
        """Return the embedder for English, and None otherwise: to an English model, all other text
        looks alike.
        """
        return self._embedder if (language or "en").lower().startswith("en") else None

    def _files(self) -> list[File]:
        return list(filter(is_archive, files_in(self._folder, self._path.parent)))

    def _digest(self, file: File) -> str:
        key = file.name, file.stamp()
        if not key[1] or key not in self._digests:
            self._digests[key] = digest(file.name, file.digest())
        return self._digests[key]

    def _using(
        self,
        action: Callable[[Index, list[str]], _Result],
        progress: Callable[[int, int], None] = lambda *_: None,
    ) -> _Result:
        """Update the archive's index, and run an action on it while holding its lock.

        A damaged one is built again.
        """

        def attempt() -> _Result:
            self._path.touch(PRIVATE_FILE)
            with closing(Index(self._path)) as index:
                return action(index, self._update(index, progress))

        try:
            make_private_folder(self._path.parent)
            with FileLock(self._path.with_suffix(".lock"), mode=PRIVATE_FILE):
                try:
                    return attempt()
                except sqlite3.DatabaseError as error:
                    if not is_damage(error):
                        raise
                self._path.unlink()
                return attempt()
        except (sqlite3.Error, OSError) as error:
            why = f"The archive's index in {self._path.parent} cannot be used: {error}."
            raise Unavailable(why) from None

    def _update(self, index: Index, progress: Callable[[int, int], None]) -> list[str]:
        stamp = self.fingerprint or ""
        skipped = index.skipped_at(stamp)
        if skipped is None:
            checks: dict[tuple[str, str], tuple[EarlierCheck, bool]] = {}
            skipped = [line for file in self._files() for line in self._read(file, checks)]
            index.replace(stamp, list(checks.values()), skipped)
        if self._embedder:
            claims = index.unembedded(self._embedder)
            for at in range(0, len(claims), _EMBEDDED_AT_ONCE):
                index.embed(self._embedder, claims[at : at + _EMBEDDED_AT_ONCE])
                progress(min(at + _EMBEDDED_AT_ONCE, len(claims)), len(claims))
        return skipped

    def _read(
        self, file: File, into: dict[tuple[str, str], tuple[EarlierCheck, bool]]
    ) -> list[str]:
        """Add a file's fact-checks to `into`, and return a line for each cause of
        leaving some out.
        """
        try:
            reviews, warnings = read_reviews(file)
        except BadInput as error:
            return [str(error).replace(str(file.path), file.name)]
        causes: Counter[str] = Counter()
        for review in reviews:
            if isinstance(found := self._accepted(review, file), str):
                causes[found] += 1
            else:
                into.setdefault((found[0].url, found[0].claim), found)
        if more := warnings[_WARNINGS_A_FILE:]:
            warnings[_WARNINGS_A_FILE:] = [f"{counted(len(more), 'more line')} left out."]
        return [f"{file.name}: {warning}" for warning in warnings] + [
            f"{file.name}: {counted(number, 'fact-check')} left out: {cause}"
            for cause, number in causes.most_common(_WARNINGS_A_FILE)
        ]

    def _accepted(self, review: Review, file: File) -> tuple[EarlierCheck, bool] | str:
        """Apply the source policy to a fact-check, and return it with whether it is the user's own,
        or else why it is left out.
        """
        if not 0 < len(review.claim) <= MAX_CLAIM_CHARS:
            return f"the claim is missing, or over {MAX_CLAIM_CHARS:,} characters."
        admission = self._policy.admission(review.url)
        if admission.publisher is None and review.url and not review.ours:
            if admission.canonical_url is None:
                return "the address is not a plain http or https one."
            site = urlsplit(admission.canonical_url).hostname
            return f"{site} is not an approved publisher. A publishers.toml can add it."
        check = EarlierCheck(
            url=review.url if admission.canonical_url else own_address(file.name),
            title=shorten(review.title, _TITLE_CHARS),
            publisher=admission.publisher.name if admission.publisher else OWN_PUBLISHER,
            date=review.date,
            claim=review.claim,
            rating=shorten(review.rating, _TITLE_CHARS),
        )
        return check, admission.publisher is None
