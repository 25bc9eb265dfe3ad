"""Keeping the index in step with the folder, and answering from it."""

import hashlib
import os
import re
import sqlite3
import threading
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from claimline.documents.text import one_line
from claimline.errors import BadInput, Unavailable
from claimline.evidence.library._folder import File, files_in, stamp_of
from claimline.evidence.library._formats import KINDS, Part, fault_in, is_readable
from claimline.evidence.library._index import FORMAT_VERSION, Index, is_damage
from claimline.evidence.library._indexing import (
    Progress,
    embed,
    embed_series,
    read_changes,
    state_of,
)
from claimline.evidence.library._retrieval import terms
from claimline.evidence.library._view import Coverage, Languages, View
from claimline.evidence.library.archive import is_archive
from claimline.evidence.library_folder import PUBLISHERS_FILE
from claimline.evidence.statistics.matching import Claim
from claimline.evidence.statistics.packages import Described, described_by, is_metadata
from claimline.evidence.urls import canonical_url
from claimline.language import detect
from claimline.method.constants import MAX_CLAIM_CHARS
from claimline.method.messages import message, plural
from claimline.method.report.own_documents import is_own_document
from claimline.method.report.source import Scope
from claimline.ports.budget import Budget
from claimline.ports.engine import Embedder
from claimline.ports.evidence import Candidate, Document, Query, SourcePolicy, Table
from claimline.settings import extras
from claimline.system.files import PRIVATE_FILE, make_private_folder

_Result = TypeVar("_Result")
_WARNINGS_A_FILE = 10
_WORDS_TO_TELL_LANGUAGE = 2


