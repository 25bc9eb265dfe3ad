"""The library's index: one SQLite file that holds nothing the folder could not give again.

It knows no source policy, so runs with different policies can share it.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import fields
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from pydantic_core import from_json, to_json

from claimline.evidence.library._formats import Contents, Part
from claimline.evidence.library._retrieval import chunks, stems
from claimline.evidence.statistics.naming import naming_of
from claimline.figures.series.series import Series
from claimline.method.model import Worded
from claimline.ports.evidence import Document, SavedFile, Table

# Raise it when the tables, or the way that files are read and cut, change.
FORMAT_VERSION = 9
_BUSY_SECONDS = 60
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS files (
    name TEXT PRIMARY KEY, stamp TEXT, digest TEXT, steps_done INTEGER, indexed_at TEXT);
CREATE TABLE IF NOT EXISTS left_out (file TEXT REFERENCES files ON DELETE CASCADE, reason TEXT);
CREATE INDEX IF NOT EXISTS left_out_by_file ON left_out (file);
CREATE TABLE IF NOT EXISTS parts (
    id INTEGER PRIMARY KEY, file TEXT REFERENCES files ON DELETE CASCADE,
    canonical TEXT, url TEXT, title TEXT, date TEXT, doi TEXT, language TEXT, pages TEXT,
    text TEXT);
CREATE INDEX IF NOT EXISTS parts_by_file ON parts (file);
CREATE INDEX IF NOT EXISTS parts_by_address ON parts (canonical);
CREATE INDEX IF NOT EXISTS parts_by_doi ON parts (doi);
CREATE TABLE IF NOT EXISTS chunks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, part INTEGER REFERENCES parts ON DELETE CASCADE,
    key BLOB, title TEXT, text TEXT, stems TEXT);
CREATE INDEX IF NOT EXISTS chunks_by_part ON chunks (part, key);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    title, text, stems, content=chunks, content_rowid=id,
    tokenize='porter unicode61 remove_diacritics 2');
CREATE TRIGGER IF NOT EXISTS chunk_added AFTER INSERT ON chunks BEGIN
    INSERT INTO words (rowid, title, text, stems) VALUES (new.id, new.title, new.text, new.stems);
END;
CREATE TRIGGER IF NOT EXISTS chunk_removed AFTER DELETE ON chunks BEGIN
    INSERT INTO words (words, rowid, title, text, stems)
    VALUES ('delete', old.id, old.title, old.text, old.stems);
END;
CREATE TABLE IF NOT EXISTS series (
    id INTEGER PRIMARY KEY, file TEXT REFERENCES files ON DELETE CASCADE, canonical TEXT, url TEXT,
    date TEXT, needed TEXT, allowed TEXT, places TEXT, key BLOB, words TEXT);
CREATE INDEX IF NOT EXISTS series_by_file ON series (file);
CREATE TABLE IF NOT EXISTS cells (
    series INTEGER PRIMARY KEY REFERENCES series ON DELETE CASCADE, data BLOB);
-- Keyed by the text, so that editing one line of a long file embeds one line again.
CREATE TABLE IF NOT EXISTS vectors (
    embedder TEXT, key BLOB, vector BLOB, PRIMARY KEY (embedder, key));
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_PART = "canonical, url, parts.title, {text}, date, doi, language"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Indexed(NamedTuple):
    stamp: str
    digest: str
    steps_done: int = 0


class Stored(NamedTuple):
    part: Part
    indexed_at: datetime
    file_name: str
    file_digest: str


class Listed(NamedTuple):
    """A table series' entry in the index, without its values.

    Spaces part the stems of its name, and its places' codes.
    """

    id: int
    canonical: str
    needed: str
    allowed: str
    places: str


def _with_pages(part: Part, starts: list[list[int]], scanned: list[int]) -> Part:
    page_starts = tuple((offset, page) for offset, page in starts)
    return part._replace(page_starts=page_starts, scanned_pages=tuple(scanned))


def is_damage(error: sqlite3.DatabaseError) -> bool:
    """Return whether an error means a damaged index, and not a full disk or a busy file, which
    rebuilding would not cure.
    """
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE


def embedded_text(title: str, text: str) -> str:
    return f"{title}\n{text}"


class _Reason(Worded):
    prose = ("why",)

    why: str


class Index:
    """The library's SQLite index, for one thread at a time. Each change is one transaction."""

    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, _BUSY_SECONDS, check_same_thread=False)
        try:
            self._db.execute("PRAGMA foreign_keys = ON")
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
            if version == 0:
                self._db.executescript(_SCHEMA)
            elif version != FORMAT_VERSION:
                raise sqlite3.DatabaseError(f"the index has format {version}")
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    @property
    def generation(self) -> int:
        """Return a number that changes when another process has written."""
        return int(self._db.execute("PRAGMA data_version").fetchone()[0])

    def files(self) -> dict[str, Indexed]:
        rows = self._db.execute("SELECT name, stamp, digest, steps_done FROM files")
        return {name: Indexed(*state) for name, *state in rows}

    def put(self, name: str, state: Indexed, contents: Contents) -> None:
        """Store what one step of reading a file found.

        The first step replaces whatever was known of it.
        """
        now = datetime.now(UTC).isoformat(timespec="seconds")
        with self._db:
            if state.steps_done == 1:
                self._db.execute("DELETE FROM files WHERE name = ?", (name,))
            self._db.execute(
                "INSERT INTO files VALUES (?, ?, ?, ?, ?)"
                " ON CONFLICT (name) DO UPDATE SET steps_done = excluded.steps_done",
                (name, *state, now),
            )
            rows = [(name, _Reason(why=why).model_dump_json()) for why in contents.left_out]
            self._db.executemany("INSERT INTO left_out VALUES (?, ?)", rows)
            for part in contents.parts:
                self._put_part(name, part)
            for part, series in contents.series:
                self._put_series(name, part, series)

    def _put_series(self, name: str, part: Part, series: Series) -> None:
        naming, words = naming_of(series), f"{series.title} ({series.unit})".removesuffix(" ()")
        places = series.codes if series.is_of_countries else ()
        listed = (" ".join(sorted(each)) for each in (naming.needed, naming.allowed, places))
        series_id = self._db.execute(
            "INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (name, part.canonical, part.url, part.date, *listed, _key("", words), words),
        ).lastrowid
        data = {each.name: getattr(series, each.name) for each in fields(series)}
        self._db.execute("INSERT INTO cells VALUES (?, ?)", (series_id, to_json(data)))

    def series_listed(self) -> Iterator[Listed]:
        rows = self._db.execute("SELECT id, canonical, needed, allowed, places FROM series")
        return map(Listed._make, rows)

    def table(self, series_id: int) -> Table:
        url, date, indexed_at, name, digest, data = self._db.execute(
            "SELECT url, date, indexed_at, name, digest, data FROM series"
            " JOIN files ON file = name JOIN cells ON series = id WHERE id = ?",
            (series_id,),
        ).fetchone()
        series = Series(**from_json(data))
        files = (SavedFile(name=name, sha256=digest),)
        at = datetime.fromisoformat(indexed_at)
        document = Document(
            url=url, title=series.title, text="", date=date, retrieved_at=at, files=files
        )
        return Table(document, series)

    def unembedded_series(self, embedder: str) -> list[tuple[bytes, str]]:
        return self._db.execute(
            "SELECT DISTINCT key, words FROM series"
            " WHERE NOT EXISTS (SELECT 1 FROM vectors WHERE embedder = ? AND key = series.key)",
            (embedder,),
        ).fetchall()

    def series_vectors(self, embedder: str) -> Iterator[tuple[int, bytes]]:
        query = "SELECT id, vector FROM series CROSS JOIN vectors USING (key) WHERE embedder = ?"
        return self._db.execute(query, (embedder,))

    def _put_part(self, name: str, part: Part) -> None:
        part_id = self._db.execute(
            "INSERT INTO parts (file, canonical, url, title, text, date, doi, language,"
            " pages) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (name, *part[:-2], json.dumps([part.page_starts, part.scanned_pages])),
        ).lastrowid
        title, language = part.title, part.language
        self._db.executemany(
            "INSERT INTO chunks (part, key, title, text, stems) VALUES (?, ?, ?, ?, ?)",
            [
                (part_id, _key(title, text), title, text, stems(f"{title} {text}", language))
                for text in chunks(part.text)
            ],
        )

    def restamp(self, stamps: dict[str, str]) -> None:
        with self._db:
            rows = [(stamp, name) for name, stamp in stamps.items()]
            self._db.executemany("UPDATE files SET stamp = ? WHERE name = ?", rows)

    def remove(self, names: Iterable[str]) -> None:
        with self._db:
            self._db.executemany("DELETE FROM files WHERE name = ?", [(name,) for name in names])

    def drop_unused_vectors(self) -> None:
        with self._db:
            used = "SELECT key FROM chunks UNION ALL SELECT key FROM series"
            self._db.execute(f"DELETE FROM vectors WHERE key NOT IN ({used})")

    def left_out(self) -> list[tuple[str, str]]:
        """List each file that was left out, in whole or part, with each reason."""
        rows = self._db.execute("SELECT file, reason FROM left_out ORDER BY file, rowid")
        return [(file, _Reason.model_validate_json(reason).why) for file, reason in rows]

    def chunks(self) -> Iterator[tuple[int, str, str | None]]:
        """Yield every chunk, with its document's canonical URL and language."""
        query = "SELECT chunks.id, canonical, language FROM parts JOIN chunks ON part = parts.id"
        return self._db.execute(query)

    def addresses_by_file(self) -> list[tuple[str, str]]:
        query = "SELECT file, canonical FROM parts UNION SELECT file, canonical FROM series"
        return self._db.execute(query).fetchall()

    def addresses_of_doi(self, doi: str) -> list[str]:
        rows = self._db.execute("SELECT canonical FROM parts WHERE doi = ? ORDER BY file", (doi,))
        return [canonical for (canonical,) in rows]

    def parts(self, canonical: str) -> list[Stored]:
        rows = self._db.execute(
            f"SELECT {_PART.format(text='text')}, pages, indexed_at, name, digest"
            " FROM parts JOIN files ON file = name WHERE canonical = ? ORDER BY file, id",
            (canonical,),
        )
        return [
            Stored(
                _with_pages(Part(*part), *json.loads(pages)),
                datetime.fromisoformat(indexed_at),
                name,
                digest,
            )
            for *part, pages, indexed_at, name, digest in rows
        ]

    def excerpts(self, chunk_ids: Iterable[int]) -> list[Part]:
        """Load chunks by id, each as a `Part` with its document's details and its own text.

        Chunks that have gone are left out.
        """
        query = (
            f"SELECT {_PART.format(text='chunks.text')} FROM chunks JOIN parts ON part = parts.id"
            " WHERE chunks.id = ?"
        )
        return [Part(*row) for chunk in chunk_ids for row in self._db.execute(query, (chunk,))]

    @contextmanager
    def matches(
        self, terms: list[str], stems: list[str], *, in_title: bool
    ) -> Iterator[Iterator[tuple[int, float]]]:
        """Yield the chunks with any term or stem, best first by BM25.

        Writers wait until the block ends.
        """
        query = f"{'title' if in_title else '{title text}'} : ({_any_of(terms)})"
        if stems:
            query += f" OR stems : ({_any_of(stems)})"
        rows = self._db.execute(
            "SELECT rowid, -bm25(words) AS score FROM words WHERE words MATCH ?"
            " ORDER BY score DESC, rowid",
            (query,),
        )
        with closing(rows):
            yield rows

    def unembedded(self, embedder: str) -> list[int]:
        rows = self._db.execute(
            "SELECT id FROM chunks WHERE key NOT IN (SELECT key FROM vectors WHERE embedder = ?)",
            (embedder,),
        )
        return [chunk for (chunk,) in rows]

    def put_vectors(self, embedder: str, excerpts: list[Part], vectors: list[bytes]) -> None:
        self.put_keyed_vectors(embedder, [_key(e.title, e.text) for e in excerpts], vectors)

    def put_keyed_vectors(self, embedder: str, keys: Iterable[bytes], vectors: list[bytes]) -> None:
        rows = [(embedder, key, vector) for key, vector in zip(keys, vectors, strict=True)]
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def vectors(self, embedder: str) -> Iterator[tuple[int, bytes]]:
        # CROSS fixes the order of the loops. The other order scans every chunk for each vector.
        query = "SELECT id, vector FROM chunks CROSS JOIN vectors USING (key) WHERE embedder = ?"
        return self._db.execute(query, (embedder,))


def _any_of(terms: list[str]) -> str:
    return " OR ".join(f'"{term}"' for term in terms)


def _key(title: str, text: str) -> bytes:
    return hashlib.sha256(embedded_text(title, text).encode()).digest()[:16]