class Library:
    """A folder of documents that can be searched and quoted.

    It is safe to share between threads, and its `index_dir` between processes and libraries. The
    folder is read at first use and again at each `refresh`, and is never written to. `embedder`
    reads English, and `multilingual` is not called until another language is met.
    """

    name = "library"
    scope: Scope = "library"

    def __init__(
        self,
        folder: Path,
        index_dir: Path,
        policy: SourcePolicy,
        embedder: Embedder | None,
        *,
        multilingual: Embedder | None = None,
        trusted: bool = False,
    ) -> None:
        self._folder = folder
        self._policy = policy
        self._embedder = embedder
        self._multilingual = multilingual
        self._trusted = trusted
        key = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:16]
        self._path = index_dir / f"library-{key}.sqlite"
        self._lock = threading.RLock()
        self._writing = FileLock(self._path.with_suffix(".lock"), mode=PRIVATE_FILE)
        self._opened: Index | None = None
        self._view: View | None = None
        self._progress: Progress | None = None
        self._faults: list[str] = []

    def refresh(self, progress: Progress | None = None, *, language: str | None = None) -> None:
        """Update the index: add the files that are new or changed, and drop those that have gone.

        `progress(done, total)` counts the steps of reading, then starts again with the chunks to
        embed. It is not called when there is nothing to do. `language` is that of the claims to
        come; without it, the first claim in a new language waits while the library is embedded for
        it, and the last `progress` given hears of that.
        """
        with self._lock:
            self._close()
            self._progress = progress or self._progress
            self._guarded(lambda: self._embedded(_code(language) or self._current().language))
            self._guarded(self._with_series_embedded)

    @property
    def stamp(self) -> int | None:
        """Return a number that changes with the folder, or None if a change might not show."""
        return stamp_of(self._folder, self._path.parent)

    @property
    def fingerprint(self) -> str:
        """Return a hash of the library's files as they are now, and of whether they are trusted.

        It indexes nothing.
        """
        files = list(filter(is_readable, self._files()))
        known = self._guarded(lambda: self._index().files())
        digests = [(file.name, state_of(file, known).digest) for file in files]
        state = (FORMAT_VERSION, self._trusted, extras.is_installed("media"), digests)
        return hashlib.sha256(repr(state).encode()).hexdigest()

    @property
    def skipped(self) -> tuple[str, ...]:
        """Return a line for each thing that was left out, with the reason."""
        return tuple(self._guarded(lambda: self._current().rejections() + self._left_out()))

    def search(self, query: Query, budget: Budget) -> list[Candidate]:
        """Find the documents that best match a claim or a title.

        The user's own documents are passed over unless the query asks for them.
        """
        budget.timeout()
        query = query.but(text=one_line(query.text[:MAX_CLAIM_CHARS]))
        if not terms(query.text):
            return []
        if query.tables:
            return self._tables_about(query)
        found = (
            self._guarded(lambda: self._current().titled(query))
            if query.title
            else self._about(query)
        )
        trusted = self._guarded(self._current).trusted if query.own_documents else set()
        return [
            Candidate(
                url=part.url,
                title=part.title,
                date=part.date,
                excerpt=part.text,
                trusted=part.canonical in trusted,
            )
            for part in found
        ]

    def document(self, url: str) -> Document | None:
        """Return the accepted document at this address, however spelt, or behind this doi.org link.

        A `library:` address is looked up in the index, and never opens a file.
        """
        found = self._guarded(lambda: self._current().document(url))
        return found.but(trusted=self._trusted) if found and is_own_document(url) else found

    @property
    def has_tables(self) -> bool:
        return bool(self._guarded(self._current).series.addresses)

    def tables_at(self, url: str) -> list[Table]:
        found = self._guarded(lambda: self._current().series.at(canonical_url(url) or url))
        return list(map(self._with_trust, found))

    def _tables_about(self, query: Query) -> list[Candidate]:
        # The glossary puts a French claim's main words into English, so one embedder serves.
        words = Claim.of(query).without_places
        embedder = self._embedder
        meaning = (embedder.name, embedder.embed([words])[0]) if embedder else None
        found = self._guarded(lambda: self._with_series_embedded().tables_about(query, meaning))
        return [
            Candidate(
                url=table.document.url,
                title=table.document.title,
                trusted=table.document.trusted and query.own_documents,
                table=table,
            )
            for table in map(self._with_trust, found)
        ]

    def _with_trust(self, table: Table) -> Table:
        url, view = table.document.url, self._guarded(self._current)
        trusted = self._trusted if is_own_document(url) else canonical_url(url) in view.trusted
        return Table(table.document.but(trusted=trusted), table.series)

    def _with_series_embedded(self) -> View:
        view = self._current()
        if self._embedder and not view.series_are_embedded:
            with self._writing:
                embed_series(self._index(), self._embedder, self._progress)
            view.series_are_embedded = True
        return view

    def _about(self, query: Query) -> list[Part]:
        view = self._guarded(self._current)
        language = _code(query.language) or _language_of(query.text, view.language)
        embedders = self._embedders(view, language)
        # Outside the lock, so that one query's model run holds up no other.
        vectors = {key: embedder.embed([query.text])[0] for key, embedder in embedders.items()}
        query = query.but(language=language)
        return self._guarded(lambda: self._embedded(language).about(query, vectors))

    def _embedders(self, view: View, language: str | None) -> dict[Coverage, Embedder]:
        """Choose which embedder compares a claim in this language with which chunks."""
        wanted: dict[Languages, Embedder | None]
        if self._multilingual is None:
            wanted = {"all": self._embedder}
        elif language == "en":
            wanted = {"english": self._embedder, "other": self._multilingual}
        else:
            wanted = {"all": self._multilingual}
        return {
            Coverage(embedder.name, languages): embedder
            for languages, embedder in wanted.items()
            if embedder is not None and view.chunks[languages]
        }

    def _guarded(self, action: Callable[[], _Result]) -> _Result:
        """Run an action while holding the index's lock.

        If it proves damaged, build it again and retry.
        """
        with self._lock:
            try:
                try:
                    return action()
                except sqlite3.DatabaseError as error:
                    if not is_damage(error):
                        raise
                self._discard()
                return action()
            except (sqlite3.Error, OSError) as error:
                self._close()
                raise Unavailable(
                    message(
                        "library.index",
                        "The library's index in {folder} cannot be used: {cause}.",
                        folder=str(self._path.parent),
                        cause=str(error),
                    )
                ) from None

    def _index(self) -> Index:
        if self._opened is None:
            make_private_folder(self._path.parent)
            self._path.touch(PRIVATE_FILE)
            self._opened = Index(self._path)
        return self._opened

    def _close(self) -> None:
        if self._opened is not None:
            self._opened.close()
        self._opened = self._view = None

    def _discard(self) -> None:
        self._close()
        with self._writing:
            Path(f"{self._path}-journal").unlink(missing_ok=True)
            self._path.unlink(missing_ok=True)

    def _current(self) -> View:
        if self._view is None:
            self._read_folder()
        if self._view is None or self._view.generation != self._index().generation:
            self._view = View(self._index(), self._policy, trusted=self._trusted)
        return self._view

    def _embedded(self, language: str | None) -> View:
        view = self._current()
        for coverage, embedder in self._embedders(view, language).items():
            index, chunks = self._index(), view.chunks[coverage.languages]
            if coverage not in view.embedded and not chunks.isdisjoint(
                index.unembedded(embedder.name)
            ):
                with self._writing:
                    embed(index, chunks, embedder, self._progress)
            view.embedded.add(coverage)
        return view

    def _files(self) -> list[File]:
        files, self._faults = files_in(self._folder, self._path.parent), []
        described: dict[Path, Described] = {}
        for file in (each for each in files if is_metadata(each.path)):
            try:
                described |= described_by(file.path)
            except BadInput as error:
                self._faults.append(fault_in(file.name, str(error)))
        return [
            File(file.path, file.name, about)
            for file in files
            if (about := described.get(file.path))
            or not (is_metadata(file.path) or is_archive(file))
        ]

    def _read_folder(self) -> None:
        files, index = list(filter(is_readable, self._files())), self._index()
        with self._writing:
            read_changes(index, files, self._progress)
        # A folder may be there only to add publishers, or for its archive of fact-checks.
        if not (
            index.addresses_by_file()
            or (self._folder / PUBLISHERS_FILE).is_file()
            or any(map(is_archive, files_in(self._folder, self._path.parent)))
        ):
            cause = next(iter(self._left_out()), f"Add {KINDS} files.")
            raise BadInput(f"{self._folder} holds no documents. {cause}", code="empty_library")

    def _left_out(self) -> list[str]:
        lines = []
        for name, rows in groupby(self._index().left_out(), key=lambda row: row[0]):
            reasons = [why for _, why in rows]
            lines += reasons[:_WARNINGS_A_FILE]
            if rest := reasons[_WARNINGS_A_FILE:]:
                lines.append(
                    fault_in(
                        name,
                        plural(
                            "library.more",
                            "{n} more warning not shown.",
                            "{n} more warnings not shown.",
                            n=len(rest),
                        ),
                    )
                )
        for file in self._files():
            if not is_readable(file):
                opens = os.access(file.path, os.R_OK)
                why = (
                    message("library.other_kind", "It is not {kinds}.", kinds=KINDS)
                    if opens
                    else message("library.closed", "It cannot be opened.")
                )
                lines.append(fault_in(file.name, why))
        return lines + self._faults


def _language_of(claim: str, usual: str | None) -> str | None:
    """Detect a claim's language, or assume the usual one if it is little but names.

    A wrong guess embeds the whole library.
    """
    plain = [word for word in claim.split() if word.islower()]
    return detect(claim, usual) if len(plain) >= _WORDS_TO_TELL_LANGUAGE else usual


def _code(language: str | None) -> str | None:
    """Reduce a language tag to its code: `fr` for `fr-CA`."""
    return re.split("[-_]", language.lower())[0] if language else None
